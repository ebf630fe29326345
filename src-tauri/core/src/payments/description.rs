//! All that Owed knows of a rail without reaching it.

use super::{bank::BankFormat, rail::Rail, transfer::Direction};
use crate::{
    domain::{InRehearsals, Person, RailTerms},
    machine::{Machine, MachineSetting},
};
use engine::{Money, RailName, Reason, Result, Setting, Settings};
use std::sync::Arc;

type Connect = fn(&Machine, &Settings) -> Result<Option<Arc<dyn Rail>>>;

pub struct RailDescription {
    pub name: RailName,
    /// How a sentence names it.
    pub in_words: &'static str,
    /// Other words for it in a book's rail column, in lower case and with spaces between them.
    pub in_a_book: &'static str,
    pub in_rehearsals: InRehearsals,
    pub terms: RailTerms,
    /// Business days before its due date on which a run must start, so that premiums are taken on that date.
    pub lead_days: fn(&Settings) -> i64,
    /// What is missing for a payment. It can be asked on a machine that cannot reach the rail.
    pub objection: fn(Direction, &Person, Money) -> Option<Reason>,
    /// Given for a rail whose payments go to the bank in files.
    pub files: Option<&'static BankFormat>,
    /// Gives `None` where the rail is not set up. It makes no call, but may wait for the keychain.
    pub connect: Connect,
    pub settings: &'static [Setting],
    /// What it needs among those settings, in words, if it needs nothing on a machine.
    pub needs: Option<&'static str>,
    pub machine_settings: &'static [MachineSetting],
}

impl RailDescription {
    pub fn is_real(&self) -> bool {
        self.in_rehearsals != InRehearsals::Only
    }
}
