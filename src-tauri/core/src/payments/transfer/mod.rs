//! A transfer is one thing owed that a rail must carry: a premium coming in, or a payout going out. Both are
//! requested, answered, retried and escalated alike, and are stored under their own event names.

mod events;
mod sentences;
mod state;

pub use events::{Payout, Premium, TransferEvent, Withdrawal};
pub use state::{Amendment, Attempt, Outcome, Stage, Transfer};

use engine::Tag;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Collect,
    PayOut,
}

impl Direction {
    pub fn of(subject: &Tag) -> Option<Self> {
        match subject.kind() {
            "collection" => Some(Self::Collect),
            "payout" => Some(Self::PayOut),
            _ => None,
        }
    }
}
