//! What `owed policies import` and `owed claims import` have in common.

use crate::output;
use owed_core::{
    engine::{Error, Refusal, Result},
    sheets::{
        DateOrder, DecimalMark, Heading, ImportOptions, ImportOutcome, Layout, ReadOptions, RefusedRows, Word,
    },
};
use std::path::PathBuf;

/// The rest are in the JSON.
pub const LINES_SHOWN: usize = 50;

#[derive(clap::Args)]
pub struct Import {
    /// A CSV or xlsx file
    pub file: PathBuf,
    /// Say what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Import only if the file would still do just what the dry run with this digest showed
    #[arg(long, value_name = "DIGEST")]
    confirm: Option<String>,
    /// Take the good rows even if others are refused
    #[arg(long)]
    take_good_rows: bool,
    /// Read a header as a column, or with nothing after the = ignore it. It is remembered
    #[arg(long, value_name = "HEADER=COLUMN", value_parser = matched)]
    column: Vec<(String, Option<String>)>,
    /// Read a word in a column as one of its values, as in frequency:M=monthly. It is remembered
    #[arg(long, value_name = "COLUMN:WORD=VALUE", value_parser = matched_word)]
    word: Vec<(String, String, String)>,
    /// The line that has the headers
    #[arg(long, value_name = "NUMBER")]
    header_line: Option<u32>,
    /// The encoding of a CSV file that is not UTF-8, such as windows-1252 or macintosh
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// The sheet of a workbook to read
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// How to read 01/02/2027
    #[arg(long, value_name = "day-first|month-first")]
    date_order: Option<DateOrder>,
    /// How to read 1.234
    #[arg(long, value_name = "point|comma")]
    decimal_mark: Option<DecimalMark>,
}

fn matched(text: &str) -> Result<(String, Option<String>), &'static str> {
    let (header, column) = text.rsplit_once('=').ok_or("write it as HEADER=COLUMN")?;
    Ok((header.trim().into(), Some(column.trim().to_string()).filter(|column| !column.is_empty())))
}

fn matched_word(text: &str) -> Result<(String, String, String), &'static str> {
    let parts = text.split_once(':').and_then(|(column, rest)| Some((column, rest.rsplit_once('=')?)));
    let (column, (word, value)) = parts.ok_or("write it as COLUMN:WORD=VALUE")?;
    Ok((column.trim().into(), word.trim().into(), value.trim().into()))
}

impl Import {
    pub fn options(&self, answered: bool) -> ImportOptions {
        let Self { dry_run, take_good_rows, header_line, date_order, decimal_mark, .. } = *self;
        let mut read = ReadOptions {
            columns: self.column.iter().cloned().collect(),
            sheet: self.sheet.clone(),
            encoding: self.encoding.clone(),
            header_line,
            date_order,
            decimal_mark,
            ..ReadOptions::default()
        };
        for (column, word, value) in self.word.iter().cloned() {
            read.words.entry(column).or_default().insert(word, value);
        }
        // The dry run that gave the digest printed its questions above it.
        let answered = answered || self.confirm.is_some();
        ImportOptions { read, dry_run, take_good_rows, confirms: self.confirm.clone(), answered }
    }
}

/// Adds the options that settle what a file was refused for.
pub fn advised(error: Error) -> Error {
    let advice = match error.code {
        "MissingColumns" | "AmbiguousColumns" => "--column HEADER=COLUMN",
        "UndecidedColumns" => "--column HEADER=COLUMN, or --column HEADER= to ignore it",
        "NoHeader" => "--header-line NUMBER",
        "NotUtf8" => {
            "--encoding windows-1252 for Excel's plain CSV, --encoding macintosh for its CSV (Macintosh)"
        }
        "SeveralSheets" => "--sheet NAME",
        "ConfirmationRequired" => "--dry-run shows the changes",
        _ => return error,
    };
    Error { message: format!("{} ({advice})", error.message), ..error }
}

/// A report in words: what became of the file, the caller's own lines, how it was read, and its faults.
pub fn in_words(
    outcome: ImportOutcome,
    mut lines: Vec<String>,
    layout: &Layout,
    refused: &RefusedRows,
) -> String {
    let start = match outcome {
        ImportOutcome::Imported => "Imported",
        ImportOutcome::DryRun => "A dry run, so nothing changed",
        ImportOutcome::Refused => "Not imported",
    };
    lines[0] = format!("{start}: {}, {} refused.", lines[0], refused.count);
    let remembered =
        |it: &Heading| Some(format!("{} as {}", it.header, it.column.as_ref().filter(|_| it.remembered)?));
    let explained = |it: &Word| Some(format!("{} as {}", it.word, it.means.as_ref()?));
    let lists = [
        ("Sheet read", layout.sheet.iter().filter(|_| layout.sheets.len() > 1).cloned().collect()),
        ("Columns ignored", layout.ignored().map(String::from).collect()),
        ("Matched as in an earlier import", layout.headings.iter().filter_map(remembered).collect()),
        ("Words read", layout.words.iter().filter_map(explained).collect()),
        ("Columns not in the file", layout.absent.clone()),
        (
            "Lines skipped as titles, totals or remarks",
            layout.skipped_lines.iter().map(u32::to_string).collect::<Vec<_>>(),
        ),
    ];
    lines.extend(
        lists
            .iter()
            .filter(|(_, all)| !all.is_empty())
            .map(|(what, all)| format!("{what}: {}.", all.join(", "))),
    );
    lines.extend(refused.faults.iter().take(LINES_SHOWN).map(|fault| format!("Refused {fault}")));
    if refused.faults.len() > LINES_SHOWN {
        lines.push("--json lists up to 1,000 faults.".into());
    }
    output::printable(&lines.join("\n"))
}

pub fn confirmation(outcome: ImportOutcome, digest: Option<&str>) -> Option<String> {
    let digest = digest.filter(|_| outcome != ImportOutcome::Imported)?;
    Some(format!("To import just this, replace --dry-run with --confirm {digest}"))
}

/// Makes the command fail where the file was not taken.
pub fn verdict(outcome: ImportOutcome, refused: &RefusedRows) -> Result<()> {
    match refused.faults.first().filter(|_| outcome == ImportOutcome::Refused) {
        Some(first) => Err(RowsRefused(first.to_string()).into()),
        None => Ok(()),
    }
}

struct RowsRefused(String);

impl std::fmt::Display for RowsRefused {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}. Nothing changed: correct the refused rows, or add --take-good-rows", self.0)
    }
}

impl From<RowsRefused> for &'static str {
    fn from(_: RowsRefused) -> Self {
        "RowsRefused"
    }
}

impl Refusal for RowsRefused {}
