//! Policies, and the book they come from.

mod account_demo;
pub mod book;
mod changes;
pub mod demo;
mod export;
mod import;
mod importing;
mod index;
mod list;
mod listing;
mod obstacles;
mod older_export;
mod overruled;
mod preview;
#[cfg(test)]
mod scenarios;

pub use changes::{ChangePolicy, PolicyChange};
pub use export::corrections;
pub use import::{Disagreement, ImportReport, LatestImport, policy_pages};
pub use importing::BOOK;
pub use index::{PolicyIndex, PolicyOrder, PolicyPages, PolicySort, ended_between};
pub use list::{PolicyCounts, PolicyFilter, PolicyRows};
pub use listing::IssuePolicy;
#[cfg(test)]
pub(crate) use listing::terms_events;
pub use obstacles::Uncollectable;
pub use preview::ImportPreview;

pub use crate::sheets::{ImportOptions, ImportOutcome};
use crate::{
    domain::PolicyEvent,
    slice::{ImportEvent, Slice},
};
use engine::Events;

pub static SLICE: Slice = Slice {
    events: &[Events::of::<PolicyEvent>(), Events::of::<ImportEvent>()],
    demo: account_demo::CHAPTERS,
    ..Slice::NOTHING
};
