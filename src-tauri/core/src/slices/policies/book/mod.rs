//! The policy book as a file: one policy a row. Reading it needs no store.

mod columns;
mod entry;
mod form;
mod words;

#[cfg(test)]
mod tests;

pub use columns::COLUMNS;
pub use entry::{Entry, Listing, Status};
pub use form::NewPolicy;

use crate::{
    domain::{error::Result, ids::PolicyId},
    sheets::{self, Layout, ReadOptions, RefusedRows, RowFault, quoted},
};
use std::path::Path;

#[derive(Debug)]
pub struct Book {
    /// The good rows in order of id, so that they are stored in the order in which runs read them.
    pub entries: Vec<Entry>,
    pub refused: RefusedRows,
    /// The ids of refused rows, in order. They are in the file, although not among the entries.
    refused_ids: Vec<PolicyId>,
    pub layout: Layout,
}

impl Book {
    /// It blocks.
    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self> {
        let (mut entries, mut refused, mut named) = (Vec::new(), RefusedRows::default(), Vec::new());
        let layout = sheets::read(path, COLUMNS, options, |row| match Entry::read(row) {
            Ok(entry) => entries.push(entry),
            Err((id, faults)) => {
                refused.add(faults);
                named.extend(id.map(|id| (id, row.line())));
            }
        })?;
        let repeats = repeats(&entries, &named, &mut refused);
        let mut refused_ids: Vec<PolicyId> = named.into_iter().map(|(id, _)| id).collect();
        refused_ids.extend(
            entries.extract_if(.., |entry| repeats.binary_search(&entry.line).is_ok()).map(|entry| entry.id),
        );
        refused_ids.sort_unstable();
        entries.sort_unstable_by(|one, other| one.id.cmp(&other.id));
        entries.shrink_to_fit();
        Ok(Self { entries, refused, refused_ids, layout })
    }

    /// Whether the file has a row for this policy, good or not.
    pub fn names(&self, id: &PolicyId) -> bool {
        self.entries.binary_search_by(|entry| entry.id.cmp(id)).is_ok()
            || self.refused_ids.binary_search(id).is_ok()
    }
}

/// Refuses good rows that share an id, or a likeness of it, with any other row, and gives their lines in order.
///
/// Nothing says which of two differing rows is right, so neither is taken. Of identical rows the first is.
fn repeats(entries: &[Entry], refused_rows: &[(PolicyId, u32)], refused: &mut RefusedRows) -> Vec<u32> {
    let row = |index: usize| match entries.get(index) {
        Some(entry) => (&entry.id, entry.line),
        None => (&refused_rows[index - entries.len()].0, refused_rows[index - entries.len()].1),
    };
    let mut likenesses: Vec<_> =
        (0..entries.len() + refused_rows.len()).map(|index| (row(index).0.likeness_tag(), index)).collect();
    likenesses.sort_unstable();
    let mut lines = Vec::new();
    for group in likenesses.chunk_by(|one, other| one.0 == other.0).filter(|group| group.len() > 1) {
        let (first, second) = (group[0].1, group[1].1);
        let identical =
            group.iter().all(|(_, it)| entries.get(*it).is_some_and(|it| it.repeats(&entries[first])));
        for &(_, index) in group.iter().skip(identical.into()).filter(|(_, index)| *index < entries.len()) {
            let ((id, line), (other_id, other_line)) =
                (row(index), row(if index == first { second } else { first }));
            let shown = quoted(id.as_str());
            let cause = if id == other_id {
                format!("{shown} is also on line {other_line}; keep one row for each policy")
            } else {
                format!(
                    "{shown} differs from {} on line {other_line} only in leading zeros, letter case or spaces; \
                     keep one row for each policy",
                    quoted(other_id.as_str())
                )
            };
            refused.add([RowFault::new(line, COLUMNS[columns::POLICY_ID].name, cause)]);
            lines.push(line);
        }
    }
    lines.sort_unstable();
    lines
}
