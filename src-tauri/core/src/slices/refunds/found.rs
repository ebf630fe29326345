//! A premium that an admin billed in a restore's gap is found only when it is billed again, and by then its policy's
//! refund may have been worked out without it.

use super::{handling, kept::kept_cents, latest, plan};
use crate::{
    domain::{KnownRestores, PolicyFacts, RefundEvent},
    payments::{Direction, DiscrepancyEvent, Outcome, Payout, Transfer, TransferEvent},
};
use engine::{Event, Facts, Family, Reaction, Reason, Result, Stream};

pub(super) const FOUND_AFTER_ITS_REFUND: Reaction =
    Reaction { is_on: |settings| !settings.restores().is_empty(), follow };

fn follow(facts: &Facts, decided: &[Event]) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    for event in decided.iter().filter(|it| Direction::of(&it.subject) == Some(Direction::Collect)) {
        match event.get()? {
            Some(TransferEvent::Paid { .. }) => {}
            Some(TransferEvent::Escalated { .. }) => {
                events.extend(case_in_doubt(facts, &facts.stream(&event.subject)?.followed_by(decided))?);
                continue;
            }
            _ => continue,
        }
        let stream = facts.stream(&event.subject)?.followed_by(decided);
        let Some(premium) = Transfer::fold(&stream)? else { continue };
        // One that was closed or had come back gets the case "Paid after it was closed".
        let has_a_case =
            premium.closing.is_some() || premium.attempts.iter().any(|it| it.outcome == Outcome::Returned);
        if !has_a_case && premium.payment().is_some_and(|paid| paid.is_recovered(&stream)) {
            events.extend(refund(facts, &premium)?);
        }
    }
    Ok(events)
}

fn is_worked_out(policy: &Stream) -> Result<bool> {
    Ok(!matches!(latest(policy)?, None | Some(RefundEvent::CoolingOffRefundDeferred { .. })))
}

/// No refund follows if a person says that the premium was collected. Staff cannot open a case, so it is opened as the
/// premium goes to them.
fn case_in_doubt(facts: &Facts, stream: &Stream) -> Result<Option<Event>> {
    let Some(premium) = Transfer::fold(stream)? else { return Ok(None) };
    let in_doubt = premium.open_attempt().is_some_and(|open| open.is_recovered(stream));
    if !in_doubt || !is_worked_out(&facts.stream(&premium.policy.tag())?)? {
        return Ok(None);
    }
    let found = DiscrepancyEvent::found(&premium, 1, "doubted_after_refund", premium.amount.cents, facts.now);
    let is_new = facts.stream(&found.subject)?.events.is_empty();
    Ok((is_new && facts.actor.require(found.by).is_ok()).then_some(found))
}

/// It has the id that it would have had in the gap, so its rail is asked whether it left then.
fn refund(facts: &Facts, premium: &Transfer) -> Result<Vec<Event>> {
    let (policy, stream) = (facts.policy(&premium.policy)?, facts.stream(&premium.policy.tag())?);
    let worked_out = is_worked_out(&stream)?;
    let Some(cancellation) = policy.cancellation.filter(|_| worked_out) else { return Ok(Vec::new()) };
    let (subject, cents) = (plan::payout_subject("refund", premium, ""), kept_cents(facts, premium)?);
    if cents == 0 || !facts.stream(&subject)?.events.is_empty() {
        return Ok(Vec::new());
    }
    let mut payout = plan::payout_of(facts, &policy, premium, cents, cancellation.refund_late_at)?;
    payout.asked.push(cancellation.position);
    let mut events = vec![TransferEvent::RefundIssued(payout).on(&subject)];
    // What a person gave back for cover paid outside Owed may be the same money.
    if handling(&stream)?.closing.is_some()
        || !facts.stream(&Payout::stated_for(&policy.id))?.events.is_empty()
    {
        let reason = Reason::new("found_after_refund");
        events.push(TransferEvent::Escalated { attempts: 0, reason }.on(&subject));
    }
    Ok(events)
}
