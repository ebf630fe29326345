//! An account's two figures without its lines, for those who need them of every policy.

use super::statement::{paid_until, undecided, view};
use crate::{
    domain::{AccountEvent, Policy, PolicyFacts},
    payments::TransferEvent,
};
use engine::{Date, Facts, Result, Stream};

/// As the policy's statement gives them.
#[derive(Debug, PartialEq, Eq)]
pub struct Standing {
    pub balance_cents: i64,
    pub paid_until: Option<Date>,
}

/// Most accounts hold only premiums that were billed and then paid or not, and adding those up needs no statement.
pub fn standing(facts: &Facts, policy: &Policy) -> Result<Standing> {
    let (collections, others) = (facts.collections_of(&policy.id), facts.tagged(&policy.id.concerning_tag()));
    let (own, collections) = (facts.stream(&policy.id.tag())?, collections?);
    let is_plain = policy.cancellation.is_none()
        && own.of::<AccountEvent>().next().is_none()
        && others?.events.iter().all(|event| matches!(event.subject.kind(), "notice" | "evidence"));
    let unpaid = collections.iter().map(|premium| unpaid_cents(premium, policy)).sum::<Option<i64>>();
    let Some(balance_cents) = unpaid.filter(|_| is_plain) else {
        let statement = view(facts, &policy.id, None)?;
        return Ok(Standing { balance_cents: statement.balance_cents, paid_until: statement.paid_until });
    };
    let streams = Vec::from_iter([own].into_iter().chain(collections));
    Ok(Standing { balance_cents, paid_until: paid_until(policy, &streams, &undecided(policy, &streams)?)? })
}

/// `None` unless the premium has only been billed, sent and perhaps paid in full.
fn unpaid_cents(premium: &Stream, policy: &Policy) -> Option<i64> {
    use TransferEvent::*;
    premium.events.iter().try_fold(0, |unpaid, event| match event.get().ok()?? {
        FellDue(due) if due.currency == policy.terms.currency => Some(due.amount_cents),
        Requested { .. } | Prepared { .. } | Submitted { .. } => Some(unpaid),
        Paid { amount_cents, .. } if *amount_cents == unpaid => Some(0),
        _ => None,
    })
}
