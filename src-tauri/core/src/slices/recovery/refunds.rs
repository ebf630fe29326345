//! After a restore, a refund is traced only when it is issued again, and a returned premium gets no refund. So if a
//! premium comes back and its refund may have left in the gap, a person must check.

use crate::{
    domain::{KnownRestores, Policy, SubjectIds},
    payments::{
        Direction, DiscrepancyEvent, OtherRailDoubts, RestoreDoubts, Routing, Transfer, TransferEvent,
        TransferFacts, Withdrawal,
    },
};
use engine::{Event, Facts, Reaction, Result};

pub const REFUNDS_IN_THE_GAP: Reaction =
    Reaction { is_on: |settings| !settings.restores().is_empty(), follow };

fn follow(facts: &Facts, decided: &[Event]) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    for event in decided {
        let Some(TransferEvent::Withdrawn { why }) = event.get()? else { continue };
        let transfer = facts.transfer(&event.subject)?;
        let may_be_refunded = match why {
            Withdrawal::PremiumReturned => {
                let rail = transfer.route().or(facts.rail_for(Direction::PayOut));
                rail.is_some_and(|rail| facts.settings.doubts(&transfer, rail))
                    || facts.has_lost_the_route_of(&transfer)
                    || facts.doubts_default_rail(&transfer)
            }
            Withdrawal::PolicyCancelled => was_cancelled_before_it_came_back(facts, &transfer, decided)?,
            _ => false,
        };
        if may_be_refunded {
            let cents = transfer.amount.cents;
            events.push(DiscrepancyEvent::found(&transfer, 1, "refunded_before_restore", cents, facts.now));
        }
    }
    Ok(events)
}

/// Whether the notice came before a restore and the return was recorded after it, with no refund on record.
fn was_cancelled_before_it_came_back(facts: &Facts, premium: &Transfer, decided: &[Event]) -> Result<bool> {
    let stream = facts.stream(&premium.subject)?.followed_by(decided);
    let returned =
        stream.of().flatten().filter(|(_, it)| matches!(it, TransferEvent::Returned { .. })).last();
    let Some((returned, _)) = returned else { return Ok(false) };
    let policy = Policy::fold(&facts.stream(&premium.policy.tag())?.followed_by(decided))?;
    let Some(notice) = policy.and_then(|policy| policy.cancellation) else { return Ok(false) };
    let in_doubt = facts.settings.restores().iter().any(|restore| {
        // An event that is being decided has no position yet.
        !(1..restore.position).contains(&returned.position)
            && notice.received_on <= facts.settings.day(restore.noticed_at)
            && premium.subject.period() <= Some(restore.through)
    });
    let refunds = |payout: &Transfer| payout.premium.as_ref() == Some(&premium.subject);
    Ok(in_doubt && !facts.payouts_of(&premium.policy)?.iter().any(refunds))
}
