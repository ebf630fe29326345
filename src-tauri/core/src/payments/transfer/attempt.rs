//! One try at moving a transfer's money, and what came of it.

use engine::{Instant, Position, RailName, RecordId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Requested,
    Unanswered,
    Pending,
    /// Counted as a failure because no answer came. Money may still have moved.
    Unknown,
    /// Was open when another attempt under the same key was answered, on a rail that pays once per key.
    Superseded,
    GivenBack,
    Failed,
    /// A person stated that it was not paid. A later report from the rail overrides that.
    NotPaid,
    Paid {
        cents: i64,
        at: Instant,
        assumed: bool,
    },
    Returned,
}

impl Outcome {
    /// Whether nobody can say yet if money moved.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Requested | Self::Unanswered | Self::Pending | Self::Unknown)
    }

    /// Whether its answer is still expected.
    pub fn is_in_flight(self) -> bool {
        self.is_open() && self != Self::Unknown
    }

    pub fn is_paid(self) -> bool {
        matches!(self, Self::Paid { .. })
    }
}

#[derive(Clone, Debug)]
pub struct Attempt {
    pub number: u32,
    /// What it asked for. A credit may have reduced the premium since.
    pub cents: i64,
    /// It was lost in a restore, and no payment has shown yet what it really asked for.
    pub(super) cents_are_guessed: bool,
    pub request: Position,
    pub rail: RailName,
    pub account: RecordId,
    pub at: Instant,
    pub reference: Option<String>,
    /// See [`Transfer::reference_to_reuse`].
    pub earlier_reference: Option<String>,
    pub outcome: Outcome,
}

impl Attempt {
    /// Tries at one payment, which succeeds at most once, have references that begin with the same word.
    pub fn is_one_with(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| it.reference.as_ref().and_then(|it| it.split(' ').next()));
        own.is_some() && own == others
    }
}
