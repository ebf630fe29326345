//! A mandate has one account, whichever policies use it. It must not be used again once nothing has been presented
//! under it for 36 months.

use super::{
    MethodRefusal,
    amendment::{all_debits, others_on, previous_debits},
    method::{Payer, PaymentMethod},
};
use crate::{
    domain::{
        EventRecords, Person, Policy, PolicyEvent, PolicyFacts, PolicyId, PolicyStatus, Record, SubjectIds,
        mandate_term,
    },
    payments::transfer::{Attempt, Transfer},
    sheets::quoted,
};
use chrono::Months;
use engine::{Date, Event, Facts, Family, Period, Result, Tag};

/// For each event that gives a policy a person: if it moves a mandate to another account, the events that move the
/// other policies on that mandate too. It is refused if it joins a mandate that has another account.
///
/// `has_own_row` names the policies that have their own row in the same import.
pub fn keep_mandates_whole<'e>(
    facts: &Facts,
    decided: impl IntoIterator<Item = &'e Event>,
    has_own_row: &dyn Fn(&PolicyId) -> bool,
) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    for event in decided {
        let person = event.new_person();
        let Some(after @ Person { mandate_id: Some(mandate), iban: Some(_), .. }) = person else { continue };
        let known = Policy::fold(&facts.stream(&event.subject)?)?;
        let before = known.map(|policy| facts.person(policy.record)).transpose()?.flatten();
        let before = before.filter(|before| before.mandate_id == after.mandate_id && before.iban.is_some());
        if before.is_some_and(|before| {
            (&before.iban, &before.bic, before.mandate_signed_on)
                == (&after.iban, &after.bic, after.mandate_signed_on)
        }) {
            continue;
        }
        let others =
            facts.subjects_by_term(&mandate_term(mandate))?.iter().filter(|it| **it != event.subject);
        let others = others.filter(|other| other.policy().is_some_and(|other| !has_own_row(&other)));
        for (other, record, person) in using(facts, mandate, others.cloned())? {
            match before {
                // Version 0.1.0 allowed an unrelated holder under the same mandate id. Their account must not change.
                Some(before) if person.iban != before.iban => {}
                Some(_) => events.extend(moved(event, &other, record, person, after)),
                None if person.iban == after.iban || other.standing(facts.today()) == PolicyStatus::Ended => {
                }
                None => return Err(MethodRefusal::MandateHasAnotherAccount(quoted(other.id.as_str())).into()),
            }
        }
    }
    Ok(events)
}

/// Those of these policies that have the mandate now, with an account, and are not cancelled.
fn using<'a>(
    facts: &Facts<'a>,
    mandate: &str,
    subjects: impl Iterator<Item = Tag>,
) -> Result<Vec<(Policy, &'a Record, &'a Person)>> {
    let policies = facts.streams(subjects)?.into_iter().filter_map(|stream| Policy::fold(&stream).ok()?);
    let policies = policies.filter(|policy| policy.cancellation.is_none() && !policy.erased);
    let with_records: Vec<_> = policies.map(|policy| (facts.record(policy.record), policy)).collect();
    let mut using = Vec::new();
    for (record, policy) in with_records {
        if let Some(record) = record?
            && let Some(person) = record.person.as_deref()
            && person.mandate_id.as_deref() == Some(mandate)
            && person.iban.is_some()
        {
            using.push((policy, record, person));
        }
    }
    Ok(using)
}

/// The record keeps what the book last said of this policy, so that a stale export cannot move it back.
fn moved(cause: &Event, policy: &Policy, record: &Record, person: &Person, to: &Person) -> Option<Event> {
    let same_holder = to.name_on_account() == person.holder;
    let after = Person {
        iban: to.iban.clone(),
        bic: to.bic.clone(),
        mandate_signed_on: to.mandate_signed_on,
        account_holder: match to.iban == person.iban {
            true => person.account_holder.clone(),
            false => (!same_holder).then(|| to.name_on_account().into()),
        },
        ..person.clone()
    };
    let imported = matches!(
        cause.get(),
        Ok(Some(
            PolicyEvent::PolicyAccountChanged { imported: true }
                | PolicyEvent::PolicyDetailsChanged { imported: true }
        ))
    );
    let event = match after.same_account(person) {
        _ if after == *person => return None,
        true => PolicyEvent::PolicyDetailsChanged { imported },
        false => PolicyEvent::PolicyAccountChanged { imported },
    };
    let note = Some(format!("Its mandate was changed on policy {}.", cause.subject.name()));
    let imported = record.imported.clone().or(record.person.clone());
    Some(event.on(&policy.id.tag()).with(Record { imported, note, ..Record::person(after) }))
}

const UNUSED_MAX: Months = Months::new(36);

/// Checks the cheap evidence of use first. In an old book, the signing date alone clears few mandates.
pub(super) fn has_expired(facts: &Facts, policy: &Policy, payer: Payer, premium: &Transfer) -> Result<bool> {
    let (PaymentMethod::Mandate { id, .. }, Some(_)) = (payer.method(), payer.person.mandate_signed_on)
    else {
        return Ok(false);
    };
    let earliest = facts.today().max(facts.settings.day(premium.due_at)) - UNUSED_MAX;
    let is_recent = |debit: &Attempt| facts.settings.day(debit.at) >= earliest;
    if used_outside_since(facts, policy, payer.person, earliest)?
        || previous_debits(facts, policy, premium)?.iter().any(is_recent)
    {
        return Ok(false);
    }
    for other in facts.streams(others_on(facts, policy, id)?.map(|other| other.tag()))? {
        if let Some(other) = Policy::fold(&other)?
            && let Some(person) =
                facts.person(other.record)?.filter(|person| person.mandate_id.as_deref() == Some(id))
            && used_outside_since(facts, &other, person, earliest)?
        {
            return Ok(false);
        }
    }
    Ok(!all_debits(facts, policy, id)?.iter().any(is_recent))
}

/// Whether a policy's mandate was signed, or used before Owed had it, on or after a day.
fn used_outside_since(facts: &Facts, policy: &Policy, person: &Person, day: Date) -> Result<bool> {
    let known = person.mandate_signed_on.max(person.mandate_last_used_on) >= Some(day);
    if known || person.mandate_last_used_on.is_some() {
        return Ok(known);
    }
    // A policy that was running before Owed is taken to have been debited until then. One whose first instalment
    // falls in the month in which it came is new.
    let taken_over = facts.settings.day(facts.stamp(policy.issued)?.at);
    Ok(Period::of(policy.terms.starts_on) < Period::of(taken_over) && taken_over >= day)
}
