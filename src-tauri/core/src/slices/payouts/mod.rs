//! Payouts to send: what must hold before one leaves, and what a returned premium does to its refund.

mod approval;
#[cfg(test)]
mod scenarios;

pub use approval::askers;

use crate::{
    automation::{
        Facts,
        transfers::{Clearance, Flow},
    },
    domain::{
        bank_case::may_have_come_back,
        case::DiscrepancyEvent,
        error::{Error, Result},
        event::{Event, Family},
        ids::Tag,
        reason::{NO_PROVIDER_RESULT, Reason},
        record::RecordId,
        settings::Automation,
        transfer::{Closing, Direction, Outcome, Stage, Transfer, TransferEvent, Withdrawal},
    },
    slices::payment_methods::unfit_for_payout,
    slices::refunds::cut_to_what_is_kept,
};

pub struct Payouts;

impl Flow for Payouts {
    fn direction(&self) -> Direction {
        Direction::PayOut
    }

    fn automation(&self) -> Automation {
        Automation::Payouts
    }

    fn clear(&self, facts: &Facts, payout: &Transfer) -> Result<Clearance> {
        let account =
            payout.account.ok_or_else(|| Error::broken("UnreadableEvent", "a payout has no account"))?;
        let premium = payout.premium.as_ref().map(|premium| facts.transfer(premium)).transpose()?;
        let came_back = premium.as_ref().is_some_and(|premium| premium.stage() != Stage::Paid);
        let cut = cut_to_what_is_kept(facts, payout, premium.as_ref())?;
        if let Some(premium) = payout.premium.as_ref().filter(|_| !came_back)
            && may_have_come_back(premium, &facts.concerning(&payout.policy)?)?
        {
            // It stays due, and is looked at again once the return's case is over.
            return Ok(Clearance::Instead(Vec::new()));
        }
        let instead = match payout.open_attempt() {
            Some(_) if came_back || !cut.is_empty() => payout.escalation(Reason::new(NO_PROVIDER_RESULT)),
            None if came_back => TransferEvent::Withdrawn { why: Withdrawal::PremiumReturned },
            None if !cut.is_empty() => return Ok(Clearance::Instead(cut)),
            None if let Some(reason) = unfit_for_payout(facts, payout, account)? => payout.escalation(reason),
            None => match approval::needed(facts, payout, account)? {
                Some(reason) => payout.escalation(Reason::new(reason)),
                None => return Ok(Clearance::Go(account)),
            },
            Some(_) => return Ok(Clearance::Go(account)),
        };
        Ok(Clearance::Instead(vec![instead.on(&payout.subject)]))
    }

    fn request_tags(&self, facts: &Facts, account: RecordId) -> Result<Vec<Tag>> {
        Ok(facts.person(account)?.map(|payee| approval::payee_tag(payee, facts.now)).into_iter().collect())
    }

    fn after_setback(&self, facts: &Facts, transfer: &Transfer) -> Result<Vec<Event>> {
        let returned = transfer.attempts.iter().any(|attempt| attempt.outcome == Outcome::Returned);
        match (transfer.direction, transfer.stage(), &transfer.premium) {
            (Direction::PayOut, _, Some(premium)) => cut_case(facts, transfer, &facts.transfer(premium)?),
            (Direction::Collect, Stage::Paid, _) => {
                let mut events = Vec::new();
                for payout in facts.payouts_of(&transfer.policy)? {
                    events.extend(cut_case(facts, &payout, transfer)?);
                }
                Ok(events)
            }
            (Direction::Collect, ..) if returned => after_return(facts, transfer),
            _ => Ok(Vec::new()),
        }
    }
}

/// A rail refuses a refund when part of the premium has gone back there. Whichever of the two is heard of last, the
/// refund then leaves its case and is cut to what is kept.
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
