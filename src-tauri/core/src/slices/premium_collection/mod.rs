//! Premiums to collect: what a policy's standing means for the premiums that are still open.

#[cfg(test)]
mod scenarios;

use crate::{
    automation::{
        Context, Facts,
        transfers::{Clearance, Flow},
    },
    domain::{
        error::Result,
        event::{Event, Family},
        policy::Policy,
        reason::{NO_PROVIDER_RESULT, Reason},
        settings::Automation,
        transfer::{Direction, Stage, Transfer, TransferEvent, Withdrawal},
    },
};

pub struct Premiums;

impl Flow for Premiums {
    fn direction(&self) -> Direction {
        Direction::Collect
    }

    fn automation(&self) -> Automation {
        Automation::Premiums
    }

    fn clear(&self, facts: &Facts, premium: &Transfer) -> Result<Clearance> {
        let policy = facts.policy(&premium.policy)?;
        Ok(match consequence(&policy, premium, facts) {
            Some(event) => Clearance::Instead(vec![event.on(&premium.subject)]),
            None => Clearance::Go(policy.record),
        })
    }

    fn after_setback(&self, facts: &Facts, transfer: &Transfer) -> Result<Vec<Event>> {
        if transfer.direction != Direction::Collect {
            return Ok(Vec::new());
        }
        let event = consequence(&facts.policy(&transfer.policy)?, transfer, facts);
        Ok(event.map(|event| event.on(&transfer.subject)).into_iter().collect())
    }
}

/// A cancellation withdraws what is unsent, a lapse or an ending sends it to a person, and a hold parks it.
/// What is in flight is left to its answer.
fn consequence(policy: &Policy, premium: &Transfer, context: &Context) -> Option<TransferEvent> {
    let (stage, unknown, cover) = (premium.stage(), premium.open_attempt().is_some(), premium.cover?);
    let cancelled = policy.cancellation.is_some();
    let ended = policy.ended_on.is_some_and(|last| last <= context.today());
    let doubts = [
        (ended || policy.last_day().is_some_and(|last| last < cover.to), "policy_ended"),
        (policy.lapsed, "policy_lapsed"),
        (policy.cuts_short(cover), "cover_cut_short"),
        (policy.terms.paid_until.is_some_and(|paid| paid >= cover.from), "cover_already_paid"),
    ];
    let doubt = doubts
        .into_iter()
        .find(|(applies, code)| *applies && !premium.overruled.iter().any(|known| known == code));
    match (stage, doubt) {
        (Stage::InFlight(_) | Stage::Paid | Stage::Closed(_), _) => None,
        _ if cancelled && !unknown => Some(TransferEvent::Withdrawn { why: Withdrawal::PolicyCancelled }),
        (Stage::WithAPerson, _) => None,
        _ if cancelled => Some(premium.escalation(Reason::new(NO_PROVIDER_RESULT))),
        (_, Some((_, code))) => Some(premium.escalation(Reason::new(code))),
        (Stage::Held, _) => (!policy.held).then_some(TransferEvent::Released { at: context.now }),
        _ if policy.held => Some(TransferEvent::Held {}),
        _ => (premium.rail != policy.terms.rail && !unknown)
            .then_some(TransferEvent::Rerouted { rail: policy.terms.rail }),
    }
}

/// What a change to a policy does to its open premiums at once. Each request checks again, so this is for the
/// lists' sake, except that only this releases a held premium.
pub fn review(facts: &Facts, before: &Policy, after: &Policy, waive_arrears: bool) -> Result<Vec<Event>> {
    let standing = |p: &Policy| (p.cancellation.is_some(), p.lapsed, p.held, p.last_day(), p.terms.rail);
    if standing(before) == standing(after) {
        return Ok(Vec::new());
    }
    let events = facts.premiums_of(&after.id)?.into_iter().filter_map(|premium| {
        let in_arrears =
            matches!(premium.stage(), Stage::Held | Stage::Waiting(_)) && premium.due_at <= facts.now;
        let event = match waive_arrears && in_arrears && premium.open_attempt().is_none() {
            true => TransferEvent::Withdrawn { why: Withdrawal::ArrearsWaived },
            false => consequence(after, &premium, facts)?,
        };
        Some(event.on(&premium.subject))
    });
    Ok(events.collect())
}
