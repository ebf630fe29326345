//! A SEPA mandate under which nothing has been presented for 36 months must not be used again.

use crate::{
    automation::{
        Facts,
        transfers::{all_debits, previous_debits},
    },
    domain::{
        error::Result,
        payment_method::{Payer, PaymentMethod},
        policy::Policy,
        transfer::{Attempt, Transfer},
    },
};
use chrono::Months;

const UNUSED_MAX: Months = Months::new(36);

/// The cheap signs of use are asked first, since in an old book most mandates get past the first of them.
pub(super) fn has_expired(facts: &Facts, policy: &Policy, payer: Payer, premium: &Transfer) -> Result<bool> {
    let (PaymentMethod::Mandate { id, .. }, Some(signed_on)) =
        (payer.method(), payer.person.mandate_signed_on)
    else {
        return Ok(false);
    };
    let (earliest, stated) = (
        facts.today().max(facts.settings.day(premium.due_at)) - UNUSED_MAX,
        payer.person.mandate_last_used_on,
    );
    if Some(signed_on).max(stated) >= Some(earliest) {
        return Ok(false);
    }
    // A policy that was running before Owed is taken to have been debited until then, unless the book says otherwise.
    let taken_over = facts.settings.day(facts.stamp(policy.issued)?.at);
    let had_instalments = premium.cover.is_some_and(|cover| cover.from > policy.terms.starts_on);
    if stated.is_none() && policy.terms.starts_on < taken_over && had_instalments && taken_over >= earliest {
        return Ok(false);
    }
    let is_recent = |debit: &Attempt| facts.settings.day(debit.at) >= earliest;
    Ok(!previous_debits(facts, policy, premium)?.iter().any(is_recent)
        && !all_debits(facts, policy, id)?.iter().any(is_recent))
}
