//! The one file that looks upward: lower layers ask it what the slices and rails declare.

pub fn actions() -> impl Iterator<Item = &'static crate::slice::ActionKind> {
    use crate::slices::{bank_files, cases, claims, collection_runs, notices, refunds};
    [
        cases::ACTIONS,
        refunds::ACTIONS,
        claims::ACTIONS,
        collection_runs::ACTIONS,
        notices::ACTIONS,
        bank_files::ACTIONS,
    ]
    .into_iter()
    .flatten()
}
