//! What a person changes on a policy's page.

use super::{book::NewTerms, overruled};
use crate::{
    domain::{AccountEvent, Correction, Policy, PolicyEvent, PolicyFacts, PolicyId, Record},
    slice::{Office, Operation},
};
use engine::{Command, Date, Decision, Event, Facts, Family, Invalid, Money, Refusal, Result, plausible_day};
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PolicyChange {
    /// The account, mandate, payment method, address or email.
    Correct {
        correction: Box<Correction>,
    },
    Hold,
    Release {
        waive_arrears: bool,
    },
    /// `on` is the last day of cover.
    End {
        on: Date,
    },
    /// Whether a person gave it or the book did.
    RemoveEnd,
    Lapse,
    Reinstate,
    /// The premium, its dates or the collection day, as the book would change them.
    Terms {
        terms: Box<NewTerms>,
    },
    /// Cover ends on that day, and a refund waits for the estate's account.
    Died {
        on: Date,
    },
    /// Such as a fee. It goes on the next collection.
    Charge {
        amount_cents: i64,
    },
    /// Such as goodwill.
    Credit {
        amount_cents: i64,
    },
}

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum PolicyRefusal {
    #[error("the policy is cancelled, and is never revived")]
    PolicyCancelled,
    #[error("that is how the policy stands already")]
    NothingChanged,
    #[error("cover cannot end before the day before it starts")]
    EndsBeforeStart,
}

impl Refusal for PolicyRefusal {}

pub struct ChangePolicy<'a> {
    pub policy: &'a PolicyId,
    pub change: &'a PolicyChange,
    pub reason: &'a str,
}

impl Command for ChangePolicy<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let policy = facts.policy(self.policy)?;
        // Put back in force, an erased policy would have nobody to collect from.
        policy.erased.then(|| facts.person_record(&policy)).transpose()?;
        let event = match *self.change {
            _ if policy.cancellation.is_some() => return Err(PolicyRefusal::PolicyCancelled.into()),
            PolicyChange::Correct { ref correction } => {
                correction.check_dates(facts.today())?;
                let corrected =
                    PolicyEvent::correction(self.policy, facts.person_record(&policy)?, correction)?;
                let corrected = corrected.ok_or(PolicyRefusal::NothingChanged)?;
                let person = corrected.record.as_ref().map(Record::of).cloned().unwrap_or_default();
                return Decision::record([
                    corrected.with(Record { note: Record::note(self.reason)?.note, ..person })
                ]);
            }
            PolicyChange::End { on } if (policy.terms.starts_on - on).num_days() > 1 => {
                return Err(PolicyRefusal::EndsBeforeStart.into());
            }
            PolicyChange::End { on } if policy.last_day() != Some(on) => {
                plausible_day(on)
                    .map_err(|cause| Invalid::InvalidText(format!("the last day of cover: {cause}")))?;
                match policy.terms.ends_on.is_some_and(|in_the_book| in_the_book < on) {
                    true => PolicyEvent::PolicyEndOverruled { on: Some(on) },
                    false => PolicyEvent::PolicyEnded { on },
                }
            }
            PolicyChange::Terms { ref terms } => return self.terms(facts, &policy, terms),
            PolicyChange::Died { on } if !policy.died => return self.died(facts, &policy, on),
            PolicyChange::Charge { amount_cents } | PolicyChange::Credit { amount_cents } => {
                let amount = Money::new(amount_cents, policy.terms.currency).payable()?;
                let entry = match self.change {
                    PolicyChange::Charge { .. } => AccountEvent::ChargeAdded { amount },
                    _ => AccountEvent::CreditAdded { amount: Money { cents: -amount.cents, ..amount } },
                };
                return Decision::record([entry.on(&self.policy.tag()).with(Record::note(self.reason)?)]);
            }
            PolicyChange::RemoveEnd if policy.last_day().is_some() => {
                PolicyEvent::PolicyEndOverruled { on: None }
            }
            PolicyChange::Hold if !policy.held => PolicyEvent::PolicyHeld {},
            PolicyChange::Release { waive_arrears } if policy.held => {
                PolicyEvent::PolicyReleased { arrears_waived: waive_arrears }
            }
            PolicyChange::Lapse if !policy.lapsed => PolicyEvent::PolicyLapsed { imported: false },
            PolicyChange::Reinstate if policy.lapsed => PolicyEvent::PolicyReinstated { imported: false },
            _ => return Err(PolicyRefusal::NothingChanged.into()),
        };
        Decision::record([event.on(&self.policy.tag()).with(Record::note(self.reason)?)])
    }
}

impl ChangePolicy<'_> {
    fn terms(&self, facts: &Facts, policy: &Policy, terms: &NewTerms) -> Result<Decision> {
        let mut events = overruled::enter(facts, policy, terms)?;
        let is_change = |event: &Event| matches!(&*event.name, "PolicyPremiumChanged" | "PolicyTermsChanged");
        let first = events.iter().position(is_change).ok_or(PolicyRefusal::NothingChanged)?;
        events[first] = events[first].clone().with(Record::note(self.reason)?);
        Decision::record(events)
    }

    fn died(&self, facts: &Facts, policy: &Policy, on: Date) -> Result<Decision> {
        engine::past_day(on, facts.today())
            .map_err(|cause| Invalid::InvalidText(format!("the day of the death: {cause}")))?;
        // Cover that had not begun ends on the day before its start.
        let (subject, on) = (self.policy.tag(), on.max(policy.terms.starts_on - chrono::Days::new(1)));
        let died = PolicyEvent::PolicyholderDied {}.on(&subject).with(Record::note(self.reason)?);
        let ended = policy
            .last_day()
            .is_none_or(|last| on < last)
            .then(|| PolicyEvent::PolicyEnded { on }.on(&subject));
        Decision::record([died].into_iter().chain(ended))
    }
}

impl Office {
    pub async fn change_policy(
        &self,
        policy: &PolicyId,
        seen: Option<u32>,
        change: &PolicyChange,
        reason: &str,
    ) -> Result<()> {
        self.allow(Operation::ChangePolicies)?;
        let change = |facts: &Facts| {
            facts.unchanged_since(&policy.tag(), seen)?;
            ChangePolicy { policy, change, reason }.decide(facts)
        };
        self.executor.execute(change).await
    }
}
