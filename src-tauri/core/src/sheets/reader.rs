//! Finds the table in a file and hands over its rows.

use super::{
    Column, DateOrder, DecimalMark, FileRefusal, Layout, ROWS_MAX, Registered, Row, TITLE_ROWS_MAX,
    cell::{Cell, Line, quoted, quoted_list},
    columns::Matching,
    row::Table,
    source::{self, Source},
    workbook::part_name,
};
use crate::domain::error::Result;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, path::Path};

const SAMPLE_ROWS: usize = 3;
const SKIPPED_LINES_LISTED_MAX: usize = 100;

/// What a person has said about a file. Whatever is left out is taken from the file, or asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase", default)]
pub struct ReadOptions {
    /// From a header to its column, or to `None` to ignore it.
    pub columns: BTreeMap<String, Option<String>>,
    pub sheet: Option<String>,
    pub date_order: Option<DateOrder>,
    pub decimal_mark: Option<DecimalMark>,
}

/// The headers of a file with their columns and first values, so that a person can match the rest.
/// Missing and doubtful columns are shown, not refused.
pub fn layout(path: &Path, columns: &[Column], options: &ReadOptions) -> Result<Layout> {
    let mut found = Found::in_file(path, columns, options)?;
    let mut samples = Vec::new();
    found.source.scan(found.table, &mut |line| {
        samples.extend((line.number > found.matching.header.number).then(|| line.clone()));
        Ok(samples.len() < SAMPLE_ROWS)
    })?;
    Ok(found.layout(columns, &samples))
}

/// Hands each row to `take`, once and in order. It blocks, and holds one row at a time.
pub fn read(
    path: &Path,
    columns: &[Column],
    options: &ReadOptions,
    mut take: impl FnMut(&Row<'_>),
) -> Result<Layout> {
    let mut found = Found::in_file(path, columns, options)?;
    if let Some(fault) = found.matching.fault.take() {
        return Err(fault.into());
    } else if found.rivals.len() > 1 {
        return Err(FileRefusal::SeveralSheets(quoted_list(found.rivals.iter().map(String::as_str))).into());
    }
    let mut layout = found.layout(columns, &[]);
    let Found { mut source, table: index, matching, .. } = found;
    let mut table = Table::new(columns, &matching, options, source.day_zero());
    let mut rows = Rows { is_text: layout.sheet.is_none(), width: None, held: None, skipped: Vec::new() };

    // From the first value that its column must settle, the rest is only surveyed, and then read again.
    let (mut count, mut waiting_from) = (0, None);
    source.scan(index, &mut |line| {
        if line.number > matching.header.number {
            count += 1;
            if count > ROWS_MAX {
                return Err(FileRefusal::FileTooLarge("the file has more than 2,000,000 rows".into()).into());
            }
            if !table.is_no_data(line) && table.observe(line) {
                waiting_from.get_or_insert(line.number);
            }
            if waiting_from.is_none() {
                rows.offer(&table, line, &mut take);
            }
        }
        Ok(true)
    })?;
    if let Some(first) = waiting_from {
        source.scan(index, &mut |line| {
            if line.number >= first {
                rows.offer(&table, line, &mut take);
            }
            Ok(true)
        })?;
    }
    layout.skipped_lines = rows.skipped;
    layout.skipped_lines.extend(rows.held.map(|line| line.number));
    layout.skipped_lines.sort_unstable();
    Ok(layout)
}

/// Reads the fields of a form, each with the index of its column, as one row.
pub fn read_form<T: Registered>(fields: &[(usize, String)]) -> Result<T> {
    let (columns, options) = (T::COLUMNS, ReadOptions::default());
    let header = fields.iter().map(|(column, _)| Cell::text(columns[*column].name)).collect();
    let matching = Matching::new(&Line { number: 0, cells: header }, columns, &options);
    let line = Line { number: 1, cells: fields.iter().map(|(_, text)| Cell::text(text)).collect() };
    let table = Table::new(columns, &matching, &options, None);
    T::read(&Row { table: &table, line: &line, width: None }).map_err(|mut faults| faults.remove(0).into())
}

/// Sorts the lines below the header into rows and the rest.
struct Rows {
    is_text: bool,
    width: Option<usize>,
    /// A line of amounts alone: a total if it stays the last, and otherwise a row with faults.
    held: Option<Line>,
    skipped: Vec<u32>,
}

impl Rows {
    fn offer(&mut self, table: &Table<'_>, line: &Line, take: &mut impl FnMut(&Row<'_>)) {
        if table.is_no_data(line) {
            self.skipped.extend((self.skipped.len() < SKIPPED_LINES_LISTED_MAX).then_some(line.number));
            return;
        }
        if self.is_text && self.width.is_none() {
            // Some programs end every line but the header with a separator.
            let headers = table.matching.header.cells.len();
            let trailing = line.cells.get(headers..).filter(|extra| extra.iter().all(Cell::is_empty));
            self.width = Some(headers + trailing.map_or(0, <[Cell]>::len));
        }
        if let Some(held) = self.held.take() {
            take(&self.row(table, &held));
        }
        if table.holds_only_amounts(line) {
            self.held = Some(line.clone());
        } else {
            take(&self.row(table, line));
        }
    }

    fn row<'a>(&self, table: &'a Table<'a>, line: &'a Line) -> Row<'a> {
        let headers = table.matching.header.cells.len();
        let spills = line.cells.iter().skip(headers).any(|cell| !cell.is_empty());
        Row { table, line, width: self.width.map(|width| if spills { headers } else { width }) }
    }
}

