//! On which day, and in which of its files, the bank showed a payment or its return.

use crate::payments::{
    Attempt, TransferEvent,
    bank::{
        bank_entry::{self, BankEntryEvent, Movement},
        bank_file::{self, BankFileEvent, Positions},
    },
};
use engine::{Date, Facts, Position, Result, Tag};

#[derive(Clone)]
pub(super) struct Shown {
    pub booked_on: Option<Date>,
    pub statement: Option<Tag>,
}

/// The sums as which the bank booked whole files, each with the file's requests and its own position. They are read
/// once for many payments.
#[derive(Default)]
pub struct FileSums(Vec<(Positions, Position, Shown)>);

impl FileSums {
    /// Those of the files that hold any of these transfers, and perhaps of others from the same time.
    pub fn of(facts: &Facts, subjects: &[Tag]) -> Result<Self> {
        let (mut first, mut last) = (Position::MAX, 0);
        for stream in facts.streams(subjects.iter().cloned())? {
            for (event, happened) in stream.of().flatten() {
                if let TransferEvent::Requested { .. } = happened {
                    (first, last) = (first.min(event.position), last.max(event.position));
                }
            }
        }
        let mut files = bank_file::written(facts, |file| file.requests.first() <= last)?;
        files.retain(|written| written.position > first);
        let mut sums = Vec::new();
        for file in facts.streams(files.iter().map(|written| written.subject.clone()))? {
            let mut requests = &Positions::default();
            for member in file.of() {
                match member? {
                    (_, BankFileEvent::BankFileWritten { contents }) => requests = &contents.requests,
                    (event, BankFileEvent::BankFileSumReported { sum, statement }) => {
                        let shown = Shown { booked_on: sum.booked_on, statement: statement.clone() };
                        sums.push((requests.clone(), event.position, shown));
                    }
                    _ => {}
                }
            }
        }
        Ok(Self(sums))
    }

    /// As far as that was known before a position.
    pub(super) fn shown(
        &self,
        facts: &Facts,
        attempt: &Attempt,
        is_a_return: bool,
        before: Position,
    ) -> Result<Option<Shown>> {
        let mut own = None;
        for member in facts.stream(&bank_entry::subject(attempt.request))?.of() {
            let (event, BankEntryEvent::BankEntryRecorded { entry, .. }) = member?;
            if event.position < before && (entry.movement == Movement::Returned) == is_a_return {
                own =
                    Some(Shown { booked_on: entry.seen.booked_on, statement: Some(entry.statement.clone()) });
            }
        }
        let mut sums = self.0.iter().filter(|(_, position, _)| !is_a_return && *position < before);
        Ok(own.or_else(|| Some(sums.find(|(requests, ..)| requests.contains(attempt.request))?.2.clone())))
    }
}
