//! What a row of the book, or a typed form, does to a policy.

use super::{
    book::{Entry, Listing, Status},
    overruled,
};
use crate::{
    domain::{Person, Policy, PolicyEvent, PolicyFacts, PolicyId, Record, Restated, Terms},
    sheets::{RowFault, quoted},
    slices::account::{assumes_takeover, change_premium, compare},
};
use engine::{Command, Date, Decision, Event, Facts, Family, Money, Period, Refusal, Result, Tag};

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum ListingRefusal {
    #[error("there is a policy {0} already")]
    PolicyAlreadyIssued(String),
    #[error(
        "{id} differs from the known policy {known} only in leading zeros, letter case, spaces or characters \
         that look the same or cannot be seen, and would bill \
         one person twice; write the id as it is known"
    )]
    LookAlikePolicyId { id: String, known: String },
}

impl Refusal for ListingRefusal {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    New,
    Changed,
    Unchanged,
    /// Cancelled or erased. No import touches it.
    Closed,
}

#[derive(Debug)]
pub struct Listed {
    pub effect: Effect,
    pub premium: Money,
    /// Whether it records anything, as it also does when the book has only caught up with a correction.
    pub records: bool,
    /// The rows of its cover that no run will bill.
    pub arrivals: Vec<Tag>,
    /// It is new, and its cover before its first run is taken to be paid.
    pub assumed_paid: bool,
    /// It goes back to a premium that a later one has replaced.
    pub is_outdated: bool,
    /// The columns in which Owed keeps what it has, although the row says otherwise.
    pub disagrees: Vec<&'static str>,
}

impl Listed {
    fn new(effect: Effect, premium: Money) -> Self {
        let (arrivals, disagrees) = (Vec::new(), Vec::new());
        Self { effect, premium, records: false, arrivals, assumed_paid: false, is_outdated: false, disagrees }
    }
}

/// Issues a new policy, and changes a known one where the row differs from what was last imported.
pub struct ImportPolicy<'a>(pub &'a Entry);

impl Command for ImportPolicy<'_> {
    type Outcome = Result<Listed, RowFault>;

    fn decide(&self, facts: &Facts) -> Result<Decision<Self::Outcome>> {
        let entry = self.0;
        let Some(policy) = Policy::fold(&facts.stream(&entry.id.tag())?)? else {
            return match entry.listing(None) {
                Ok(listing) => issue(facts, &entry.id, listing)
                    .map(|made| Decision { events: made.events, outcome: Ok(made.outcome) }),
                Err(fault) => Decision::with([], Err(fault)),
            };
        };

        let record = facts.record(policy.record)?.filter(|_| policy.cancellation.is_none() && !policy.erased);
        let Some((person, record)) = record.and_then(|record| Some((record.person.as_deref()?, record)))
        else {
            let premium = entry.premium(Some(&policy.terms)).unwrap_or(policy.terms.premium());
            return Decision::with([], Ok(Listed::new(Effect::Closed, premium)));
        };
        let last = Listing {
            terms: policy.terms.clone(),
            effective_from: None,
            person: record.imported.as_deref().unwrap_or(person).clone(),
            status: if policy.lapsed_in_book { Status::Lapsed } else { Status::InForce },
        };
        let mut listing = match entry.listing(Some(&last)) {
            Ok(listing) => listing,
            Err(fault) => return Decision::with([], Err(fault)),
        };
        let (kept, listed_end) = (overruled::keep(&policy, entry, &mut listing), listing.terms.ends_on);
        // If the file only repeats the end date that a person entered, as an export does, nothing has changed.
        if listing.terms.ends_on == policy.last_day() {
            listing.terms.ends_on = policy.terms.ends_on;
        }
        let (lapsed, merged) =
            (listing.status == Status::Lapsed, merged(person, &last.person, &listing.person));
        let status = (listing.status != last.status).then_some(match lapsed {
            true => PolicyEvent::PolicyLapsed { imported: true },
            false => PolicyEvent::PolicyReinstated { imported: true },
        });
        let (subject, premium) = (policy.id.tag(), listing.terms.premium());
        let restated = policy.rates.restated(listing.terms.rate(), listing.effective_from, facts.today());
        let effective_from = listing.effective_from.filter(|_| restated != Some(Restated::WithALaterDay));
        let mut events = terms_events(facts, &policy, listing.terms, effective_from)?;
        let changed =
            !events.is_empty() || merged != *person || (status.is_some() && lapsed != policy.lapsed);
        events.extend(status.map(|event| event.on(&subject)).into_iter().chain(kept.noted));
        let after = match events.is_empty() {
            true => None,
            false => Policy::fold(&facts.stream(&subject)?.followed_by(&events))?,
        };
        let after = after.as_ref().unwrap_or(&policy);
        let compared = [
            ("status", entry.states_status() && lapsed != after.lapsed),
            ("ends_on", (entry.states_end() || entry.states_status()) && listed_end != after.last_day()),
            ("iban", entry.states_iban() && listing.person.iban != merged.iban),
            ("premium", restated == Some(Restated::Current)),
            ("effective_from", restated == Some(Restated::WithALaterDay)),
        ];
        let disagrees = compared
            .into_iter()
            .filter_map(|(column, differs)| differs.then_some(column))
            .chain(kept.columns)
            .collect();
        if listing.person != last.person {
            events.push(person_event(&subject, person, merged, listing.person));
        }
        let effect = if changed { Effect::Changed } else { Effect::Unchanged };
        let (records, is_outdated) = (!events.is_empty(), restated == Some(Restated::Replaced));
        Decision::with(events, Ok(Listed { records, is_outdated, disagrees, ..Listed::new(effect, premium) }))
    }
}

