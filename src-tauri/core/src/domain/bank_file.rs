//! A file of debits or payouts on its way to the bank.

use super::{
    calendar::{Date, Instant, day_in_words},
    event::{BY_WORKER, Family, Kind},
    ids::{Position, Tag},
    money::Money,
};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};

pub const KIND: &str = "bankfile";

pub fn subject(file_id: &str) -> Tag {
    Tag::new(KIND, file_id)
}

/// Positions as runs from first to last. The requests of one file mostly stand side by side.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Positions(Vec<(Position, Position)>);

impl Positions {
    pub fn iter(&self) -> impl Iterator<Item = Position> {
        self.0.iter().flat_map(|&(first, last)| first..=last)
    }

    pub fn count(&self) -> i64 {
        self.0.iter().map(|(first, last)| last - first + 1).sum()
    }
}

impl FromIterator<Position> for Positions {
    fn from_iter<I: IntoIterator<Item = Position>>(positions: I) -> Self {
        let mut runs: Vec<(Position, Position)> = Vec::new();
        for position in positions {
            match runs.last_mut() {
                Some((_, last)) if *last + 1 == position => *last = position,
                _ => runs.push((position, position)),
            }
        }
        Self(runs)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Contents {
    pub payouts: bool,
    pub total: Money,
    pub settles_on: Date,
    /// The bank's cut-off for that day.
    pub hand_in_by: Instant,
    /// The request event of each attempt in the file.
    pub requests: Positions,
}

impl Contents {
    /// `3 debits of 255.00 EUR for 4 Jan 2027`
    pub fn in_words(&self) -> String {
        let (count, kind) = (self.requests.count(), if self.payouts { "payout" } else { "debit" });
        let plural = if count == 1 { "" } else { "s" };
        format!("{count} {kind}{plural} of {} for {}", self.total, day_in_words(self.settles_on))
    }
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum BankFileEvent {
    /// Its record holds the file's bytes.
    BankFileWritten { contents: Contents },
}

impl Family for BankFileEvent {
    const KINDS: &'static [Kind] = &[Kind::new("BankFileWritten", BY_WORKER)];

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::BankFileWritten { contents } => {
                format!("A bank file was written with {}.", contents.in_words())
            }
        }
    }
}
