//! What a bank's files leave open is a case, once, however many files repeat it.

use crate::{
    automation::Facts,
    domain::{
        bank_import::BankCaseEvent,
        case::deadline,
        error::Result,
        event::{Event, Family, Stream},
        ids::Tag,
        money::Money,
        rail::RailName,
        reason::Reason,
        record::Record,
    },
    store::{Lane, List, Row, State},
};

pub(super) fn subject(key: &str) -> Tag {
    Tag::new("bankcase", key)
}

pub fn case_row(stream: &Stream) -> Result<Option<Row>> {
    let mut row: Option<Row> = None;
    for member in stream.of::<BankCaseEvent>() {
        row = match member?.1 {
            BankCaseEvent::BankCaseOpened { reason, amount, at, late_at, .. } => {
                let (late_at, rail) = (Some(*late_at), Some(RailName::Sepa));
                Some(
                    Row { amount: *amount, late_at, rail, ..Row::new(List::Discrepancies, *at) }
                        .with_a_person(reason.clone()),
                )
            }
            BankCaseEvent::BankCaseExplained {} => row.map(|row| row.closed(State::Done)),
        };
    }
    Ok(row)
}

pub(super) struct BankCase {
    pub key: String,
    pub code: &'static str,
    pub amount: Money,
    pub file: Option<Tag>,
    pub words: String,
}

impl BankCase {
    /// Nothing if it is known already, or explained.
    pub fn opening(&self, facts: &Facts) -> Result<Option<Event>> {
        let (subject, at) = (subject(&self.key), facts.now);
        let opened = || {
            let (reason, amount, file) = (Reason::new(self.code), self.amount, self.file.clone());
            let opened =
                BankCaseEvent::BankCaseOpened { reason, amount, at, late_at: deadline(at, 24), file };
            opened.on(&subject).with(Record::raw(self.words.clone()))
        };
        Ok(facts.stream(&subject)?.events.is_empty().then(opened))
    }
}

pub(super) fn is_open(facts: &Facts, case: &Tag) -> Result<bool> {
    Ok(facts.row(case)?.is_some_and(|row| row.lane == Lane::Attention))
}

/// Closes a case if it is open.
pub(super) fn closing(facts: &Facts, key: &str) -> Result<Option<Event>> {
    Ok(is_open(facts, &subject(key))?.then(|| explained(key)))
}

pub(super) fn explained(key: &str) -> Event {
    BankCaseEvent::BankCaseExplained {}.on(&subject(key))
}
