//! Policies, and the book they come from.

pub mod book;
mod changes;
mod export;
mod import;
mod list;
mod listing;
mod obstacles;
mod preview;

pub use changes::{ChangePolicy, PolicyChange, PolicyRefusal};
pub use export::{export_book, export_headers};
pub use import::{ImportReport, LatestImport, RecordImport, absent_from, latest_import};
pub use list::{
    PolicyCounts, PolicyFilter, PolicyRow, PolicyRows, count_policies, list_policies, matching_policies,
};
pub use listing::{ImportPolicy, IssuePolicy, Listed};
pub use obstacles::{Uncollectable, obstacle_on};
pub use preview::{ImportPreview, RowPreview, mandate_use};

pub use crate::sheets::{ImportOptions, ImportOutcome};
#[cfg(test)]
mod scenarios;
