//! What a person may do to a claim until it has left.

use super::amend::{correct, withdraw};
use crate::slice::{ActionKind, Ask, Bulk, Operation::WorkCases};

const NOT_MEANT: &[&str] = &["NotAClaim", "ClaimClosed"];

pub const ACTIONS: &[ActionKind] = &[
    ActionKind {
        explains: "An empty field stays as it is. On a team, a corrected claim waits for a second person.",
        asks: &[Ask::OptionalAmount, Ask::Account],
        button: Some(1),
        not_meant: NOT_MEANT,
        ..ActionKind::new("correct-claim", "Correct the claim", WorkCases, Bulk::Never, correct)
    },
    ActionKind {
        explains: "It is never paid, and its id cannot be used again. This cannot be undone.",
        danger: true,
        not_meant: NOT_MEANT,
        ..ActionKind::new("withdraw-claim", "Withdraw the claim", WorkCases, Bulk::Never, withdraw)
    },
];
