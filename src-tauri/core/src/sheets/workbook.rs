//! The visible sheets of an xlsx workbook, read cell by cell.

use super::{
    COLUMNS_MAX, FileRefusal, ROW_BYTES_MAX,
    cell::{Cell, Line},
    date,
    source::{Source, Visit},
};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use engine::{Date, Error, Result};
use std::{
    fmt::Display,
    fs::File,
    io::{self, BufReader, Read},
    path::Path,
};

const UNPACKED_BYTES_MAX: u64 = 2 << 30;
/// Real workbooks unpack to some 5 to 30 times their size.
const UNPACKED_TIMES_MAX: u64 = 100;
const UNPACKED_BYTES_FREE: u64 = 16 << 20;
/// calamine holds every part but the sheets in memory. The texts of a million policies take some 200 MB.
const HELD_BYTES_MAX: u64 = 512 << 20;

pub(super) struct Workbook {
    book: Xlsx<BufReader<File>>,
    sheets: Vec<String>,
    day_zero: Date,
}

impl Workbook {
    pub fn open(path: &Path, bytes: u64) -> Result<Self> {
        let file = || File::open(path).map(BufReader::new).map_err(|cause| Error::file(path, cause));
        check_unpacked_size(file()?, bytes)?;
        let book = Xlsx::new(file()?).map_err(damaged)?;
        let sheets = (book.sheets_metadata().iter())
            .filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible)
            .map(|sheet| sheet.name.clone())
            .collect::<Vec<_>>();
        if sheets.is_empty() {
            return Err(damaged("it has no visible sheet"));
        }
        let (year, month, day) = if book.has_1904_epoch() { (1904, 1, 1) } else { (1899, 12, 30) };
        Ok(Self { book, sheets, day_zero: Date::from_ymd_opt(year, month, day).expect("both days exist") })
    }
}

/// The sizes that an archive states may be false, so each part is unpacked once, to nowhere, and held to them.
fn check_unpacked_size(file: BufReader<File>, bytes: u64) -> Result<()> {
    let mut archive = zip::ZipArchive::new(file).map_err(damaged)?;
    let (mut stated, mut held) = (0u64, 0u64);
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index).map_err(damaged)?;
        let is_sheet = part.name_raw().to_ascii_lowercase().starts_with(b"xl/worksheets/");
        stated = stated.saturating_add(part.size());
        held = held.saturating_add(if is_sheet { 0 } else { part.size() });
    }
    if held > HELD_BYTES_MAX {
        return Err(too_much_text());
    }
    if stated > (bytes * UNPACKED_TIMES_MAX).clamp(UNPACKED_BYTES_FREE, UNPACKED_BYTES_MAX) {
        let cause = "the workbook unpacks to more than 2 GB, or to more than 100 times its size";
        return Err(FileRefusal::FileTooLarge(cause.into()).into());
    }
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let size = part.size();
        if io::copy(&mut part.take(size + 1), &mut io::sink()).map_err(damaged)? > size {
            return Err(damaged("a part is larger than it says"));
        }
    }
    Ok(())
}

fn too_much_text() -> Error {
    FileRefusal::FileTooLarge("the workbook holds too much text".into()).into()
}

fn damaged(cause: impl Display) -> Error {
    FileRefusal::UnreadableFile(format!(
        "this is not a whole xlsx workbook ({cause}); save it again as xlsx or CSV"
    ))
    .into()
}

/// The name of the sheet on which a table goes on when one cannot hold it. The first part is 1.
pub(super) fn part_name(sheet: &str, part: usize) -> String {
    if part == 1 { sheet.into() } else { format!("{sheet}, part {part}") }
}

impl Source for Workbook {
    fn tables(&self) -> usize {
        self.sheets.len()
    }

    fn sheets(&self) -> &[String] {
        &self.sheets
    }

    fn day_zero(&self) -> Option<Date> {
        Some(self.day_zero)
    }

    /// Goes on through the later parts of the sheet, whose lines are counted on from the first.
    fn scan(&mut self, table: usize, visit: Visit<'_>) -> Result<()> {
        let names = (1..).map(|part| part_name(&self.sheets[table], part));
        // A shared string is stored once, however many cells repeat it, so the file's size does not bound these.
        let (mut line, mut line_bytes, mut bytes) = (Line::default(), 0, 0);
        for name in names.take_while(|name| self.sheets.contains(name)) {
            let lines_before = line.number;
            let mut cells = self.book.worksheet_cells_reader(&name).map_err(damaged)?;
            while let Some(found) = cells.next_cell().map_err(damaged)? {
                let (row, column) = found.get_position();
                let (number, column) = (lines_before.saturating_add(row).saturating_add(1), column as usize);
                let cell = cell(found.get_value(), self.day_zero);
                if cell.is_empty() {
                    continue;
                } else if column >= COLUMNS_MAX {
                    let cause = format!("line {number} has more than 1,000 columns");
                    return Err(FileRefusal::UnreadableFile(cause).into());
                } else if number < line.number {
                    return Err(damaged("its rows are out of order"));
                } else if number > line.number {
                    if !line.cells.is_empty() && !visit(&line)? {
                        return Ok(());
                    }
                    line.number = number;
                    line.cells.clear();
                    line_bytes = 0;
                }
                let length = cell.as_text().map_or(0, str::len) as u64;
                (line_bytes, bytes) = (line_bytes + length, bytes + length);
                if line_bytes > ROW_BYTES_MAX {
                    return Err(
                        FileRefusal::UnreadableFile(format!("line {number} is longer than 1 MB")).into()
                    );
                } else if bytes > UNPACKED_BYTES_MAX {
                    return Err(too_much_text());
                }
                line.cells.resize(line.cells.len().max(column + 1), Cell::Empty);
                line.cells[column] = cell;
            }
        }
        if !line.cells.is_empty() {
            visit(&line)?;
        }
        Ok(())
    }
}

fn cell(value: &DataRef<'_>, day_zero: Date) -> Cell {
    match value {
        DataRef::Empty => Cell::Empty,
        DataRef::SharedString(text) => Cell::text(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => Cell::text(text),
        DataRef::Bool(truth) => Cell::text(&truth.to_string()),
        DataRef::Int(number) => Cell::Number(*number as f64),
        DataRef::Float(number) => Cell::Number(*number),
        DataRef::DateTime(time) => {
            date::from_serial(time.as_f64(), day_zero).map_or(Cell::Number(time.as_f64()), Cell::Date)
        }
        DataRef::Error(error) => Cell::Error(error.to_string().into()),
    }
}
