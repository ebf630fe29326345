//! The row on which an admin decides about a policy's cover that no premium's own row can hold.

use super::{ARRIVALS, RunRefusal, arrivals::HOURS_TO_DECIDE};
use crate::{
    domain::{PolicyId, Record},
    slice::Act,
    slices::account::{Account, DifferenceEvent},
};
use engine::{
    Decision, Facts, Money, Reason, Result, Stream, Tag, deadline,
    store::{Lane, Row, State},
};

pub(super) fn differences_row(stream: &Stream) -> Result<Option<Row>> {
    let mut row: Option<Row> = None;
    for member in stream.of::<DifferenceEvent>() {
        row = match *member?.1 {
            DifferenceEvent::DifferencesListed { ref differences, currency, at } => {
                let since = row.filter(|row| row.lane != Lane::Closed).map_or(at, |row| row.due_at);
                Some(Row {
                    state: State::JoinedLate,
                    amount: Money::new(differences.iter().map(|it| it.cents).sum(), currency),
                    late_at: Some(deadline(since, HOURS_TO_DECIDE)),
                    owner: Some(Tag::new("policy", stream.tag.name())),
                    reason: Some(Reason::new("cover_differs")),
                    ..Row::new(ARRIVALS, since)
                })
            }
            DifferenceEvent::DifferencesCleared {} => row.map(|row| row.closed(State::Done)),
        };
    }
    Ok(row)
}

/// What is billed goes on the policy's next collection, and a credit is set off.
pub(super) fn decide(facts: &Facts, act: &Act, bill: bool) -> Result<Decision> {
    let policy: PolicyId = act.subject.name().parse()?;
    let mut events = Account::decide_differences(facts, &policy, bill)?.ok_or(RunRefusal::NotAnArrival)?;
    if let Some(waived) = events.iter().position(|event| event.name == "CoverWaived") {
        events[waived] = events[waived].clone().with(Record::note(act.reason)?);
    }
    Decision::record(events)
}
