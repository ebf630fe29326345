//! A transfer is one thing owed that a rail must carry: a premium coming in, or a payout going out. Both are
//! requested, answered, retried and escalated alike, and are stored under their own event names.

mod attempt;
mod events;
mod fold;
mod sentences;
mod state;

pub use attempt::{Attempt, Outcome};
pub use events::{Payout, Premium, TransferEvent, Withdrawal};
pub use state::{Amendment, Stage, Transfer};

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
