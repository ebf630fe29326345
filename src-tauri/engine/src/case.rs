//! What people and the processor loop can record on any row, whatever its list.

use crate::{
    BY_STAFF, BY_SUPERVISOR, BY_WORKER, CLOSED_BY_HAND, Family, Instant, Kind, Position, Result, Stream, Tag,
    WITH_ROWS, time_in_words,
};
use chrono::{DurationRound, TimeDelta};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum CaseEvent {
    /// An assignee of `None` unassigns the case.
    CaseAssigned {
        to: Option<String>,
    },
    CaseNoted {},
    /// `None` ends the snooze.
    CaseSnoozed {
        until: Option<Instant>,
    },
    WriteOffAsked {},
    WriteOffDeclined {},
    /// The processor failed on this row. After the third failure there is no `retry_at`, and the row is a case.
    RowStalled {
        code: String,
        retry_at: Option<Instant>,
    },
    /// The row's times were set while the clock was ahead, and are these from now on.
    RowRedated {
        due_at: Instant,
        next_at: Option<Instant>,
    },
    /// Some kinds of subject have their own events for retrying, resolving and writing off.
    CaseRetried {
        at: Instant,
    },
    CaseSettledElsewhere {},
    CaseWrittenOff {},
}

impl Family for CaseEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("CaseAssigned", WITH_ROWS, BY_STAFF),
        Kind::new("CaseNoted", WITH_ROWS, BY_STAFF),
        Kind::new("CaseSnoozed", WITH_ROWS, BY_STAFF),
        Kind::new("WriteOffAsked", WITH_ROWS, BY_SUPERVISOR),
        Kind::new("WriteOffDeclined", WITH_ROWS, BY_SUPERVISOR),
        Kind::new("RowStalled", WITH_ROWS, BY_WORKER),
        Kind::new("RowRedated", WITH_ROWS, BY_WORKER),
        Kind::new("CaseRetried", WITH_ROWS, BY_STAFF),
        Kind::new("CaseSettledElsewhere", CLOSED_BY_HAND, BY_STAFF),
        Kind::new("CaseWrittenOff", CLOSED_BY_HAND, BY_SUPERVISOR),
    ];

    fn sentence(&self, _: &Tag, zone: Tz) -> String {
        match self {
            Self::CaseAssigned { to: Some(to) } => format!("The case was assigned to {to}."),
            Self::CaseAssigned { to: None } => "The case was put back for anyone to take.".into(),
            Self::CaseNoted {} => "A note was added.".into(),
            Self::CaseSnoozed { until: Some(until) } => {
                format!("The case was snoozed until {}.", time_in_words(zone, *until))
            }
            Self::CaseSnoozed { until: None } => "The case was woken.".into(),
            Self::WriteOffAsked {} => "A write-off was asked for. Another supervisor must approve it.".into(),
            Self::WriteOffDeclined {} => "The write-off was declined.".into(),
            Self::RowStalled { code, retry_at: Some(at) } => {
                format!(
                    "Owed could not work this row ({code}), and tries again on {}.",
                    time_in_words(zone, *at)
                )
            }
            Self::RowStalled { code, .. } => {
                format!("Owed could not work this row ({code}), so it went to a person.")
            }
            Self::RowRedated { due_at, next_at } => format!(
                "The clock had been ahead, so Owed moved this back to {}.",
                time_in_words(zone, next_at.unwrap_or(*due_at))
            ),
            Self::CaseRetried { .. } => "The case was sent back to be tried again.".into(),
            Self::CaseSettledElsewhere {} => "The case was closed as settled elsewhere.".into(),
            Self::CaseWrittenOff {} => "The case was written off.".into(),
        }
    }
}

/// What case events add up to. Any other event on the subject means it has moved on, and clears most of it.
#[derive(Clone, Debug, Default)]
pub struct Handling {
    pub assignee: Option<String>,
    pub snoozed_until: Option<Instant>,
    pub write_off_asked: Option<Position>,
    pub stalls: usize,
    pub stalled_until: Option<Instant>,
    pub retried_at: Option<Instant>,
    redated_to: Option<Instant>,
    pub closing: Option<Closing>,
}

impl Handling {
    pub fn fold(stream: &Stream) -> Result<Self> {
        Self::since(stream, 0)
    }

    /// The handling of a row that the event at index `opening` opened. Earlier closings are ignored.
    pub fn since(stream: &Stream, opening: usize) -> Result<Self> {
        let mut handling = Self::default();
        for (index, event) in stream.events.iter().enumerate() {
            let Some(happened) = event.get::<CaseEvent>()? else {
                handling =
                    Self { closing: handling.closing.filter(|_| index > opening), ..handling.moved_on() };
                continue;
            };
            match happened {
                CaseEvent::CaseAssigned { to } => handling.assignee = to.clone(),
                CaseEvent::CaseNoted {} => {}
                CaseEvent::CaseSnoozed { until } => handling.snoozed_until = *until,
                CaseEvent::WriteOffAsked {} => handling.write_off_asked = Some(event.position),
                CaseEvent::WriteOffDeclined {} => handling.write_off_asked = None,
                CaseEvent::RowStalled { retry_at, .. } => {
                    (handling.stalls, handling.stalled_until) = (handling.stalls + 1, *retry_at);
                }
                CaseEvent::RowRedated { next_at, .. } => {
                    (handling.redated_to, handling.stalled_until) =
                        (*next_at, handling.stalled_until.and(next_at.or(handling.stalled_until)))
                }
                CaseEvent::CaseRetried { at } => {
                    handling = Self { retried_at: Some(*at), ..handling.moved_on() }
                }
                CaseEvent::CaseSettledElsewhere {} => handling.closing = Some(Closing::SettledElsewhere),
                CaseEvent::CaseWrittenOff {} => handling.closing = Some(Closing::WrittenOff),
            }
        }
        Ok(handling)
    }

    fn moved_on(self) -> Self {
        Self { assignee: self.assignee, closing: self.closing, ..Self::default() }
    }

    /// The end of the row's present wait, which is sooner if a clock that was ahead had set it.
    pub fn redated(&self, wait_ends: Instant) -> Instant {
        self.redated_to.map_or(wait_ends, |at| at.min(wait_ends))
    }

    /// Whether the row is a case or closed. A processor checks this, as its list may be out of date.
    pub fn keeps_processors_off(&self) -> bool {
        self.is_stalled() || self.write_off_asked.is_some() || self.closing.is_some()
    }

    /// The processor has given up on the row.
    pub fn is_stalled(&self) -> bool {
        self.stalls > 0 && self.stalled_until.is_none()
    }
}

/// Some hours on, rounded up to a whole hour so that rows opened close together share a bucket.
pub fn deadline(from: Instant, hours: i64) -> Instant {
    let exact = from + TimeDelta::hours(hours);
    exact.duration_round_up(TimeDelta::hours(1)).unwrap_or(exact)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Closing {
    SettledElsewhere,
    WrittenOff,
    Withdrawn,
}

/// The third failure goes to a person, and there is no fourth try.
pub const ATTEMPTS_MAX: usize = 3;
