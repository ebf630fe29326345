//! Premiums to collect: what a policy's standing means for the premiums that are still open.

#[cfg(test)]
mod scenarios;
mod with_premiums;

pub(crate) use with_premiums::WithPremiums;

use crate::{
    automation::{
        Clerk, Context, Facts,
        transfers::{Clearance, Flow},
    },
    domain::{
        calendar::Instant,
        error::Result,
        event::{Event, Family},
        ids::Tag,
        policy::{Policy, PolicyEvent},
        reason::{NO_PROVIDER_RESULT, Reason},
        settings::Automation,
        transfer::{Attempt, Direction, Outcome, Stage, Transfer, TransferEvent, Withdrawal},
    },
    slices::payment_methods,
};

pub struct Premiums;

#[async_trait::async_trait]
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
            None => match payment_methods::hold_back(facts, &policy, premium)? {
                events if events.is_empty() => Clearance::Go(policy.record),
                events => Clearance::Instead(events),
            },
        })
    }

    fn after_final_answer(
        &self,
        facts: &Facts,
        transfer: &Transfer,
        attempt: &Attempt,
        reason: &Reason,
    ) -> Result<Vec<Event>> {
        match transfer.direction {
            Direction::Collect => payment_methods::after_final_answer(facts, transfer, attempt, reason),
            Direction::PayOut => Ok(Vec::new()),
        }
    }

    async fn get_ready(&self, clerk: &Clerk) -> Result<()> {
        payment_methods::stop_methods_of_open_cases(clerk).await
    }

    fn after_setback(&self, facts: &Facts, transfer: &Transfer) -> Result<Vec<Event>> {
        if transfer.direction != Direction::Collect {
            return Ok(Vec::new());
        }
        let event = consequence(&facts.policy(&transfer.policy)?, transfer, facts);
        Ok(event.map(|event| event.on(&transfer.subject)).into_iter().collect())
    }
}

/// Each reason why a premium may no longer be owed, unless a person has set it aside.
fn doubts(policy: &Policy, premium: &Transfer, context: &Context) -> impl Iterator<Item = &'static str> {
    let ended = policy.ended_on.is_some_and(|last| last <= context.today());
    let doubts = premium.cover.map(|cover| {
        [
            (ended || policy.last_day().is_some_and(|last| last < cover.to), "policy_ended"),
            (policy.lapsed, "policy_lapsed"),
            (policy.cuts_short(cover), "cover_cut_short"),
            (policy.terms.paid_until.is_some_and(|paid| paid >= cover.from), "cover_already_paid"),
        ]
    });
    let stands = |code: &&str| !premium.overruled.iter().any(|known| known == code);
    doubts.into_iter().flatten().filter_map(|(applies, code)| applies.then_some(code)).filter(stands)
}

/// Whoever retries a premium that is with them for one such doubt has decided that it is owed. So the retry sets
/// aside the others that hold now, and the case does not come straight back under the next. A case about something
/// else decides nothing of the kind, so it goes to a person again at once, where the preview shows it.
pub fn overrule_doubts(facts: &Facts, subject: &Tag) -> Result<Vec<Event>> {
    let stream = facts.stream(subject)?;
    let premium = (Direction::of(subject) == Some(Direction::Collect)).then(|| Transfer::fold(&stream));
    let Some(Ok(Some(premium))) = premium else { return Ok(Vec::new()) };
    let Some(cause) = premium.reason.as_ref().filter(|_| premium.stage() == Stage::WithAPerson) else {
        return Ok(Vec::new());
    };
    let policy = facts.policy(&premium.policy)?;
    let (own, others): (Vec<&str>, Vec<&str>) =
        doubts(&policy, &premium, facts).partition(|code| *code == cause.code);
    if let (true, Some(doubt)) = (own.is_empty(), others.first()) {
        return Ok(vec![premium.escalation(Reason::new(doubt)).on(subject)]);
    }
    let overruled = |code| TransferEvent::Overruled { reason: Reason::new(code) }.on(subject);
    Ok(others.into_iter().map(overruled).collect())
}

/// A cancellation withdraws what is unsent, a lapse or an ending sends it to a person, and a hold parks it.
/// What is in flight is left to its answer.
fn consequence(policy: &Policy, premium: &Transfer, context: &Context) -> Option<TransferEvent> {
    let (stage, unknown) = (premium.stage(), premium.open_attempt().is_some());
    let (cancelled, doubt) = (policy.cancellation.is_some(), doubts(policy, premium, context).next());
    match (stage, doubt) {
        (Stage::InFlight(_) | Stage::Paid | Stage::Closed(_), _) => None,
        _ if cancelled && !unknown => Some(TransferEvent::Withdrawn { why: Withdrawal::PolicyCancelled }),
        (Stage::WithAPerson, _) => None,
        _ if cancelled => Some(premium.escalation(Reason::new(NO_PROVIDER_RESULT))),
        (_, Some(code)) => Some(premium.escalation(Reason::new(code))),
        (Stage::Held, _) if premium.is_blocked() => policy.held.then_some(TransferEvent::Held {}),
        (Stage::Held, _) => (!policy.held).then_some(TransferEvent::Released { at: context.now }),
        _ if policy.held => Some(TransferEvent::Held {}),
        _ => (premium.rail != policy.terms.rail && !unknown)
            .then_some(TransferEvent::Rerouted { rail: policy.terms.rail }),
    }
}

/// What a change to a policy does to its open premiums at once. Each request checks again, so this is for the
/// lists' sake, except that only this releases a held premium. The arrears that can be waived are those that fell
/// due during the hold.
pub fn review(facts: &Facts, before: &Policy, after: &Policy, waive_arrears: bool) -> Result<Vec<Event>> {
    let standing = |p: &Policy| (p.cancellation.is_some(), p.lapsed, p.held, p.last_day(), p.terms.rail);
    if standing(before) == standing(after) {
        return Ok(Vec::new());
    }
    let held_at = if waive_arrears { held_at(facts, before)? } else { facts.now };
    let events = facts.premiums_of(&after.id)?.into_iter().filter_map(|premium| {
        let in_arrears = matches!(premium.stage(), Stage::Held | Stage::Waiting(_) | Stage::WithAPerson)
            && (held_at..=facts.now).contains(&premium.due_at);
        let event = match waive_arrears && in_arrears && premium.open_attempt().is_none() {
            true => TransferEvent::Withdrawn { why: Withdrawal::ArrearsWaived },
            false if waive_arrears && would_be_sent_again(&premium) => {
                premium.escalation(Reason::new(NO_PROVIDER_RESULT))
            }
            false if facts.awaits_trace(&premium, after) => return None,
            false => consequence(after, &premium, facts)?,
        };
        Some(event.on(&premium.subject))
    });
    Ok(events.collect())
}

/// Owed finds out what became of an attempt without an answer by sending it again. Whoever waives the arrears expects
/// no charge, so a person finds out instead.
fn would_be_sent_again(premium: &Transfer) -> bool {
    matches!(premium.stage(), Stage::Held | Stage::Waiting(_) | Stage::InFlight(_))
        && premium.open_attempt().is_some_and(|attempt| attempt.outcome != Outcome::Pending)
}

/// When the policy's latest hold began.
fn held_at(facts: &Facts, policy: &Policy) -> Result<Instant> {
    let stream = facts.stream(&policy.id.tag())?;
    let holds = stream.of().flatten().filter(|(_, it)| matches!(it, PolicyEvent::PolicyHeld {}));
    holds.last().map_or(Ok(facts.now), |(held, _)| Ok(facts.stamp(held.position)?.at))
}
