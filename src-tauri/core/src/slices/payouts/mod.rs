//! Payouts to send: what must hold before one leaves, and what a returned premium does to its refund.

#[cfg(test)]
mod scenarios;

use crate::{
    automation::{
        Facts,
        transfers::{Clearance, Flow},
    },
    domain::{
        case::DiscrepancyEvent,
        error::{Error, Result},
        event::{Event, Family},
        reason::{NO_PROVIDER_RESULT, Reason},
        record::RecordId,
        settings::{APPROVAL_ABOVE, Automation},
        transfer::{Closing, Direction, Outcome, Stage, Transfer, TransferEvent, Withdrawal},
    },
};

pub struct Payouts;

/// A person's login can record events without a command, so the worker checks the approver once more.
fn is_approved(facts: &Facts, payout: &Transfer, account: RecordId) -> Result<bool> {
    match payout.approved {
        Some((approval, to, cents)) if (to, cents) == (account, payout.amount.cents) => {
            Ok(!facts.recorded_any(&facts.stamp(approval)?.actor, &payout.asked)?)
        }
        _ => Ok(false),
    }
}

/// For the same reason, the accounts themselves are compared, whatever the events say of them.
fn goes_elsewhere(facts: &Facts, payout: &Transfer, account: RecordId) -> Result<bool> {
    let iban = |record| facts.person(record).map(|person| person.map(|person| &person.iban));
    Ok(payout.account_changed || iban(account)? != iban(facts.policy(&payout.policy)?.issued)?)
}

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
        let limit_cents =
            facts.settings.number(&APPROVAL_ABOVE) * 10i64.pow(payout.amount.currency.decimals());
        let unapproved = facts.needs_approvals() && !is_approved(facts, payout, account)?;
        let came_back = premium.is_some_and(|premium| premium.stage() != Stage::Paid);
        let instead = match payout.open_attempt() {
            Some(_) if came_back => payout.escalation(Reason::new(NO_PROVIDER_RESULT)),
            None if came_back => TransferEvent::Withdrawn { why: Withdrawal::PremiumReturned },
            None if unapproved && goes_elsewhere(facts, payout, account)? => {
                payout.escalation(Reason::new("approval_changed_account"))
            }
            None if unapproved && payout.amount.cents > limit_cents => {
                payout.escalation(Reason::new("approval_large_amount"))
            }
            _ => return Ok(Clearance::Go(account)),
        };
        Ok(Clearance::Instead(vec![instead.on(&payout.subject)]))
    }

    /// A return that arrives before the payout leaves withdraws it. One that arrives after opens a case.
    fn after_setback(&self, facts: &Facts, premium: &Transfer) -> Result<Vec<Event>> {
        let returned = premium.attempts.iter().any(|attempt| attempt.outcome == Outcome::Returned);
        if premium.direction != Direction::Collect || !returned || premium.stage() == Stage::Paid {
            return Ok(Vec::new());
        }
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
                let found = DiscrepancyEvent::found(
                    payout,
                    1,
                    "refunded_and_returned",
                    payout.amount.cents,
                    facts.now,
                );
                events.extend(facts.stream(&found.subject)?.events.is_empty().then_some(found));
            } else if !matches!(stage, Stage::Closed(_)) {
                events
                    .push(TransferEvent::Withdrawn { why: Withdrawal::PremiumReturned }.on(&payout.subject));
            }
        }
        Ok(events)
    }
}
