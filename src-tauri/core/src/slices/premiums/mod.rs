//! Premiums to collect, and what a policy's status means for those that are still open.

#[cfg(test)]
mod scenarios;
mod waiver;

pub use waiver::is_being_waived;

use crate::{
    domain::{
        DECIDE, Fix, Holder::NotTold, Known, KnownRail, NO_PROVIDER_RESULT, Policy, PolicyFacts,
        PolicyStatus, Stops, changed_policies,
    },
    payments::{
        COLLECTING, Direction, GapDoubts, Outcome, PREMIUMS, Stage, Transfer, TransferEvent, TransferFacts,
        Veto, Withdrawal, set_back, transfer_row,
    },
    slice::{AutomationKind, Slice, SubjectKind, SubjectWords, TodoList},
};
use engine::{Context, Event, Events, Facts, Family, Reaction, Reason, RecordId, Result, Tag};

pub static SLICE: Slice = Slice {
    events: &[Events::of::<TransferEvent>()],
    subjects: &[SubjectKind {
        kind: "collection",
        words: SubjectWords::named("The premium"),
        row: transfer_row,
        closed_by_hand: &[],
    }],
    lists: &[TodoList {
        list: PREMIUMS,
        kind: "premium",
        short_title: "Premiums",
        title: "Premiums not collected",
        one: "Premium",
        clear: "No premium is waiting to be collected.",
        sidebar: Some((1, "p")),
        next: "is due to be collected",
    }],
    automation: Some(AutomationKind { name: COLLECTING, paused_by_a_restore: true }),
    processors: |office| office.senders(Direction::Collect),
    reactions: &[Reaction::always(after_a_change), Reaction::always(after_a_setback)],
    vetoes: &[Veto { direction: Direction::Collect, objects: veto }],
    causes: CAUSES,
    ..Slice::NOTHING
};

/// Each request is checked against its policy as it stands then.
fn veto(facts: &Facts, premium: &Transfer, _: RecordId) -> Result<Option<Vec<Event>>> {
    let event = what_follows(facts, premium)?;
    Ok(event.map(|event| vec![event.on(&premium.subject)]))
}

fn after_a_change(facts: &Facts, decided: &[Event]) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    for (before, after) in changed_policies(facts, decided)? {
        events.extend(review(facts, &before, &after, decided.iter().any(waiver::waives))?);
    }
    Ok(events)
}

/// If a policy changed while its premium was in flight, the change applies once the premium fails or comes back.
fn after_a_setback(facts: &Facts, decided: &[Event]) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    for premium in set_back(facts, decided)?.iter().filter(|it| it.direction == Direction::Collect) {
        events.extend(what_follows(facts, premium)?.map(|it| it.on(&premium.subject)));
    }
    Ok(events)
}

/// A waiver that had to wait for a trace comes before the policy's status.
fn what_follows(facts: &Facts, premium: &Transfer) -> Result<Option<TransferEvent>> {
    let policy = facts.policy(&premium.policy)?;
    Ok(match waiver::was_waived(facts, premium)? {
        true if waiver::is_unsent(premium) => {
            Some(TransferEvent::Withdrawn { why: Withdrawal::ArrearsWaived })
        }
        true if would_be_sent_again(premium) => Some(premium.escalation(Reason::new(NO_PROVIDER_RESULT))),
        _ => consequence(&policy, premium, facts),
    })
}

/// Each reason why a premium is not simply to be collected, unless a person has set it aside.
fn doubts(policy: &Policy, premium: &Transfer, context: &Context) -> impl Iterator<Item = &'static str> {
    let has_ended = policy.standing(context.today()) == PolicyStatus::Ended;
    let came_back = premium.attempts.iter().any(|attempt| attempt.outcome == Outcome::Returned);
    // What the book said before a premium came back only repeats that Owed had collected it.
    let is_in_the_book = premium.cover.is_some_and(|cover| policy.terms.paid_until >= Some(cover.from))
        && premium.returned.is_none_or(|returned| returned < policy.paid_until_said);
    let doubts = [
        (policy.died, "holder_died"),
        // Neither a balance nor a refund that is to be recovered has had an advance notice.
        (
            (has_ended && premium.cover.is_none())
                || (came_back && policy.refunded_cents > 0 && policy.last_day().is_some()),
            "policy_ended",
        ),
        (policy.lapsed, "policy_lapsed"),
        (is_in_the_book, "cover_already_paid"),
    ];
    let stands = |code: &&str| !premium.overruled.iter().any(|known| known == code);
    doubts.into_iter().filter_map(|(applies, code)| applies.then_some(code)).filter(stands)
}

/// A person who retries a premium that was a case for one of these doubts has decided that it is owed. The retry
/// therefore overrules all current doubts, so that the case does not reopen for the next one. Retrying a case with
/// another cause overrules none: the premium goes back to a person at once, and the preview says so.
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

/// A cancellation withdraws what is unsent, a lapse or a death sends it to a person, and a hold parks it.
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

/// Applies a policy change to its open premiums at once. The veto would catch most of it at the next request, but only
/// this releases a held premium.
fn review(facts: &Facts, before: &Policy, after: &Policy, waive_arrears: bool) -> Result<Vec<Event>> {
    let standing = |p: &Policy| (p.cancellation.is_some(), p.lapsed, p.held, p.died, p.terms.rail);
    if standing(before) == standing(after) {
        return Ok(Vec::new());
    }
    let mut events = Vec::new();
    for premium in facts.premiums_of(&after.id)? {
        let awaits_trace = facts.awaits_trace(&premium, after);
        let event = match waive_arrears && waiver::applies_at_once(facts, &premium, after)? {
            true => Some(TransferEvent::Withdrawn { why: Withdrawal::ArrearsWaived }),
            false if waive_arrears && would_be_sent_again(&premium) => {
                Some(premium.escalation(Reason::new(NO_PROVIDER_RESULT)))
            }
            false if awaits_trace => None,
            false => consequence(after, &premium, facts),
        };
        // These are left to their next request, but none comes for a premium that is paid by transfer.
        let moves = event.as_ref().map_or(awaits_trace, |it| matches!(it, TransferEvent::Released { .. }))
            && premium.route().is_some_and(KnownRail::is_paid_by_transfer)
            && premium.rail != after.terms.rail;
        let rerouted = moves.then_some(TransferEvent::Rerouted { rail: after.terms.rail });
        events.extend(event.into_iter().chain(rerouted).map(|it| it.on(&premium.subject)));
    }
    Ok(events)
}

/// Whether an unanswered attempt would be resent. Whoever waives the arrears expects no charge, so it goes to a person
/// instead.
fn would_be_sent_again(premium: &Transfer) -> bool {
    matches!(premium.stage(), Stage::Held | Stage::Waiting(_) | Stage::InFlight(_))
        && premium.open_attempt().is_some_and(|attempt| attempt.outcome != Outcome::Pending)
}

#[rustfmt::skip]
const CAUSES: &[Known] = &[
    ("policy_lapsed", "The policy has lapsed", DECIDE, Fix::Close, NotTold, Stops::Nothing),
    ("policy_ended", "The policy has ended", DECIDE, Fix::Close, NotTold, Stops::Nothing),
    ("holder_died", "The holder has died", "Claim it from the estate and close the case, or retry to collect it from the account on file.", Fix::Close, NotTold, Stops::Nothing),
    ("cover_already_paid", "The book says this cover is paid", DECIDE, Fix::Close, NotTold, Stops::Nothing),
    ("cover_cut_short", "The policy ends early in this instalment", DECIDE, Fix::Close, NotTold, Stops::Nothing),
];
