//! The three things that can be fed, and telling a file's kind by its headers.

use crate::{
    registry,
    sheets::{Column, Layout, ReadOptions},
    slice::Office,
    slices::{claims, evidence::EVIDENCE, policies},
};
use engine::Result;
use serde::{Deserialize, Serialize};
use std::path::Path;

/// Of files that are found together, policies go first, since the others speak of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum FeedKind {
    Policies,
    Claims,
    #[strum(to_string = "evidence requests")]
    Evidence,
}

impl FeedKind {
    /// The name under which imports of this kind remember their matchings.
    pub(super) fn matchings(self) -> &'static str {
        match self {
            Self::Policies => policies::BOOK,
            Self::Claims => claims::CLAIMS,
            Self::Evidence => EVIDENCE.as_str(),
        }
    }

    pub(super) fn columns(self) -> &'static [Column] {
        match self {
            Self::Policies => policies::book::COLUMNS,
            Self::Claims => claims::COLUMNS,
            Self::Evidence => {
                registry::intakes()
                    .find(|it| it.list == EVIDENCE)
                    .expect("evidence has an intake")
                    .rows
                    .columns
            }
        }
    }

    pub(super) fn policy_column(self) -> usize {
        let names_a_policy = |column: &Column| matches!(column.name, "policy_id" | "reference");
        self.columns().iter().position(names_a_policy).expect("every row is about a policy")
    }

    /// A file that fits no kind is taken for the one that it comes nearest to, so that its refusal names the right columns.
    pub(super) async fn of_file(office: &Office, path: &Path, options: &ReadOptions) -> Result<Self> {
        let mut nearest = None;
        for (kind, telling) in [(Self::Claims, "claim_id"), (Self::Evidence, "wanted"), (Self::Policies, "")]
        {
            match office.layout_of(kind.matchings(), kind.columns(), path, options).await {
                Ok(layout) if layout.missing.is_empty() => return Ok(kind),
                Ok(layout) => nearest = nearest.or(has(&layout, telling).then_some(kind)),
                Err(error) if error.is_refusal() => {}
                Err(error) => return Err(error),
            }
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let named = [(Self::Claims, "claim"), (Self::Evidence, "evidence")]
            .into_iter()
            .find(|it| name.contains(it.1));
        Ok(nearest.or(named.map(|it| it.0)).unwrap_or(Self::Policies))
    }
}

fn has(layout: &Layout, column: &str) -> bool {
    layout.headings.iter().any(|heading| heading.column.as_deref() == Some(column))
}
