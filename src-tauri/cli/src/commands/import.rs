//! What `owed policies import` and `owed claims import` have in common.

use crate::output;
use owed_core::{
    domain::error::{Refusal, Result},
    sheets::{DateOrder, DecimalMark, ImportOptions, ImportOutcome, Layout, ReadOptions, RefusedRows},
};
use std::path::PathBuf;

/// The rest are in the JSON.
const FAULTS_SHOWN: usize = 50;

#[derive(clap::Args)]
pub struct Import {
    /// A CSV or xlsx file
    pub file: PathBuf,
    /// Say what would happen, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// Take the good rows even if others are refused
    #[arg(long)]
    take_good_rows: bool,
    /// Read a header as a column, or with nothing after the = ignore it. May be given several times
    #[arg(long, value_name = "HEADER=COLUMN", value_parser = matched)]
    column: Vec<(String, Option<String>)>,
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

impl Import {
    pub fn options(&self) -> ImportOptions {
        let Self { dry_run, take_good_rows, date_order, decimal_mark, .. } = *self;
        let (columns, sheet) = (self.column.iter().cloned().collect(), self.sheet.clone());
        ImportOptions {
            read: ReadOptions { columns, sheet, date_order, decimal_mark },
            dry_run,
            take_good_rows,
        }
    }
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
    let lists = [
        ("Sheet read", layout.sheet.iter().filter(|_| layout.sheets.len() > 1).cloned().collect()),
        ("Columns ignored", layout.ignored().map(String::from).collect()),
        ("Columns not in the file, which change nothing", layout.absent.clone()),
        (
            "Lines skipped as totals or remarks",
            layout.skipped_lines.iter().map(u32::to_string).collect::<Vec<_>>(),
        ),
    ];
    lines.extend(
        lists
            .iter()
            .filter(|(_, all)| !all.is_empty())
            .map(|(what, all)| format!("{what}: {}.", all.join(", "))),
    );
    lines.extend(refused.faults.iter().take(FAULTS_SHOWN).map(|fault| format!("Refused {fault}")));
    if refused.faults.len() > FAULTS_SHOWN {
        lines.push("--json lists up to 1,000 faults.".into());
    }
    output::printable(&lines.join("\n"))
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
