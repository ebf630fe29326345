//! Policies, and the book they come from.

pub mod book;
mod changes;
mod export;
mod import;
mod listing;

pub use changes::{ChangePolicy, PolicyChange, PolicyRefusal};
pub use export::{export_book, export_headers};
pub use import::{ImportReport, LatestImport, RecordImport, absent_from, latest_import};
pub use listing::{ImportPolicy, IssuePolicy, Listed};

pub use crate::sheets::{ImportOptions, ImportOutcome};
#[cfg(test)]
mod scenarios;
