//! The actions that are meant for any case, premium or payout.

use super::{
    CaseRefusal,
    approve::decide_approval,
    case,
    close::{close, postpone},
    retry::retry,
    row,
    settle::settle,
};
use crate::{
    domain::{EventRecords, Fix, PolicyFacts, Record, RowOwner, SubjectIds, one_line},
    payments::PREMIUMS,
    slice::{
        Act, ActionKind, Ask, Bulk, CORRECT_AND_RETRY, Decide, MenuPlace,
        Operation::{self, Approve, WorkCases, WriteOff},
        RETRY, ReasonRule,
    },
};
use chrono::TimeDelta;
use engine::{CaseEvent, Closing, Decision, Facts, Family, Invalid, Result, deadline, store::Lane};

const NOT_MEANT: &[&str] =
    &["NotACase", "NotAPremium", "NothingToApprove", "CannotBeClosed", "AlreadyClosed"];
const NO_RETRY: &[&str] = &["NotACase", "NothingToRetry", "NoAccountToCorrect"];

const CASES: Bulk = Bulk::CasesAndLists(&[]);
const ON_PREMIUMS: Bulk = Bulk::Lists(&[PREMIUMS]);
const CASES_AND_PREMIUMS: Bulk = Bulk::CasesAndLists(&[PREMIUMS]);

const fn action(
    name: &'static str,
    label: &'static str,
    by: Operation,
    bulk: Bulk,
    decide: Decide,
) -> ActionKind {
    ActionKind {
        not_meant: NOT_MEANT,
        place: MenuPlace::AnyCase,
        ..ActionKind::new(name, label, by, bulk, decide)
    }
}

pub const ACTIONS: &[ActionKind] = &[
    ActionKind { decide: retry, not_meant: NO_RETRY, is_fallback: true, ..CORRECT_AND_RETRY },
    ActionKind { decide: retry, not_meant: NO_RETRY, is_fallback: true, ..RETRY },
    ActionKind {
        explains: "Your approval covers exactly this amount and this account.",
        form_for: &[Fix::Approve],
        ..action("approve", "Approve", Approve, Bulk::Never, |facts, act| decide_approval(facts, act, true))
    },
    ActionKind {
        explains: "It stays owed, and goes back on the desk with your reason.",
        button: Some(0),
        ..action("decline", "Decline", Approve, Bulk::Never, |facts, act| decide_approval(facts, act, false))
    },
    ActionKind {
        verb: Some("Close as settled"),
        key: Some("d"),
        explains: "It was paid or dealt with outside Owed, so nothing more is sent. If only part of a premium was paid, the rest is still collected. This cannot be undone.",
        asks: &[Ask::Settlement],
        danger: true,
        button_for: &[Fix::Close],
        ..action("settle", "Settled elsewhere", WorkCases, CASES_AND_PREMIUMS, settle)
    },
    ActionKind {
        explains: "It is collected on a later day, and stays owed until then.",
        asks: &[Ask::FutureDate("Collect on")],
        button: Some(5),
        ..action("postpone", "Postpone", WorkCases, ON_PREMIUMS, postpone)
    },
    ActionKind {
        explains: "It should not have been billed, and is never collected. This cannot be undone.",
        asks: &[Ask::NotPaid],
        danger: true,
        ..action("withdraw", "Withdraw", WorkCases, ON_PREMIUMS, |facts, act| {
            close(facts, act, Closing::Withdrawn)
        })
    },
    ActionKind {
        key: Some("w"),
        explains: "The money is given up. On a team, a second supervisor may have to approve. This cannot be undone.",
        asks: &[Ask::NotPaid],
        danger: true,
        ..action("write-off", "Write off", WriteOff, CASES_AND_PREMIUMS, |facts, act| {
            close(facts, act, Closing::WrittenOff)
        })
    },
    ActionKind {
        key: Some("c"),
        reason: ReasonRule::NotAsked,
        stays: true,
        button: Some(3),
        ..action("claim", "Claim", WorkCases, CASES, |facts, act| assign(facts, act, Some(&facts.actor.name)))
    },
    ActionKind {
        key: Some("a"),
        asks: &[Ask::Colleague],
        reason: ReasonRule::NotAsked,
        stays: true,
        ..action("assign", "Assign", WorkCases, CASES, |facts, act| {
            assign(facts, act, act.action.colleague.as_deref())
        })
    },
    ActionKind {
        key: Some("s"),
        explains: "It leaves the desk for a while, and is still counted as owed.",
        asks: &[Ask::Days],
        reason: ReasonRule::Optional,
        button: Some(4),
        ..action("snooze", "Snooze", WorkCases, CASES, snooze)
    },
    ActionKind {
        reason: ReasonRule::NotAsked,
        button: Some(2),
        ..action("wake", "Wake", WorkCases, CASES, wake)
    },
    ActionKind {
        verb: Some("Add the note"),
        key: Some("n"),
        reason: ReasonRule::Note,
        stays: true,
        button: Some(6),
        ..action("note", "Note", WorkCases, Bulk::Everywhere, note)
    },
];

// Sharing out cases: claim, assign, note and snooze. None of it changes what is owed.

/// `to` is a login. `None` puts the case back for anyone to take.
fn assign(facts: &Facts, act: &Act, to: Option<&str>) -> Result<Decision> {
    let to = to
        .map(|to| one_line(to.trim()))
        .transpose()
        .map_err(|cause| Invalid::InvalidText(format!("the name {cause}")))?;
    Decision::record(
        (case(facts, act.subject)?.assignee != to).then(|| CaseEvent::CaseAssigned { to }.on(act.subject)),
    )
}

/// On any row, open or closed, and on any policy.
fn note(facts: &Facts, act: &Act) -> Result<Decision> {
    let row = row(facts, act.subject)?;
    // A payment that comes back after an erasure is a case, and still has to be worked.
    if let Some(policy) = row.policy().or(act.subject.policy()).filter(|_| row.lane == Lane::Closed) {
        facts.not_erased(&facts.policy(&policy)?)?;
    }
    Decision::record([CaseEvent::CaseNoted {}.on(act.subject).with(Record::note(act.reason)?)])
}

/// A snoozed case is hidden from the list of cases, and still counted as owed.
fn snooze(facts: &Facts, act: &Act) -> Result<Decision> {
    case(facts, act.subject)?;
    let latest = facts.now + TimeDelta::days(366);
    let until = act
        .action
        .until
        .filter(|until| *until > facts.now && *until <= latest)
        .ok_or(CaseRefusal::TimeOutOfRange)?;
    let snoozed = CaseEvent::CaseSnoozed { until: Some(deadline(until, 0)) };
    Decision::record([snoozed.on(act.subject).with_any_note(act.reason)?])
}

fn wake(facts: &Facts, act: &Act) -> Result<Decision> {
    let snoozed = case(facts, act.subject)?.snoozed_until.is_some_and(|until| until > facts.now);
    Decision::record(snoozed.then(|| CaseEvent::CaseSnoozed { until: None }.on(act.subject)))
}
