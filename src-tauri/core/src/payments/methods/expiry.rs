//! A mandate under which nothing has been presented for 36 months must not be used again.

use super::{
    amendment::{all_debits, others_on, previous_debits},
    method::{Payer, PaymentMethod},
};
use crate::{
    domain::{Person, Policy, PolicyFacts},
    payments::transfer::{Attempt, Transfer},
};
use chrono::Months;
use engine::{Date, Facts, Period, Result};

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
