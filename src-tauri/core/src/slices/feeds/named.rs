//! Which policies a feed concerns. It decides what must wait behind a feed that is stuck.

use super::kind::FeedKind;
use crate::sheets::{self, ReadOptions};
use engine::likeness;
use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
    path::Path,
};

/// A broken file that is larger is not searched.
const SEARCHED_BYTES_MAX: u64 = 64 << 20;

#[derive(Debug)]
pub(super) enum Named {
    /// A million are held at once, so each id is kept as a hash of its likeness.
    Policies(HashSet<u64>),
    /// Nothing can be told of it.
    Any,
}

impl Named {
    /// It blocks.
    pub fn in_table(path: &Path, kind: FeedKind, options: &ReadOptions) -> Self {
        let (mut ids, mut all_read, column) = (HashSet::new(), true, kind.policy_column());
        let layout = sheets::read(path, kind.columns(), options, |row| match row.text(column) {
            Ok(id) => ids.extend(id.as_deref().map(hash)),
            Err(_) => all_read = false,
        });
        if all_read && layout.is_ok_and(|layout| layout.rows_above.is_empty()) {
            return Self::Policies(ids);
        }
        let is_small = path.metadata().is_ok_and(|about| about.len() <= SEARCHED_BYTES_MAX);
        is_small.then(|| std::fs::read(path).ok()).flatten().map_or(Self::Any, |bytes| Self::in_text(&bytes))
    }

    /// Where the rows cannot be read, any value may be a policy's id. A workbook or UTF-16 shows none.
    pub fn in_text(bytes: &[u8]) -> Self {
        if [&b"PK"[..], b"\xd0\xcf", b"\xff\xfe", b"\xfe\xff"].iter().any(|start| bytes.starts_with(start)) {
            return Self::Any;
        }
        let text = String::from_utf8_lossy(bytes);
        Self::Policies(text.split([',', ';', '\t', '|', '"', '\r', '\n']).map(hash).collect())
    }

    pub fn meets(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Policies(own), Self::Policies(others)) => !own.is_disjoint(others),
            (Self::Policies(ids), Self::Any) | (Self::Any, Self::Policies(ids)) => !ids.is_empty(),
            (Self::Any, Self::Any) => true,
        }
    }
}

fn hash(id: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    likeness(id).hash(&mut hasher);
    hasher.finish()
}
