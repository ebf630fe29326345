//! What the handling of bank files needs from a format. The rail that sends files supplies it.

pub mod bank_entry;
pub mod bank_file;
pub mod book;
pub mod findings;
pub mod ids;
pub mod lines;

use super::{rail::Moment, transfer::Direction};
use crate::{
    domain::{Retry, Verdict},
    machine::MachineSetting,
    registry,
};
use book::Statement;
use engine::{Date, Instant, Money, RailName, Reason, Result, Setting, Shape::Switch};
use findings::Sifted;
use ids::Mark;
use lines::Remittance;
use std::path::Path;

/// The reason code for a payment or file that the bank says it already has.
pub const DUPLICATE: &str = "duplicate";

pub const REHEARSAL_BANK: Setting =
    Setting::new("rehearsal.bank", "off", Switch, "In a rehearsal store, a pretend bank answers the outbox");

type Answers = (Vec<Reply>, Vec<Booking>);

pub struct BankFormat {
    pub rail: RailName,
    /// Reads a bank's file to its end, for what concerns the store with this mark and these accounts. It blocks.
    pub sift: fn(&Path, Mark, Vec<String>) -> Result<Sifted>,
    /// The name of the format of a file that `sift` does not read, if it is a common one.
    pub other_format: fn(&Path) -> Option<&'static str>,
    /// A bank's reason code in our words. An empty code means that the bank gave none.
    pub meaning: fn(&str, Direction) -> (Reason, Retry),
    /// A file of ours without the payments that have these references.
    pub without_payments: fn(&str, &[String]) -> String,
    /// What a pretend bank answers to a file, or `None` if that is not one of ours.
    pub rehearsal_replies: fn(&[u8], &Moment) -> Option<Answers>,
    pub rehearsal_transfer: fn(&Remittance, Money, Date) -> Booking,
    /// The pretend bank's statement of these bookings, due at this time.
    pub rehearsal_statement: fn(&Statement, &[Booking], Instant) -> Reply,
    /// The settings that every file spells out. A file is out of date once one of them changes.
    pub in_every_file: &'static [Setting],
    pub use_outbox: Setting,
    pub outbox: MachineSetting,
    pub inbox: MachineSetting,
}

/// A file from the pretend bank, and when it is due.
#[derive(Debug)]
pub struct Reply {
    pub at: Instant,
    pub name: String,
    pub text: String,
}

/// An entry that the pretend bank will put on the statement of its day.
#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub struct Booking {
    pub on: Date,
    /// Below zero for a debit.
    pub cents: i64,
    pub entry: String,
}

pub fn format() -> &'static BankFormat {
    registry::rails().iter().find_map(|rail| rail.files).expect("one rail goes by file")
}

impl BankFormat {
    pub fn reason(&self, code: &str, direction: Direction) -> Reason {
        (self.meaning)(code, direction).0
    }

    pub fn is_duplicate(&self, code: &str) -> bool {
        self.reason(code, Direction::Collect).code == DUPLICATE
    }

    /// A reject as a duplicate suggests that the first copy is live, so it is no failure.
    pub fn rejected(&self, code: &str, direction: Direction) -> Verdict {
        match (self.meaning)(code, direction) {
            (reason, _) if reason.code == DUPLICATE => Verdict::Doubtful(reason),
            (reason, retry) => Verdict::Failed(reason, retry),
        }
    }

    pub fn returned(&self, code: &str, direction: Direction, fee: Option<Money>) -> Verdict {
        let (reason, retry) = (self.meaning)(code, direction);
        Verdict::Returned(reason, if direction == Direction::Collect { retry } else { Retry::Never }, fee)
    }
}
