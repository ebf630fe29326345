//! Events that record an import, and how people matched a file's headers and words. Changes are on each policy.

use crate::{domain::PolicyId, sheets::Matchings};
use chrono_tz::Tz;
use engine::{BY_ADMIN, BY_WORKER_OR_ADMIN, Family, Instant, Kind, Position, Result, Stream, Tag};
use serde::{Deserialize, Serialize};

pub const ABSENT_LISTED_MAX: usize = 1000;

/// Policies in force that a file lacked.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct AbsentPolicies {
    pub count: u32,
    /// The first 1,000, in order.
    pub ids: Vec<PolicyId>,
}

/// What tells one export from another.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BookFile {
    /// When it was last written.
    pub saved_at: Option<Instant>,
    pub digest: String,
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum ImportEvent {
    BookImported {
        new: u32,
        changed: u32,
        unchanged: u32,
        refused: u32,
        absent: AbsentPolicies,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        file: Option<BookFile>,
    },
    MatchingsRemembered {
        matchings: Matchings,
    },
}

impl Family for ImportEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("BookImported", &["imports"], BY_WORKER_OR_ADMIN),
        Kind::new("MatchingsRemembered", &["matchings"], BY_ADMIN),
    ];

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::BookImported { new, changed, unchanged, refused, absent, .. } => format!(
                "The book was imported: {new} new, {changed} changed, {unchanged} unchanged, {refused} refused, and \
                 {} in force but not in the file.",
                absent.count
            ),
            Self::MatchingsRemembered { matchings: Matchings { columns, words, .. } } => {
                let headers =
                    columns.iter().map(|(header, column)| (header, column.as_deref().unwrap_or("nothing")));
                let words = words.values().flatten().map(|(word, value)| (word, value.as_str()));
                let said: Vec<String> =
                    headers.chain(words).map(|(text, sense)| format!("\"{text}\" as {sense}")).collect();
                format!("Later imports read {}.", said.join(", "))
            }
        }
    }
}

impl ImportEvent {
    pub fn subject() -> Tag {
        Tag::from("imports")
    }

    /// Holds the matchings for one kind of file, such as `book`.
    pub fn matchings_subject(kind: &str) -> Tag {
        Tag::new("matchings", kind)
    }

    /// The latest import, with what it lacked.
    pub fn latest<'a>(stream: &Stream<'a>) -> Result<Option<(Position, &'a AbsentPolicies)>> {
        Ok(match stream.of::<Self>().last().transpose()? {
            Some((event, Self::BookImported { absent, .. })) => Some((event.position, absent)),
            _ => None,
        })
    }

    /// The books that were imported, oldest first.
    pub fn files<'a>(stream: &Stream<'a>) -> Result<Vec<&'a BookFile>> {
        let mut all = Vec::new();
        for member in stream.of::<Self>() {
            if let (_, Self::BookImported { file, .. }) = member? {
                all.extend(file);
            }
        }
        Ok(all)
    }

    /// Oldest first.
    pub fn matchings(stream: &Stream) -> Result<Vec<Matchings>> {
        let mut all = Vec::new();
        for member in stream.of::<Self>() {
            if let (_, Self::MatchingsRemembered { matchings }) = member? {
                all.push(matchings.clone());
            }
        }
        Ok(all)
    }
}
