//! A transfer as a row on the list of premiums or payouts.

use crate::{
    domain::{
        rail::RailName,
        transfer::{Direction, Outcome, Stage, Transfer},
    },
    store::{List, Queue, Row, State},
};

pub fn queue(direction: Direction, rail: Option<RailName>) -> Queue {
    match direction {
        Direction::Collect => Queue { name: "premiums", rail },
        Direction::PayOut => Queue { name: "payouts", rail },
    }
}

pub fn transfer_row(transfer: Transfer) -> Row {
    let list = match transfer.direction {
        Direction::Collect => List::Premiums,
        Direction::PayOut => List::Payouts,
    };
    let (stage, last) = (transfer.stage(), transfer.attempts.last().map(|attempt| attempt.outcome));
    // A row for the default rail stays in that queue until the rail has replied, so that its request moves no index.
    let rail =
        if last == Some(Outcome::Requested) { transfer.rail.and(transfer.route()) } else { transfer.route() };
    let next = |at| Some((queue(transfer.direction, rail), at));
    let row = Row {
        amount: transfer.amount,
        late_at: Some(transfer.late_at),
        attempts: transfer.attempts_made() as u32,
        outcome_unknown: transfer.open_attempt().is_some(),
        rail: transfer.rail,
        period: transfer.subject.period(),
        policy: Some(transfer.policy.clone()),
        reason: transfer.reason.clone(),
        ..Row::new(list, transfer.due_at)
    };
    match (stage, last) {
        (Stage::Waiting(at), _) if transfer.postponed => {
            Row { state: State::Postponed, next: next(at), ..row }
        }
        (Stage::Waiting(at), _) if row.reason.is_some() => {
            Row { state: State::Retrying, next: next(at), ..row }
        }
        (Stage::Waiting(at), _) => Row { next: next(at), ..row },
        (Stage::InFlight(at), Some(Outcome::Requested)) => {
            let queued_since = row.reason.is_none().then_some(transfer.waits_until);
            Row { state: State::Sending, next: next(at), queued_since, ..row }
        }
        (Stage::InFlight(at), Some(Outcome::Pending)) => Row { state: State::Pending, next: next(at), ..row },
        (Stage::InFlight(at), _) => Row { state: State::Unanswered, next: next(at), ..row },
        (Stage::Held, _) if transfer.is_blocked() => Row { state: State::Waiting, ..row },
        (Stage::Held, _) => Row { state: State::Held, ..row },
        (Stage::WithAPerson, _) => row.with_a_person(transfer.reason.expect("an escalation has a reason")),
        (Stage::Paid, _) => Row { reason: None, ..row.closed(State::Paid) },
        (Stage::Closed(closing), _) => row.closed(closing.into()),
    }
}
