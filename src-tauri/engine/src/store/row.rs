//! The one row shape that all lists share. A subject has at most one row, a pure function of its own events.

use crate::{Application, Currency, Instant, List, Money, Period, RailName, Reason, Stream, Tag};
use serde::{Deserialize, Serialize};
use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Lane {
    Open,
    /// A case. No processor reads it.
    Attention,
    /// Off the list. Only its count and amount are kept, for reports.
    Closed,
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    specta::Type,
    strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum State {
    Open,
    /// Requested a moment ago. Totals count it as open, so that a request changes no index and no total.
    Sending,
    /// Sent, and the rail did not reply.
    Unanswered,
    /// Taken by the rail, with its answer still to come.
    Pending,
    Retrying,
    Postponed,
    Held,
    /// Waiting for something else to happen first.
    Waiting,
    Billing,
    JoinedLate,
    NeedsAttention,
    AwaitingApproval,
    Paid,
    Done,
    SettledElsewhere,
    Withdrawn,
    WrittenOff,
}

/// Which processor works a row. Rows for a rail are worked only on machines that have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Queue {
    pub name: &'static str,
    pub rail: Option<RailName>,
}

impl Queue {
    pub const fn named(name: &'static str) -> Self {
        Self { name, rail: None }
    }
}

impl std::fmt::Display for Queue {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)?;
        self.rail.iter().try_for_each(|rail| write!(f, "/{rail}"))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub list: List,
    pub lane: Lane,
    pub state: State,
    pub amount: Money,
    pub due_at: Instant,
    /// Fixed when the row opens. Rows that share it are counted together, so keep it coarse: a run's time, an hour.
    pub late_at: Option<Instant>,
    /// Which processor looks at it next, and from when.
    pub next: Option<(Queue, Instant)>,
    /// The earlier due time under which the row stays stored in its queue, so that a request need not write it. Until
    /// the answer is in, the processor may pick the row up and find nothing to do.
    pub queued_since: Option<Instant>,
    pub attempts: u32,
    pub reason: Option<Reason>,
    pub outcome_unknown: bool,
    pub rail: Option<RailName>,
    /// The subject that it is work for, such as a customer.
    pub owner: Option<Tag>,
    pub period: Option<Period>,
    pub assignee: Option<String>,
    pub snoozed_until: Option<Instant>,
    /// Which of its subject's events opened it, where one subject has one row after another.
    pub opened_by: usize,
}

impl Row {
    /// An open row with nothing else said about it.
    pub fn new(list: List, due_at: Instant) -> Self {
        Self {
            list,
            lane: Lane::Open,
            state: State::Open,
            amount: Money::NONE,
            due_at,
            late_at: None,
            next: None,
            queued_since: None,
            attempts: 0,
            reason: None,
            outcome_unknown: false,
            rail: None,
            owner: None,
            opened_by: 0,
            period: None,
            assignee: None,
            snoozed_until: None,
        }
    }

    pub fn closed(self, state: State) -> Self {
        Self { lane: Lane::Closed, state, next: None, ..self }
    }

    pub fn with_a_person(self, reason: Reason) -> Self {
        Self { lane: Lane::Attention, state: State::NeedsAttention, next: None, reason: Some(reason), ..self }
    }

    pub(super) fn place_in_queue(&self) -> Option<(Queue, i64)> {
        self.next.map(|(queue, at)| (queue, self.queued_since.unwrap_or(at).timestamp()))
    }

    pub fn bucket(&self) -> Bucket {
        let listed = self.lane != Lane::Closed;
        Bucket {
            list: self.list,
            lane: self.lane,
            state: if self.state == State::Sending { State::Open } else { self.state },
            currency: self.amount.currency,
            period: self.period,
            rail: self.rail,
            late_at: self.late_at.filter(|_| listed),
            reason: self.reason.as_ref().filter(|_| listed).map(|reason| reason.code.clone()),
            assignee: self.assignee.clone().filter(|_| listed),
            snoozed_until: self.snoozed_until.filter(|_| listed),
        }
    }
}

/// All that rows can be filtered by. Rows that agree in it are counted together and lie together in one index, so
/// any filter is a choice of buckets, and neither a count nor a page has to look at other rows.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Bucket {
    pub list: List,
    pub lane: Lane,
    pub state: State,
    pub currency: Currency,
    pub period: Option<Period>,
    pub rail: Option<RailName>,
    pub late_at: Option<Instant>,
    pub reason: Option<String>,
    pub assignee: Option<String>,
    pub snoozed_until: Option<Instant>,
}

impl Bucket {
    pub fn is_late(&self, now: Instant) -> bool {
        self.late_at.is_some_and(|late_at| late_at <= now)
    }
}

/// The row that a subject's events give it.
pub fn row_of(application: &Application, stream: &Stream) -> Option<Row> {
    project(application, stream).unwrap_or_else(|case| Some(*case))
}

/// The row of a stream. If the stream cannot be read, the error is a case built from its readable part.
pub(super) fn project(
    application: &Application,
    stream: &Stream,
) -> std::result::Result<Option<Row>, Box<Row>> {
    let attempt = |stream: &Stream| catch_unwind(AssertUnwindSafe(|| (application.row)(stream))).ok()?.ok();
    if stream.events.is_empty() {
        return Ok(None);
    }
    attempt(stream).ok_or_else(|| {
        let start = |length: usize| Stream::new(&stream.tag, stream.events[..length].iter().copied());
        let readable = (1..stream.events.len()).rev().find_map(|length| attempt(&start(length))).flatten();
        let blank = || (application.unreadable_row)(&stream.tag);
        readable.unwrap_or_else(blank).with_a_person(Reason::new("unreadable")).into()
    })
}
