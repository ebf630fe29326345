//! The stages of arrears: a lapse warning, the formal notice, and then a person's decision. A policy climbs one ladder
//! at a time. It is named after the premium that began it, and later premiums join it.

use super::{
    arrears::Arrears,
    events::{NoticeEvent, WithdrawnBecause},
    late_at,
    occasions::open,
    settings::{WARN_AFTER_DAYS, days_for_holder},
    state::{Notice, NoticeStage},
    topic::Topic,
};
use crate::{
    domain::{PolicyFacts, PolicyId},
    payments::Transfer,
};
use chrono::TimeDelta;
use engine::{Event, Facts, Family, Instant, Result};

/// A payment that comes back within this time was a failed retry, and the ladder goes on where it stood.
const SOON_AFTER: TimeDelta = TimeDelta::days(14);

/// Oldest first, as they will be once the decided events are stored.
fn ladders(facts: &Facts, policy: &PolicyId, decided: &[Event]) -> Result<Vec<Notice>> {
    let openings = facts.tagged(&policy.concerning_tag())?.events;
    let subjects = openings.iter().map(|event| event.subject.clone());
    let streams = facts.streams(subjects.filter(|it| Topic::of(it) == Some(Topic::LapseWarning)))?;
    Ok(streams.iter().filter_map(|stream| Notice::fold(&stream.followed_by(decided)).ok()?).collect())
}

/// How far a policy has come. `None` if it is on no ladder, or its warning is not due yet.
pub fn arrears_stage(facts: &Facts, policy: &PolicyId) -> Result<Option<&'static str>> {
    let running = ladders(facts, policy, &[])?.into_iter().find(Notice::is_open);
    let running = running.filter(|it| it.due_at <= facts.now || !it.instalments.is_empty());
    Ok(running.map(|ladder| match (ladder.stage, ladder.topic) {
        (NoticeStage::InInstalments(_), _) => "instalments",
        (NoticeStage::LapseToDecide, _) => "decision",
        (NoticeStage::Warned(_), Topic::FormalNotice) => "formal_notice",
        (NoticeStage::Warned(_), _) | (_, Topic::FormalNotice) => "warned",
        _ => "unpaid",
    }))
}

/// Whether an older ladder is running, whose letters take in this one's premium. 0.1.0 had one for each premium.
pub(super) fn is_overtaken(facts: &Facts, ladder: &Notice) -> Result<bool> {
    let oldest = ladders(facts, &ladder.policy, &[])?.into_iter().find(Notice::is_open);
    Ok(oldest.is_some_and(|oldest| oldest.subject != ladder.subject))
}

/// A debit that had to wait for its advance notice is unpaid only from its first attempt on.
pub(super) fn warn_at(facts: &Facts, premium: &Transfer) -> Result<Instant> {
    let person = facts.person(facts.policy(&premium.policy)?.record).unwrap_or_default();
    let tried = premium.attempts.first().filter(|_| premium.awaited_notice).map(|attempt| attempt.at);
    Ok(premium.due_at.max(tried.unwrap_or_default())
        + days_for_holder(&facts.settings, &WARN_AFTER_DAYS, person))
}

/// Ends a ladder whose premiums are paid, and begins one for what is left, or with `may_begin` for anything unpaid.
pub(super) fn review(
    facts: &Facts,
    policy: &PolicyId,
    decided: &[Event],
    may_begin: bool,
) -> Result<Vec<Event>> {
    let ladders = ladders(facts, policy, decided)?;
    if !may_begin && !ladders.iter().any(Notice::is_open) {
        return Ok(Vec::new());
    }
    let arrears = Arrears::of(facts, policy, decided)?;
    let (paid, running): (Vec<&Notice>, Vec<&Notice>) = ladders
        .iter()
        .filter(|it| it.is_open())
        .partition(|it| it.can_be_withdrawn() && !arrears.bear_out(it));
    let withdrawal =
        |it: &&Notice| NoticeEvent::NoticeWithdrawn { why: WithdrawnBecause::NoLongerOwed }.on(&it.subject);
    let mut events = Vec::from_iter(paid.iter().map(withdrawal));
    for ladder in ladders.iter().filter(|it| arrears.bear_out(it)) {
        if let Some(paid) = ladder.paid_at.filter(|position| *position > 0)
            && facts.now - facts.stamp(paid)?.at < SOON_AFTER
        {
            let came_back = NoticeEvent::ArrearsCameBack { at: facts.now, late_at: late_at(facts.now) };
            events.push(came_back.on(&ladder.subject));
            return Ok(events);
        }
    }
    // What a person has decided on is not raised again by itself.
    let is_decided = |premium: &Transfer| {
        let mut ladders = ladders.iter().filter(|it| it.claims(&premium.subject));
        ladders.any(|it| {
            matches!(it.stage, NoticeStage::Done | NoticeStage::Withdrawn(WithdrawnBecause::ByAPerson))
        })
    };
    let oldest = arrears.pressing.iter().find(|premium| !is_decided(premium));
    if let Some(premium) = oldest.filter(|_| running.is_empty() && (may_begin || !paid.is_empty())) {
        let due_at = warn_at(facts, premium)?.max(facts.now);
        events.extend(open(facts, Topic::LapseWarning, policy, Some(&premium.subject), due_at)?);
    }
    Ok(events)
}

/// What follows once a deadline has passed with the arrears unpaid.
pub(super) fn next_stage(facts: &Facts, ladder: &Notice, over_at: Instant) -> NoticeEvent {
    let topic = ladder.topic;
    #[cfg(test)]
    let topic = if crate::simulation::stage::has(crate::simulation::Flaw::NoFormalNotice) {
        Topic::FormalNotice
    } else {
        topic
    };
    match topic {
        Topic::FormalNotice => {
            NoticeEvent::LapseDeadlinePassed { late_at: late_at(facts.now + TimeDelta::days(6)) }
        }
        _ => NoticeEvent::FormalNoticeFellDue { due_at: over_at, late_at: late_at(facts.now) },
    }
}
