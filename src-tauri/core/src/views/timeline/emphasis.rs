//! What a timeline leads with, and what it folds away.

use crate::payments::{Direction, Transfer, TransferEvent, TransferFacts};
use engine::{Event, Facts, Money, Result, Tag};
use serde::Serialize;

/// As the insurer's account sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    In,
    Out,
    /// It was written off, withdrawn or settled elsewhere, so Owed moved nothing.
    Closed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type)]
pub struct EntryMoney {
    pub way: Way,
    pub amount: Money,
}

pub(super) fn movement(facts: &Facts, event: &Event) -> Result<Option<EntryMoney>> {
    let Ok(Some(happened)) = event.get::<TransferEvent>() else { return Ok(None) };
    let (forth, back) = match Direction::of(&event.subject) {
        Some(Direction::Collect) => (Way::In, Way::Out),
        _ => (Way::Out, Way::In),
    };
    let (way, cents) = match happened {
        TransferEvent::Paid { amount_cents, .. } => (forth, Some(*amount_cents)),
        TransferEvent::Returned { attempt, .. } => {
            let transfer = facts.transfer(&event.subject).ok();
            (back, transfer.and_then(|transfer| Some(transfer.attempt(*attempt)?.cents)))
        }
        TransferEvent::WrittenOff { .. }
        | TransferEvent::Withdrawn { .. }
        | TransferEvent::SettledElsewhere { .. } => (Way::Closed, None),
        _ => return Ok(None),
    };
    // A timeline must open even when its events do not add up.
    let owed = Transfer::fold(&facts.stream(&event.subject)?).ok().flatten().map(|transfer| transfer.amount);
    Ok(owed.map(|owed| EntryMoney { way, amount: Money::new(cents.unwrap_or(owed.cents), owed.currency) }))
}

/// Only what is named here folds, so that an event of a new kind is never hidden. A row's own story shows its mails.
pub(super) fn folds(event: &Event, story_of: &Tag) -> bool {
    use TransferEvent::*;
    let attempt = matches!(
        event.get::<TransferEvent>(),
        Ok(Some(
            Requested { .. }
                | Prepared { .. }
                | Traced { .. }
                | Unanswered { .. }
                | Submitted { .. }
                | GivenBack { .. }
                | AttemptFailed { .. }
                | Rejected { .. }
        ))
    );
    attempt || (event.subject != *story_of && crate::slices::SLICES.iter().any(|slice| (slice.folds)(event)))
}
