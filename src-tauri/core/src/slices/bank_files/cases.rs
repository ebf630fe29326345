//! What a bank's files leave open is a case, once, however many files repeat it.

use super::{
    bank_case::{self, BankCaseEvent, Concerning},
    import::IMPORTS,
};
use crate::{
    domain::Record,
    payments::{DISCREPANCIES, bank},
    slices::inbox::INBOX,
};
use engine::{
    Event, Facts, Family, Money, Reason, Result, Stream, Tag, deadline,
    store::{Lane, Row, State},
};

pub(super) fn subject(key: &str) -> Tag {
    Tag::new(bank_case::KIND, key)
}

pub fn case_row(stream: &Stream) -> Result<Option<Row>> {
    let mut row: Option<Row> = None;
    for member in stream.of::<BankCaseEvent>() {
        row = match member?.1 {
            BankCaseEvent::BankCaseOpened { reason, amount, at, late_at, .. } => {
                let (late_at, rail) = (Some(*late_at), Some(bank::format().rail));
                Some(
                    Row { amount: *amount, late_at, rail, ..Row::new(DISCREPANCIES, *at) }
                        .with_a_person(reason.clone()),
                )
            }
            BankCaseEvent::BankReturnReported { .. } => row,
            &BankCaseEvent::BankReturnPicked { at, .. } => row.map(|Row { amount, rail, .. }| Row {
                amount,
                rail,
                late_at: Some(deadline(at, 1)),
                next: Some((IMPORTS, at)),
                ..Row::new(INBOX, at)
            }),
            BankCaseEvent::BankCaseExplained {} | BankCaseEvent::BankReturnMatched { .. } => {
                row.map(|row| row.closed(State::Done))
            }
        };
    }
    Ok(row)
}

pub(super) struct BankCase {
    pub key: String,
    pub code: &'static str,
    pub amount: Money,
    pub concerning: Concerning,
    pub words: String,
}

impl BankCase {
    /// Nothing if it is known already, or explained.
    pub fn opening(&self, facts: &Facts) -> Result<Option<Event>> {
        let (subject, at) = (subject(&self.key), facts.now);
        let opened = || {
            let (reason, amount, concerning) = (Reason::new(self.code), self.amount, self.concerning.clone());
            let opened =
                BankCaseEvent::BankCaseOpened { reason, amount, at, late_at: deadline(at, 24), concerning };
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
