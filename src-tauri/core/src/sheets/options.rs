//! What a person says about a file, and what they have said about earlier ones.

use super::{FileRefusal, amount::DecimalMark, cell::quoted, columns::Column, date::DateOrder};
use engine::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Whatever is left out is taken from the file, or asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase", default)]
pub struct ReadOptions {
    /// From a header to its column, or to `None` to ignore it.
    pub columns: BTreeMap<String, Option<String>>,
    /// For each column, from a word in the file to the value that it stands for.
    pub words: WordMatchings,
    pub sheet: Option<String>,
    pub header_line: Option<u32>,
    /// Of a CSV file that is not UTF-8, such as `windows-1252` or `macintosh`.
    pub encoding: Option<String>,
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<DecimalMark>,
    /// Oldest first. The office fills it in.
    #[serde(skip)]
    pub remembered: Vec<Matchings>,
    /// Set where a worker imports what another system has sent. New and changed entries may then stand side by side.
    #[serde(skip)]
    pub fed: Option<Fed>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fed {
    File,
    /// The rows of a webhook, which are never a whole register.
    Message,
}

impl ReadOptions {
    pub(super) fn check(&self, columns: &[Column]) -> Result<(), FileRefusal> {
        let column = |name: &String| {
            columns.iter().find(|column| column.name == name).ok_or_else(|| {
                let known = columns.iter().map(|column| column.name).collect::<Vec<_>>().join(", ");
                FileRefusal::UnknownColumn { name: quoted(name), known }
            })
        };
        self.columns.values().flatten().try_for_each(|name| column(name).map(drop))?;
        for (name, words) in &self.words {
            let column = column(name)?;
            if let Some(value) = words.values().find(|value| !column.values().any(|known| known == *value)) {
                return Err(FileRefusal::UnknownValue { column: column.name, value: quoted(value) });
            }
        }
        Ok(())
    }

    /// The words that people have matched for a column, in lower case, each with its latest value.
    pub(super) fn words_for(&self, column: &Column) -> BTreeMap<String, &'static str> {
        let said = self.remembered.iter().map(|earlier| &earlier.words).chain([&self.words]);
        (said.filter_map(|words| words.get(column.name)).flatten())
            .filter_map(|(word, value)| Some((word.to_lowercase(), column.values().find(|it| it == value)?)))
            .collect()
    }
}

/// For each column, from a word in a file to the value that it stands for.
pub type WordMatchings = BTreeMap<String, BTreeMap<String, String>>;

/// What people have said about the headers and words of one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Matchings {
    /// A digest of all the file's headers.
    pub headers: String,
    /// From a header to its column, or to `None` where it is ignored.
    pub columns: BTreeMap<String, Option<String>>,
    pub words: WordMatchings,
}