/// The table of a file whose header fits best.
struct Found {
    source: Box<dyn Source>,
    table: usize,
    matching: Matching,
    /// The sheets that have every required column.
    rivals: Vec<String>,
}

impl Found {
    fn in_file(path: &Path, columns: &[Column], options: &ReadOptions) -> Result<Self> {
        let names = || columns.iter().map(|column| column.name);
        if let Some(name) = options.columns.values().flatten().find(|it| !names().any(|name| name == *it)) {
            let known = names().collect::<Vec<_>>().join(", ");
            return Err(FileRefusal::UnknownColumn { name: quoted(name), known }.into());
        }
        let mut source = source::open(path)?;
        let (mut best, mut rivals, mut failure) = (None::<(usize, Matching)>, Vec::new(), None);
        for table in candidates(&*source, options)? {
            let (header, scanned) = header_of(&mut *source, table, columns, options);
            // Under the wrong separator a sound file can look broken, so this counts only if none fits.
            failure = failure.or(scanned.err());
            let Some(matching) = header else { continue };
            rivals.extend(source.sheets().get(table).filter(|_| matching.complete).cloned());
            if best.as_ref().is_none_or(|(_, best)| matching.fit > best.fit) {
                best = Some((table, matching));
            }
        }
        match (best, failure) {
            (Some((table, matching)), failure) if matching.complete || failure.is_none() => {
                Ok(Self { source, table, matching, rivals })
            }
            (_, failure) => Err(failure.unwrap_or(FileRefusal::EmptyFile.into())),
        }
    }

    fn layout(&self, columns: &[Column], samples: &[Line]) -> Layout {
        let sheets = self.source.sheets().to_vec();
        Layout { sheet: sheets.get(self.table).cloned(), sheets, ..self.matching.layout(columns, samples) }
    }
}

fn candidates(source: &dyn Source, options: &ReadOptions) -> Result<Vec<usize>, FileRefusal> {
    let sheets = source.sheets();
    if let Some(name) = options.sheet.as_ref().filter(|_| !sheets.is_empty()) {
        let chosen = sheets.iter().position(|sheet| sheet.to_lowercase() == name.to_lowercase());
        let known = quoted_list(sheets.iter().map(String::as_str));
        return Ok(vec![chosen.ok_or(FileRefusal::UnknownSheet { name: quoted(name), known })?]);
    }
    let later_parts: Vec<String> = (sheets.iter())
        .flat_map(|first| (2..).map(|part| part_name(first, part)).take_while(|name| sheets.contains(name)))
        .collect();
    Ok((0..source.tables())
        .filter(|table| sheets.get(*table).is_none_or(|it| !later_parts.contains(it)))
        .collect())
}

/// The first line with every required column, or else the one that comes nearest.
fn header_of(
    source: &mut dyn Source,
    table: usize,
    columns: &[Column],
    options: &ReadOptions,
) -> (Option<Matching>, Result<()>) {
    let (mut best, mut seen) = (None::<Matching>, 0);
    let scanned = source.scan(table, &mut |line| {
        let matching = Matching::new(line, columns, options);
        let complete = matching.complete;
        if best.as_ref().is_none_or(|best| matching.fit > best.fit) {
            best = Some(matching);
        }
        seen += 1;
        Ok(!complete && seen <= TITLE_ROWS_MAX)
    });
    (best, scanned)
}
