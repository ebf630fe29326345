//! What a premium that has come back, whole or in part, does to its refund.

use super::kept::cut_to_what_is_kept;
use crate::{
    domain::{NO_PROVIDER_RESULT, PolicyFacts},
    payments::{
        Direction, DiscrepancyEvent, Outcome, Stage, Transfer, TransferEvent, TransferFacts, Withdrawal,
        set_back,
    },
    slices::bank_files::may_have_come_back,
};
use engine::{Closing, Event, Facts, Family, Reason, RecordId, Result};

/// No refund or pay-back leaves for more than is kept of its premium.
pub(super) fn veto(facts: &Facts, payout: &Transfer, _: RecordId) -> Result<Option<Vec<Event>>> {
    let premium = payout.premium.as_ref().map(|premium| facts.transfer(premium)).transpose()?;
    let came_back = premium.as_ref().is_some_and(|premium| premium.stage() != Stage::Paid);
    let cut = cut_to_what_is_kept(facts, payout, premium.as_ref())?;
    if let Some(premium) = payout.premium.as_ref().filter(|_| !came_back)
        && may_have_come_back(premium, &facts.concerning(&payout.policy)?)?
    {
        // It is looked at again once the return's case is over.
        return Ok(Some(Vec::new()));
    }
    let instead = match payout.open_attempt() {
        _ if !came_back && cut.is_empty() => return Ok(None),
        Some(_) => payout.escalation(Reason::new(NO_PROVIDER_RESULT)),
        None if came_back => TransferEvent::Withdrawn { why: Withdrawal::PremiumReturned },
        None => return Ok(Some(cut)),
    };
    Ok(Some(vec![instead.on(&payout.subject)]))
}

pub(super) fn after_a_setback(facts: &Facts, decided: &[Event]) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    for transfer in &set_back(facts, decided)? {
        let returned = transfer.attempts.iter().any(|attempt| attempt.outcome == Outcome::Returned);
        match (transfer.direction, transfer.stage(), &transfer.premium) {
            (Direction::PayOut, _, Some(premium)) => {
                events.extend(cut_case(facts, transfer, &facts.transfer(premium)?)?)
            }
            (Direction::Collect, Stage::Paid, _) => {
                for payout in facts.payouts_of(&transfer.policy)? {
                    events.extend(cut_case(facts, &payout, transfer)?);
                }
            }
            (Direction::Collect, ..) if returned => events.extend(after_return(facts, transfer)?),
            _ => {}
        }
    }
    Ok(events)
}

/// A rail refuses a refund when part of the premium has gone back there. Once both the refusal and that return are
/// known, the case ends and the refund is reduced to what is left.
fn cut_case(facts: &Facts, payout: &Transfer, premium: &Transfer) -> Result<Vec<Event>> {
    let refused = payout.stage() == Stage::WithAPerson && payout.open_attempt().is_none();
    match refused && premium.stage() == Stage::Paid && payout.premium.as_ref() == Some(&premium.subject) {
        true => cut_to_what_is_kept(facts, payout, Some(premium)),
        false => Ok(Vec::new()),
    }
}

/// A return that arrives before the payout leaves withdraws it. One that arrives after opens a case.
fn after_return(facts: &Facts, premium: &Transfer) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    for payout in facts
        .payouts_of(&premium.policy)?
        .iter()
        .filter(|payout| payout.premium.as_ref() == Some(&premium.subject))
    {
        let stage = payout.stage();
        if matches!(stage, Stage::Paid | Stage::Closed(Closing::SettledElsewhere))
            || payout.open_attempt().is_some()
        {
            let found =
                DiscrepancyEvent::found(payout, 1, "refunded_and_returned", payout.amount.cents, facts.now);
            events.extend(facts.stream(&found.subject)?.events.is_empty().then_some(found));
        } else if !matches!(stage, Stage::Closed(_)) {
            events.push(TransferEvent::Withdrawn { why: Withdrawal::PremiumReturned }.on(&payout.subject));
        }
    }
    Ok(events)
}
