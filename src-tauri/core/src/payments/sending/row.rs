//! A transfer as a row on the list of premiums or payouts.

use crate::{
    domain::{Explained, Fix, KnownRail, SubjectIds},
    payments::transfer::{Direction, Outcome, Payout, Stage, Transfer},
};
use engine::{
    Automation, List, RailName, Result, Stream,
    store::{Queue, Row, State},
};

pub const PREMIUMS: List = List::new("premiums");
pub const PAYOUTS: List = List::new("payouts");
pub const COLLECTING: Automation = Automation::new("premiums");
pub const PAYING_OUT: Automation = Automation::new("payouts");

impl Direction {
    pub fn list(self) -> List {
        if self == Self::Collect { PREMIUMS } else { PAYOUTS }
    }

    pub fn automation(self) -> Automation {
        if self == Self::Collect { COLLECTING } else { PAYING_OUT }
    }
}

pub fn queue(direction: Direction, rail: Option<RailName>) -> Queue {
    Queue { name: if direction == Direction::Collect { "premiums" } else { "payouts" }, rail }
}

pub fn transfer_row(stream: &Stream) -> Result<Option<Row>> {
    Ok(Transfer::fold(stream)?.map(row))
}

fn row(transfer: Transfer) -> Row {
    let list = transfer.direction.list();
    let (stage, last) = (transfer.stage(), transfer.attempts.last().map(|attempt| attempt.outcome));
    // A row for the default rail stays in that queue until the rail has replied, so that its request moves no index.
    let rail =
        if last == Some(Outcome::Requested) { transfer.rail.and(transfer.route()) } else { transfer.route() };
    let by_transfer = rail.is_some_and(KnownRail::is_paid_by_transfer);
    let next = |at| (!by_transfer).then(|| (queue(transfer.direction, rail), at));
    let row = Row {
        amount: transfer.amount,
        late_at: Some(transfer.late_at),
        attempts: transfer.attempts_made() as u32,
        outcome_unknown: transfer.open_attempt().is_some(),
        rail: transfer.rail,
        period: transfer.subject.period(),
        owner: (!Payout::is_of_a_receipt(&transfer.subject)).then(|| transfer.policy.tag()),
        reason: transfer.reason.clone(),
        ..Row::new(list, transfer.due_at)
    };
    match (stage, last) {
        (Stage::Waiting(at), _) if transfer.postponed => {
            Row { state: State::Postponed, next: next(at), ..row }
        }
        (Stage::Waiting(_), _) if by_transfer => Row { reason: None, ..row },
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
        (Stage::WithAPerson, _) => {
            let reason = transfer.reason.expect("an escalation has a reason");
            let approves = reason.code.starts_with("approval_") && reason.cause().fix == Fix::Approve;
            let case = row.with_a_person(reason);
            if approves { Row { state: State::AwaitingApproval, ..case } } else { case }
        }
        (Stage::Paid, _) => Row { reason: None, ..row.closed(State::Paid) },
        (Stage::Closed(_), _) if transfer.paid_by_transfer => Row { reason: None, ..row.closed(State::Paid) },
        (Stage::Closed(closing), _) => row.closed(closing.into()),
    }
}
