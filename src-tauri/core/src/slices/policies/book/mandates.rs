//! A mandate has one account, however many rows use it.

use super::COLUMNS;
use super::{columns::MANDATE_ID, entry::Entry};
use crate::sheets::RowFault;
use engine::Date;
use std::hash::{DefaultHasher, Hash, Hasher};

/// A row's mandate and account. A million are held at once, so each is kept as a hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MandateUse {
    mandate: u64,
    iban: u64,
    line: u32,
    /// The row brings this pair in. One that leaves its policy as it is cannot be at fault.
    is_new: bool,
}

impl MandateUse {
    /// Banks take "m1" and "M1" for one mandate.
    pub fn new(mandate: &str, iban: &str, line: u32, is_new: bool) -> Self {
        Self { mandate: hash(&mandate.to_uppercase()), iban: hash(iban), line, is_new }
    }

    /// As the rows of a file state them.
    pub fn stated(entries: &[Entry], today: Date) -> Vec<Self> {
        let stated = |entry: &Entry| {
            entry.mandate_in_use(today).map(|(mandate, iban)| Self::new(mandate, iban, entry.line, true))
        };
        entries.iter().filter_map(stated).collect()
    }
}

fn hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}

/// Nothing says which of two accounts is the right one, so every row that brings one in is at fault. In order of line.
pub fn mandates_with_two_accounts(mut uses: Vec<MandateUse>) -> Vec<RowFault> {
    uses.sort_unstable();
    let mut faults = Vec::new();
    for sharing in uses.chunk_by(|one, other| one.mandate == other.mandate) {
        let ends = [sharing[0], sharing[sharing.len() - 1]];
        for row in sharing.iter().filter(|row| row.is_new) {
            if let Some(other) = ends.iter().find(|other| other.iban != row.iban) {
                let line = other.line;
                let cause =
                    format!("the mandate has another IBAN on line {line}, and a mandate has one account");
                faults.push(RowFault::new(row.line, COLUMNS[MANDATE_ID].name, cause));
            }
        }
    }
    faults.sort_unstable_by_key(|fault| fault.line);
    faults
}