/// A new policy from a form.
pub struct IssuePolicy<'a>(pub &'a Entry);

impl Command for IssuePolicy<'_> {
    type Outcome = Listed;

    fn decide(&self, facts: &Facts) -> Result<Decision<Listed>> {
        if !facts.stream(&self.0.id.tag())?.events.is_empty() {
            return Err(ListingRefusal::PolicyAlreadyIssued(quoted(self.0.id.as_str())).into());
        }
        self.0.check_days(facts.today())?;
        let listing = self.0.listing(None)?;
        let typed = facts.team && !listing.person.same_account(&Person::default());
        let mut issued = issue(facts, &self.0.id, listing)?;
        issued.events.extend(typed.then(|| PolicyEvent::PolicyAccountTyped {}.on(&self.0.id.tag())));
        Ok(issued)
    }
}

fn issue(facts: &Facts, id: &PolicyId, listing: Listing) -> Result<Decision<Listed>> {
    let (alike, schedule) = (facts.tagged(&id.likeness_tag()), facts.schedule());
    if let Some(known) = alike?.events.first() {
        let (id, known) = (quoted(id.as_str()), quoted(known.subject.name()));
        return Err(ListingRefusal::LookAlikePolicyId { id, known }.into());
    }
    let (Listing { terms, person, status, .. }, subject, schedule) = (listing, id.tag(), schedule?);
    let (premium, window_closes_at) =
        (terms.premium(), terms.window_closes_at(facts.settings.zone, facts.now));
    let is_before_any_run = schedule
        .started()
        .next()
        .or(schedule.plan.map(|(from, _)| from))
        .is_none_or(|first| Period::of(terms.starts_on) < first);
    let assumed_paid = is_before_any_run && assumes_takeover(&terms, facts.today());
    let mut events =
        vec![PolicyEvent::PolicyIssued { terms, window_closes_at }.on(&subject).with(Record::person(person))];
    events.extend(
        (status == Status::Lapsed).then(|| PolicyEvent::PolicyLapsed { imported: true }.on(&subject)),
    );
    let missed = if schedule.plan.is_some() { compare(facts, id, &events)? } else { Vec::new() };
    let arrivals = missed.iter().map(|event| event.subject.clone()).collect();
    events.extend(missed);
    Decision::with(
        events,
        Listed { records: true, arrivals, assumed_paid, ..Listed::new(Effect::New, premium) },
    )
}

/// What a known policy records on being given these terms. `effective_from` dates their premium and frequency.
pub fn terms_events(
    facts: &Facts,
    policy: &Policy,
    mut terms: Terms,
    effective_from: Option<Date>,
) -> Result<Vec<Event>> {
    let mut events = change_premium(facts, policy, &terms, effective_from)?;
    if events.is_empty() {
        // The row shows today's premium while another is dated ahead, and so its tax is no news either.
        if terms.premium_cents != policy.terms.premium_cents {
            terms.tax.clone_from(&policy.terms.tax);
        }
        (terms.premium_cents, terms.frequency) = (policy.terms.premium_cents, policy.terms.frequency);
    }
    let window_closes_at = match terms.last_cooling_off_day() == policy.terms.last_cooling_off_day() {
        true => policy.window_closes_at,
        false => terms.window_closes_at(facts.settings.zone, facts.now),
    };
    let Terms { premium_cents, currency, .. } = terms;
    if terms != (Terms { premium_cents, currency, ..policy.terms.clone() }) {
        events.push(PolicyEvent::PolicyTermsChanged { terms, window_closes_at }.on(&policy.id.tag()));
    }
    Ok(events)
}

fn person_event(subject: &Tag, before: &Person, after: Person, listed: Person) -> Event {
    let event = match () {
        _ if after == *before => PolicyEvent::PolicyCorrectionConfirmed {},
        _ if after.same_account(before) => PolicyEvent::PolicyDetailsChanged { imported: true },
        _ => PolicyEvent::PolicyAccountChanged { imported: true },
    };
    let imported = (listed != after).then(|| listed.into());
    event.on(subject).with(Record { imported, ..Record::person(after) })
}

/// The person as they are, with each field that the book has changed since it was last imported.
fn merged(now: &Person, last: &Person, listed: &Person) -> Person {
    macro_rules! newest {
        ($($field:ident),*) => {
            Person { $($field: if listed.$field == last.$field { &now.$field } else { &listed.$field }.clone()),* }
        };
    }
    let mut merged = newest!(
        holder,
        born_on,
        account_holder,
        iban,
        bic,
        email,
        mandate_id,
        mandate_signed_on,
        mandate_last_used_on,
        stripe_customer,
        stripe_payment_method,
        address,
        language
    );
    // A name that a person put on the old account is not the name on the new one. A BIC stays with its IBAN.
    if merged.iban != now.iban {
        merged.account_holder.clone_from(&listed.account_holder);
        merged.bic.clone_from(&listed.bic);
    } else if merged.iban != listed.iban {
        merged.bic.clone_from(&now.bic);
    }
    merged
}
