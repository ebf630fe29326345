//! What people do with a case, or with a premium that is not in flight. Each act is an event with actor and reason.

mod actions;
mod approve;
mod close;
mod retry;
#[cfg(test)]
mod scenarios;
mod settle;

use crate::{
    domain::{Fix, Holder::NotTold, Known, Stops, SubjectIds},
    payments::{DISCREPANCIES, Direction, DiscrepancyEvent, Transfer, TransferEvent, discrepancy_row},
    slice::{Slice, SubjectKind, SubjectWords, TodoList},
};
use engine::{
    CaseEvent, Closing, Event, Events, Facts, Family, Invalid, Refusal, Result, Tag,
    store::{Lane, Row},
};

pub static SLICE: Slice = Slice {
    events: &[Events::of::<CaseEvent>(), Events::of::<DiscrepancyEvent>()],
    subjects: &[SubjectKind {
        kind: "discrepancy",
        words: SubjectWords::named("The discrepancy"),
        row: discrepancy_row,
        closed_by_hand: &[Closing::SettledElsewhere, Closing::WrittenOff],
    }],
    lists: &[TodoList {
        list: DISCREPANCIES,
        kind: "discrepancy",
        short_title: "Discrepancies",
        title: "Discrepancies",
        one: "Discrepancy",
        clear: "All money adds up.",
        sidebar: None,
        next: "is due to be looked at",
    }],
    actions: actions::ACTIONS,
    causes: CAUSES,
    duties: &[("DiscrepancyFound", &[])],
    ..Slice::NOTHING
};

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum CaseRefusal {
    #[error("this is not waiting for a person. Its timeline says where it stands")]
    NotACase,
    #[error(
        "it is not known whether the last attempt moved money. Ask the provider or bank, and state that it was not paid first"
    )]
    OutcomeUnknown,
    #[error("there is nothing to try again here. Put it right, then close the case")]
    NothingToRetry,
    #[error("this has no account to correct")]
    NoAccountToCorrect,
    #[error("this waits for a supervisor to approve or decline it")]
    AwaitsApproval,
    #[error("this does not wait for approval")]
    NothingToApprove,
    #[error("you asked for this or chose its account, so another supervisor must approve it")]
    SecondPersonRequired,
    #[error("it is in flight. Wait for the rail's answer")]
    InFlight,
    #[error("it is already paid or closed")]
    AlreadyClosed,
    #[error("this can only be done to a premium")]
    NotAPremium,
    #[error("this cannot be closed by hand. Retry it")]
    CannotBeClosed,
    #[error("the policy is on hold. Release it first")]
    OnHold,
    #[error("choose a time in the future, at most a year ahead")]
    TimeOutOfRange,
    #[error("only {0} is owed here. A supervisor can add a credit for what was paid beyond that")]
    MoreThanOwed(engine::Money),
    #[error(
        "only a premium can be settled in part, and only once it is known that its last attempt moved no money"
    )]
    NotInPart,
}

impl Refusal for CaseRefusal {}

fn row(facts: &Facts, subject: &Tag) -> Result<Row> {
    facts.row(subject)?.ok_or_else(|| Invalid::UnknownId(subject.id()).into())
}

fn case(facts: &Facts, subject: &Tag) -> Result<Row> {
    Some(row(facts, subject)?)
        .filter(|row| row.lane == Lane::Attention)
        .ok_or_else(|| CaseRefusal::NotACase.into())
}

/// The premium or payout behind a subject, if it is one.
fn transfer(facts: &Facts, subject: &Tag) -> Result<Option<Transfer>> {
    Ok(Direction::of(subject).map(|_| Transfer::fold(&facts.stream(subject)?)).transpose()?.flatten())
}

/// While an outcome is unknown, nothing else is done about the money until a person states that it was not paid.
fn statement(transfer: &Transfer, not_paid: bool) -> Result<Option<Event>> {
    match transfer.open_attempt() {
        Some(_) if !not_paid => Err(CaseRefusal::OutcomeUnknown.into()),
        open => {
            Ok(open.map(|open| TransferEvent::StatedNotPaid { attempt: open.number }.on(&transfer.subject)))
        }
    }
}

#[rustfmt::skip]
const CAUSES: &[Known] = &[
    ("approval_write_off", "Write-off asked for", "Read the reason, then approve or decline.", Fix::Approve, NotTold, Stops::Nothing),
    ("processing_failed", "Owed could not work this row", "Look in the log for the cause, then retry.", Fix::Retry, NotTold, Stops::Nothing),
    ("unreadable", "An event of this row cannot be read", "Run a verification, and restore the store from a backup if it is damaged.", Fix::Retry, NotTold, Stops::Nothing),
];
