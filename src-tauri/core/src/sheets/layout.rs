//! How a file was understood.

use super::{
    FileRefusal,
    cell::{Line, quoted},
    columns::{Column, MatchStrength},
    matching::Matching,
    options::{Matchings, ReadOptions},
    unmatched::Unmatched,
};
use serde::Serialize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase", rename = "FileLayout")]
pub struct Layout {
    /// `None` for CSV, and while a person has yet to choose among several.
    pub sheet: Option<String>,
    /// Every visible sheet of a workbook.
    pub sheets: Vec<String>,
    pub header_line: u32,
    pub headings: Vec<Heading>,
    /// Required columns that no header was matched to.
    pub missing: Vec<String>,
    /// Optional columns that no header was matched to.
    pub absent: Vec<String>,
    /// Words that Owed does not know by itself.
    pub words: Vec<Word>,
    /// The first of the lines that held a title, a total or a remark. Known once the file is read.
    pub skipped_lines: Vec<u32>,
    /// What a person must settle before the rows can be read. Only [`super::layout`] gives these two.
    pub question: Option<String>,
    /// The numbers and texts of the file's first lines, any of which can be made the header.
    pub first_lines: Vec<(u32, String)>,
    /// It names known entries with what has changed, and so says nothing of those that it lacks.
    pub lists_changes: bool,
    /// Lines above the header that look like rows.
    #[serde(skip)]
    pub rows_above: Vec<u32>,
    /// The last line of a text file has fewer cells than its header.
    #[serde(skip)]
    pub ends_short: bool,
    /// What a person has newly said about headers and words.
    #[serde(skip)]
    pub to_remember: Option<Matchings>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase", rename = "FileHeading")]
pub struct Heading {
    pub header: String,
    /// `None` when it is ignored.
    pub column: Option<String>,
    /// An earlier import said so.
    pub remembered: bool,
    /// Columns that affect money and that this header seems to be. It must then be matched, or ignored by name.
    pub suspects: Vec<String>,
    /// Its first few values. Only [`super::layout`] gives them.
    pub samples: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename = "FileWord")]
pub struct Word {
    pub column: String,
    /// In lower case.
    pub word: String,
    /// The value that a person has given it, now or in an earlier import.
    pub means: Option<String>,
    pub choices: Vec<String>,
}

impl Layout {
    pub(super) fn new(
        columns: &[Column],
        matching: &Matching,
        unmatched: &Unmatched<'_>,
        options: &ReadOptions,
        samples: &[Line],
    ) -> Self {
        let lacking = |required: bool| {
            (columns.iter().zip(&matching.places))
                .filter(|(column, place)| place.is_none() && matching.needs_header(column) == required)
                .map(|(column, _)| column.name.into())
                .collect()
        };
        let in_use = |place: &usize| {
            !matching.headers[*place].text.is_empty()
                || matching.said[*place].is_some()
                || unmatched.values_at(*place).next().is_some()
        };
        let heading = |place: usize| Heading {
            header: matching.headers[place].label.clone(),
            column: matching.column_at(place).map(|column| columns[column].name.into()),
            remembered: matching.said[place]
                .as_ref()
                .is_some_and(|(claim, _)| *claim != MatchStrength::Chosen),
            suspects: unmatched.suspects(place).into_iter().map(Into::into).collect(),
            samples: samples.iter().map(|line| line.cell(place).shown()).collect(),
        };
        Self {
            header_line: matching.line.number,
            headings: (0..matching.headers.len()).filter(in_use).map(heading).collect(),
            missing: lacking(true),
            absent: lacking(false),
            lists_changes: matching.fit.lists_changes,
            words: unmatched.words(options),
            to_remember: matching.to_remember(columns, options),
            ..Self::default()
        }
    }

    pub fn ignored(&self) -> impl Iterator<Item = &str> {
        self.headings.iter().filter(|heading| heading.column.is_none()).map(|heading| &*heading.header)
    }

    pub(super) fn undecided(&self) -> Option<FileRefusal> {
        let doubt = |heading: &Heading| {
            format!("{} may hold {}", quoted(&heading.header), heading.suspects.join(" or "))
        };
        let doubts: Vec<String> =
            self.headings.iter().filter(|it| !it.suspects.is_empty()).map(doubt).collect();
        (!doubts.is_empty()).then(|| FileRefusal::UndecidedColumns(doubts.join(", ")))
    }
}
