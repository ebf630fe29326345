//! Sifts what a bank's file says for what concerns this store. It needs no store: our ids speak for themselves.
//! Whether an id is one that we really gave, and for that amount, is decided when a finding is matched.

mod entries;
mod reports;

use super::{
    ids::{Id, Mark},
    read::Item,
};
use crate::domain::{bank_file::Sum, money::Money};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Finding {
    Payment(Id, Said),
    /// A file is named by the id of its first payment.
    File(Id, SaidOfFile),
    Stray(Box<Stray>),
    /// An entry whose details are all returns of ours. Another file may show it as a bare sum, under this key.
    Explained(String),
}

/// `cents` is missing where the bank gives no amount. `fee` may or may not be part of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Said {
    Booked { cents: Option<i64>, fee: i64 },
    Returned { cents: Option<i64>, fee: i64, code: Box<str> },
    Rejected { code: Box<str> },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SaidOfFile {
    Accepted,
    /// The check of the payees' names wants a person to release the file at the bank.
    Held,
    /// `named` counts the payments that the report lists. With none, all are rejected.
    Rejected {
        code: Box<str>,
        named: i64,
    },
    /// One sum without details.
    Booked(Sum),
    /// Booked, with a detail for each payment.
    Itemised,
}

/// A return, or a use of one of our ids, that leads to no payment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stray {
    /// The same in every file that repeats it.
    pub key: String,
    pub is_return: bool,
    pub amount: Option<Money>,
    /// For the person who gets the case. It holds personal data.
    pub words: String,
}

#[derive(Debug, Default)]
pub struct Sifted {
    pub findings: Vec<Finding>,
    /// Entries and reports that are somebody else's.
    pub not_ours: i64,
    /// Entries that are pending or for information.
    pub not_booked: i64,
}

pub struct Sieve {
    mark: Mark,
    /// Every IBAN that the insurer has used in this store.
    accounts: Vec<String>,
    /// Two entries of one statement may look alike in every way, and are still two.
    seen: HashMap<String, u32>,
    /// The payments that this message has booked. A second booking of one is money moved twice.
    booked: HashSet<Id>,
    pub sifted: Sifted,
}

impl Sieve {
    pub fn new(mark: Mark, accounts: Vec<String>) -> Self {
        Self { mark, accounts, seen: HashMap::new(), booked: HashSet::new(), sifted: Sifted::default() }
    }

    pub fn take(&mut self, item: Item) {
        let found_before = self.sifted.findings.len();
        match item {
            Item::Entry(entry) => {
                if entry.number == 1 {
                    self.booked.clear();
                    self.seen.clear();
                }
                if entry.status != "BOOK" {
                    self.sifted.not_booked += 1;
                    return;
                }
                self.entry(entry);
                self.sifted.not_ours += i64::from(self.sifted.findings.len() == found_before);
            }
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

    fn stray(&mut self, identity: &[&str], is_return: bool, amount: Option<Money>, words: &[&str]) {
        let first = key(identity);
        let seen = self.occurrence(first.clone());
        let key = if seen == 1 { first } else { format!("{first}-{seen}") };
        let words = words.iter().filter(|part| !part.is_empty()).copied().collect::<Vec<_>>().join(" · ");
        self.sifted.findings.push(Finding::Stray(Box::new(Stray { key, is_return, amount, words })));
    }
}

pub fn key(identity: &[&str]) -> String {
    hex::encode(&Sha256::digest(identity.join("\n"))[..10])
}

#[cfg(test)]
mod tests;
