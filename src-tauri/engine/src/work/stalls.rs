//! A row that its processor cannot work waits, twice, and then goes to a person.

use crate::{
    ATTEMPTS_MAX, CaseEvent, Closing, Command, Context, Decision, FAULT_WAIT_FIRST, FAULT_WAIT_SECOND, Facts,
    Family, Handling, Instant, Reason, Result, Stream, Tag,
    store::{Lane, Row, State},
};
use chrono::TimeDelta;

pub struct RecordStall {
    pub subject: Tag,
    pub code: &'static str,
}

impl Command for RecordStall {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let stalls = Handling::fold(&facts.stream(&self.subject)?)
            .map_or(ATTEMPTS_MAX, |handling| handling.stalls + 1);
        let retry_at = (stalls < ATTEMPTS_MAX).then(|| fault_wait(facts, stalls));
        Decision::record([CaseEvent::RowStalled { code: self.code.into(), retry_at }.on(&self.subject)])
    }
}

impl From<Closing> for State {
    fn from(closing: Closing) -> Self {
        match closing {
            Closing::SettledElsewhere => Self::SettledElsewhere,
            Closing::WrittenOff => Self::WrittenOff,
            Closing::Withdrawn => Self::Withdrawn,
        }
    }
}

/// Applies the stalls and people's case events (assigned, snoozed, closed) to the row that a slice worked out.
pub fn with_handling(mut row: Row, stream: &Stream) -> Result<Row> {
    let handling = Handling::since(stream, row.opened_by)?;
    match handling.closing {
        _ if row.lane == Lane::Closed => return Ok(row),
        Some(closing) => return Ok(row.closed(closing.into())),
        None => {}
    }
    row.next = row.next.map(|(queue, at)| (queue, handling.redated(at)));
    if let (Some((_, next_at)), Some(until)) = (&mut row.next, handling.stalled_until) {
        (*next_at, row.queued_since) = (until.max(*next_at), None);
    }
    if handling.write_off_asked.is_some() {
        row = Row { state: State::AwaitingApproval, ..row.with_a_person(Reason::new("approval_write_off")) };
    } else if handling.is_stalled() {
        row = row.with_a_person(Reason::new("processing_failed"));
    }
    if row.lane == Lane::Attention {
        (row.assignee, row.snoozed_until) = (handling.assignee, handling.snoozed_until);
    }
    Ok(row)
}

/// The end of the wait after the first or second technical fault.
pub fn fault_wait(context: &Context, failures: usize) -> Instant {
    let setting = if failures <= 1 { FAULT_WAIT_FIRST } else { FAULT_WAIT_SECOND };
    context.now + TimeDelta::hours(context.settings.number(&setting))
}
