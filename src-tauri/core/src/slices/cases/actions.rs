//! The actions that are meant for any case, premium or payout.

use super::{
    approve::decide_approval,
    close::{close, postpone},
    handle::{assign, note, snooze, wake},
    retry::retry,
};
use crate::{
    domain::Fix,
    payments::PREMIUMS,
    slice::{
        ActionKind, Ask, Bulk, CORRECT_AND_RETRY, Decide, MenuPlace,
        Operation::{self, Approve, WorkCases, WriteOff},
        RETRY, ReasonRule,
    },
};
use engine::Closing;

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
        explains: "It was paid or dealt with outside Owed, so nothing more is sent. This cannot be undone.",
        danger: true,
        button_for: &[Fix::Close],
        ..action("settle", "Settled elsewhere", WorkCases, CASES_AND_PREMIUMS, |facts, act| {
            close(facts, act, Closing::SettledElsewhere)
        })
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
