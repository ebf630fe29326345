//! What a bank's file says that concerns this store, whatever its format.

use super::{
    bank_entry::{BankEntry, Movement, ReturnEntry, Sighting},
    bank_file::Sum,
    book::Statement,
    ids::Id,
    lines::Line,
};
use crate::payments::transfer::Direction;
use engine::{Money, Tag};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Finding {
    Payment(Id, Said),
    /// A file is named by the id of its first payment.
    File(Id, SaidOfFile),
    Unnamed(Box<Unnamed>),
    Stray(Box<Stray>),
    /// An entry whose details are all returns that are dealt with one by one. Another file may show it as a bare sum, under this key.
    Explained(String),
}

/// `cents` is missing where the bank gives no amount. `fee` may or may not be part of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Said {
    Booked {
        cents: Option<i64>,
        fee: i64,
        #[serde(default)]
        seen: Sighting,
    },
    Returned {
        cents: Option<i64>,
        fee: i64,
        code: Box<str>,
        #[serde(default)]
        seen: Sighting,
    },
    ReturnTakenBack {
        cents: Option<i64>,
        seen: Sighting,
    },
    Rejected {
        code: Box<str>,
    },
    /// Verification of Payee found no match. With a close match, `name` is the one on record.
    PayeeUnconfirmed {
        status: Box<str>,
        name: Box<str>,
    },
}

impl Said {
    /// What an entry would say of a payment in this direction. `None` if it cannot be about one.
    pub fn of(entry: &ReturnEntry, direction: Direction) -> Option<Self> {
        let (cents, seen) = (Some(entry.cents), entry.seen.clone());
        match entry.credit == (direction == Direction::Collect) {
            true => entry.reversal.then_some(Self::ReturnTakenBack { cents, seen }),
            false => Some(Self::Returned { cents, fee: entry.fee, code: entry.code.as_str().into(), seen }),
        }
    }

    /// `None` for a status report, which moves no money.
    pub fn entry(&self, statement: &Tag) -> Option<BankEntry> {
        let (movement, seen) = match self {
            Self::Booked { seen, .. } => (Movement::Booked, seen),
            Self::Returned { seen, .. } => (Movement::Returned, seen),
            Self::ReturnTakenBack { seen, .. } => (Movement::ReturnTakenBack, seen),
            Self::Rejected { .. } | Self::PayeeUnconfirmed { .. } => return None,
        };
        Some(BankEntry { movement, seen: seen.clone(), statement: statement.clone() })
    }
}

/// What may be a return of ours, with a mandate or an account but without an end-to-end id. It holds personal data.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unnamed {
    /// The same for all that are alike in day, amount, mandate and account.
    pub key: String,
    pub entry: ReturnEntry,
    /// The bank marks it as a return. Otherwise it may be a reversal or a debit that is none of our business.
    pub is_return: bool,
    /// Either may be empty.
    pub mandate: String,
    pub iban: String,
    /// The file of ours that it points to.
    pub file: Option<Id>,
    pub words: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SaidOfFile {
    Accepted,
    /// After Verification of Payee, the bank waits for a person to release the file.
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

/// A return, or an entry with one of our ids, that matches no payment.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stray {
    /// The same in every file that repeats it.
    pub key: String,
    pub is_return: bool,
    pub amount: Option<Money>,
    /// For a return: its details, so that a person can assign it to a payment.
    #[serde(default)]
    pub entry: Option<ReturnEntry>,
    /// For the person who gets the case. It holds personal data.
    pub words: String,
}

#[derive(Debug, Default)]
pub struct Sifted {
    pub findings: Vec<Finding>,
    /// All that was booked on the insurer's accounts.
    pub lines: Vec<Line>,
    pub statements: Vec<Statement>,
    /// Reports and entries that are neither a payment of ours nor money coming in.
    pub not_ours: i64,
    /// Entries that are pending or for information.
    pub not_booked: i64,
    /// Each type of message in the file, once.
    pub message_types: Vec<String>,
    /// Members of a zip that are no bank files.
    pub files_skipped: i64,
}

impl Stray {
    pub fn new(amount: Option<Money>, words: &[&str]) -> Self {
        Self { key: String::new(), is_return: false, amount, entry: None, words: joined(words) }
    }
}

pub fn joined(words: &[&str]) -> String {
    words.iter().filter(|part| !part.is_empty()).copied().collect::<Vec<_>>().join(" · ")
}

pub fn key(identity: &[&str]) -> String {
    hex::encode(&Sha256::digest(identity.join("\n"))[..10])
}
