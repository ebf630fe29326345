//! Finds the table in a file and hands over its rows.

use super::{
    FileRefusal, ROWS_MAX, TITLE_ROWS_MAX,
    cell::{Cell, Line, quoted, quoted_list},
    columns::Column,
    layout::Layout,
    matching::{Matching, looks_like_a_row},
    options::ReadOptions,
    register::Registered,
    row::{Row, Table},
    source::{self, Source},
    unmatched::Unmatched,
    workbook::part_name,
};
use engine::Result;
use std::path::Path;

const SAMPLE_ROWS: usize = 3;
const FIRST_LINES: usize = 20;
/// A layout is asked for after each choice that a person makes, so it does not read a long file to its end.
const LINES_READ_FOR_LAYOUT: u32 = 5000;
const SKIPPED_LINES_LISTED_MAX: usize = 100;

/// The headers of a file with their columns and first values, so that a person can match the rest.
/// Missing and doubtful columns are shown, not refused.
pub fn layout(path: &Path, columns: &[Column], options: &ReadOptions) -> Result<Layout> {
    let Found { mut source, table: index, matching, sheet, question } =
        Found::in_file(path, columns, options)?;
    let (table, mut unmatched) =
        (Table::new(columns, &matching, options, None), Unmatched::new(columns, &matching));
    let (mut samples, mut first_lines, header_line) = (Vec::new(), Vec::new(), matching.line.number);
    source.scan(index, &mut |line| {
        if first_lines.len() < FIRST_LINES || line.number <= header_line {
            let texts: Vec<String> = line.cells.iter().filter(|it| !it.is_empty()).map(Cell::shown).collect();
            first_lines.push((line.number, quoted(&texts.join(" · "))));
        }
        if line.number > header_line {
            samples.extend((samples.len() < SAMPLE_ROWS).then(|| line.clone()));
            if !table.is_no_data(line) {
                unmatched.note(line);
            }
        }
        Ok(line.number < header_line.saturating_add(LINES_READ_FOR_LAYOUT))
    })?;
    let layout = Layout::new(columns, &matching, &unmatched, options, &samples);
    let question = question.or(layout.undecided()).map(|question| question.to_string());
    Ok(Layout { sheet, sheets: source.sheets().to_vec(), question, first_lines, ..layout })
}

