//! Filters a bank's file for what concerns this store. It needs no store, since our ids carry the store's mark. Whether
//! we really issued an id, and for that amount, is checked when the finding is matched.

mod entries;
mod lines;
mod reports;

use super::read::{Item, Overview, read_path};
use crate::payments::bank::{
    findings::{Finding, Sifted, Stray, key},
    ids::Mark,
};
use engine::Result;
use std::{collections::HashMap, path::Path};

pub fn sift(path: &Path, mark: Mark, accounts: Vec<String>) -> Result<Sifted> {
    let mut sieve = Sieve::new(mark, accounts);
    let Overview { message_types, members_skipped } = read_path(path, &mut |_, item| sieve.take(item))?;
    Ok(Sifted { message_types, files_skipped: members_skipped as i64, ..sieve.sifted })
}

pub struct Sieve {
    mark: Mark,
    /// Every IBAN that the insurer has used in this store.
    accounts: Vec<String>,
    /// Two entries of one statement may look alike in every way, and are still two.
    seen: HashMap<String, u32>,
    /// How many sections have ended, and where the lines of the present one begin.
    sections: usize,
    section_start: usize,
    pub sifted: Sifted,
}

impl Sieve {
    pub fn new(mark: Mark, accounts: Vec<String>) -> Self {
        Self {
            mark,
            accounts,
            seen: HashMap::new(),
            sections: 0,
            section_start: 0,
            sifted: Sifted::default(),
        }
    }

    pub fn take(&mut self, item: Item) {
        let found_before = self.sifted.findings.len();
        match item {
            Item::Entry(entry) => {
                if entry.number == 1 {
                    self.seen.clear();
                }
                if entry.status != "BOOK" {
                    self.sifted.not_booked += 1;
                    return;
                }
                let claims = self.entry(entry);
                let is_a_receipt = self.lines(entry, &claims);
                self.sifted.not_ours +=
                    i64::from(self.sifted.findings.len() == found_before && !is_a_receipt);
            }
            Item::Section(section) => self.section(section),
            Item::Report(report) => {
                self.seen.clear();
                self.sifted.not_ours += i64::from(!self.report(report));
            }
        }
    }

    /// Counts from 1 within one message.
    fn occurrence(&mut self, identity: String) -> u32 {
        *self.seen.entry(identity).and_modify(|seen| *seen += 1).or_insert(1)
    }

    /// The key of an entry, or of the next that looks just like it.
    fn numbered(&mut self, identity: &[&str]) -> String {
        match (key(identity), self.occurrence(key(identity))) {
            (first, 1) => first,
            (first, seen) => format!("{first}-{seen}"),
        }
    }

    fn stray(&mut self, identity: &[&str], stray: Stray) {
        let key = self.numbered(identity);
        self.sifted.findings.push(Finding::Stray(Box::new(Stray { key, ..stray })));
    }
}

#[cfg(test)]
mod tests;