/// Hands each row to `take`, once and in order. It blocks, and holds one row at a time.
/// Whether an unmatched header holds something that decides money is known only after the last row.
pub fn read(
    path: &Path,
    columns: &[Column],
    options: &ReadOptions,
    mut take: impl FnMut(&Row<'_>),
) -> Result<Layout> {
    let Found { mut source, table: index, matching, sheet, question } =
        Found::in_file(path, columns, options)?;
    if let Some(question) = question {
        return Err(question.into());
    }
    let mut table = Table::new(columns, &matching, options, source.day_zero());
    let mut rows = Rows { is_text: sheet.is_none(), width: None, held: None, skipped: Vec::new() };
    let (mut unmatched, mut rows_above) = (Unmatched::new(columns, &matching), Vec::new());

    // From the first ambiguous value on, rows are only scanned for the column's format, and then read again.
    let (mut count, mut waiting_from, mut ends_short) = (0, None, false);
    source.scan(index, &mut |line| {
        if line.number < matching.line.number {
            match options.header_line.is_none() && looks_like_a_row(line, columns) {
                true => rows_above.push(line.number),
                false => rows.skip(line),
            }
        } else if line.number > matching.line.number {
            count += 1;
            ends_short = rows.is_text && line.cells.len() < matching.headers.len();
            if count > ROWS_MAX {
                return Err(FileRefusal::FileTooLarge("the file has more than 2,000,000 rows".into()).into());
            }
            if !table.is_no_data(line) {
                unmatched.note(line);
                if table.observe(line) {
                    waiting_from.get_or_insert(line.number);
                }
            }
            if waiting_from.is_none() {
                rows.offer(&table, line, &mut take);
            }
        }
        Ok(true)
    })?;
    let layout = Layout::new(columns, &matching, &unmatched, options, &[]);
    if let Some(undecided) = layout.undecided() {
        return Err(undecided.into());
    }
    if let Some(first) = waiting_from {
        source.scan(index, &mut |line| {
            if line.number >= first {
                rows.offer(&table, line, &mut take);
            }
            Ok(true)
        })?;
    }
    let mut skipped_lines = rows.skipped;
    skipped_lines.extend(rows.held.map(|line| line.number));
    skipped_lines.sort_unstable();
    Ok(Layout { sheet, sheets: source.sheets().to_vec(), skipped_lines, rows_above, ends_short, ..layout })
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
    fn skip(&mut self, line: &Line) {
        self.skipped.extend((self.skipped.len() < SKIPPED_LINES_LISTED_MAX).then_some(line.number));
    }

    fn offer(&mut self, table: &Table<'_>, line: &Line, take: &mut impl FnMut(&Row<'_>)) {
        if table.is_no_data(line) {
            return self.skip(line);
        }
        if self.is_text && self.width.is_none() {
            // Some programs end every line but the header with a separator.
            let headers = table.matching.headers.len();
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
        let headers = table.matching.headers.len();
        let spills = line.cells.iter().skip(headers).any(|cell| !cell.is_empty());
        Row { table, line, width: self.width.map(|width| if spills { headers } else { width }) }
    }
}

/// The table of a file whose header fits best.
struct Found {
    source: Box<dyn Source>,
    table: usize,
    matching: Matching,
    sheet: Option<String>,
    /// What a person must settle before the rows can be read.
    question: Option<FileRefusal>,
}

impl Found {
    fn in_file(path: &Path, columns: &[Column], options: &ReadOptions) -> Result<Self> {
        options.check(columns)?;
        let mut source = source::open(path, options.encoding.as_deref())?;
        let (mut best, mut suitable, mut failure) = (None::<(usize, Matching)>, Vec::new(), None);
        for table in candidates(&*source, options)? {
            let (header, scanned) = header_of(&mut *source, table, columns, options);
            // Under the wrong separator a sound file can look broken, so this counts only if none fits.
            failure = failure.or(scanned.err());
            let Some(matching) = header else { continue };
            let sheet = source.sheets().get(table).filter(|_| matching.fit.is_usable());
            suitable.extend(sheet.map(|name| (name.clone(), matching.fit.complete)));
            if best.as_ref().is_none_or(|(_, best)| matching.fit > best.fit) {
                best = Some((table, matching));
            }
        }
        let Some((table, matching)) = best.filter(|(_, best)| best.fit.is_usable() || failure.is_none())
        else {
            let nothing = options.header_line.map_or(FileRefusal::EmptyFile, FileRefusal::UnknownLine);
            return Err(failure.unwrap_or(nothing.into()));
        };
        suitable.retain(|(_, complete)| *complete == matching.fit.complete);
        let (sheet, question) = match suitable.len() {
            0 | 1 => (source.sheets().get(table).cloned(), matching.fault.clone()),
            _ => (
                None,
                Some(FileRefusal::SeveralSheets(quoted_list(suitable.iter().map(|(name, _)| name.as_str())))),
            ),
        };
        Ok(Self { source, table, matching, sheet, question })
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

/// The line that a person chose, else the first with every required column, else the one above the first row that
/// comes nearest.
fn header_of(
    source: &mut dyn Source,
    table: usize,
    columns: &[Column],
    options: &ReadOptions,
) -> (Option<Matching>, Result<()>) {
    let (mut best, mut seen, mut among_rows) = (None::<Matching>, 0, false);
    let scanned = source.scan(table, &mut |line| {
        if let Some(chosen) = options.header_line {
            best = (line.number == chosen).then(|| Matching::new(line, columns, options));
            return Ok(line.number < chosen);
        }
        let matching = Matching::new(line, columns, options);
        let complete = matching.fit.complete;
        if (complete || !among_rows) && best.as_ref().is_none_or(|best| matching.fit > best.fit) {
            best = Some(matching);
        }
        among_rows |= looks_like_a_row(line, columns);
        seen += 1;
        Ok(!complete && seen <= TITLE_ROWS_MAX)
    });
    (best, scanned)
}
