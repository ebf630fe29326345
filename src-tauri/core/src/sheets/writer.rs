//! Writes a table row by row, as CSV or xlsx, in constant memory.

use super::{
    amount::{self},
    cell::Reading,
    workbook::part_name,
};
use chrono::Datelike;
use engine::{Date, Error, Invalid, Money, Readers, Result, put_in_place};
use rust_xlsxwriter::{ExcelDateTime, Format, Workbook, XlsxError};
use std::{
    borrow::Cow,
    fmt::Display,
    fs::File,
    io::{self, Write},
    path::{Path, PathBuf},
};
use tempfile::NamedTempFile;

/// Excel's limits.
const SHEET_ROWS_MAX: u32 = 1_048_576;
const CELL_CHARACTERS_MAX: usize = 32_767;

#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    Empty,
    /// Stays text, whatever it starts with.
    Text(Cow<'a, str>),
    Count(i64),
    /// The number alone; its currency belongs in a column of its own.
    Amount(Money),
    Date(Date),
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Value<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<i64> for Value<'_> {
    fn from(count: i64) -> Self {
        Self::Count(count)
    }
}

impl From<Money> for Value<'_> {
    fn from(amount: Money) -> Self {
        Self::Amount(amount)
    }
}

impl From<Date> for Value<'_> {
    fn from(day: Date) -> Self {
        Self::Date(day)
    }
}

impl<T: Into<Self>> From<Option<T>> for Value<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

impl Display for Value<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) => text.fmt(f),
            Self::Count(count) => count.fmt(f),
            Self::Amount(money) => money.fmt(f),
            Self::Date(day) => day.fmt(f),
        }
    }
}

pub struct TableWriter {
    output: Output,
    /// A file is written under another name and takes its own only when it is whole.
    file: Option<(NamedTempFile, PathBuf)>,
}

enum Output {
    Csv(Box<csv::Writer<Box<dyn Write + Send>>>),
    Xlsx(Box<Sheets>, File),
}

impl TableWriter {
    /// Writes xlsx if the name ends so, on a sheet called `title` (20 characters at most), and otherwise CSV.
    pub fn create(path: &Path, title: &str, headers: &[&str]) -> Result<Self> {
        Self::create_for(Readers::Owner, path, title, headers)
    }

    pub fn create_for(readers: Readers, path: &Path, title: &str, headers: &[&str]) -> Result<Self> {
        let unavailable = |cause| Error::file(path, cause);
        let draft = readers.draft(path).map_err(unavailable)?;
        let mut file = draft.reopen().map_err(unavailable)?;
        let output = if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("xlsx")) {
            Output::Xlsx(Sheets::new(title, headers, SHEET_ROWS_MAX).map_err(unwritten)?.into(), file)
        } else {
            // Without the mark, Excel reads UTF-8 as the machine's old code page.
            file.write_all("\u{feff}".as_bytes()).map_err(unavailable)?;
            Self::csv(file, headers)?.output
        };
        Ok(Self { output, file: Some((draft, path.into())) })
    }

    /// Plain UTF-8 CSV, as for standard output.
    pub fn csv(to: impl Write + Send + 'static, headers: &[&str]) -> Result<Self> {
        let csv = csv::Writer::from_writer(Box::new(to) as Box<dyn Write + Send>);
        let mut writer = Self { output: Output::Csv(csv.into()), file: None };
        writer.row(&headers.iter().map(|header| Value::from(*header)).collect::<Vec<_>>())?;
        Ok(writer)
    }

    pub fn row(&mut self, values: &[Value<'_>]) -> Result<()> {
        match &mut self.output {
            Output::Csv(csv) => {
                values.iter().try_for_each(|value| csv.write_field(&*field(value))).map_err(cut_short)?;
                csv.write_record(None::<&[u8]>).map_err(cut_short)
            }
            Output::Xlsx(sheets, _) => sheets.row(values).map_err(unwritten),
        }
    }

    /// Goes on with another table, on a sheet of its own. A CSV file has room for only one.
    pub fn next_table(&mut self, title: &str, headers: &[&str]) -> Result<()> {
        match &mut self.output {
            Output::Csv(_) => Err(Invalid::InvalidText("a workbook's name must end in .xlsx".into()).into()),
            Output::Xlsx(sheets, _) => sheets.begin_table(title, headers).map_err(unwritten),
        }
    }

    /// It blocks while a workbook is packed.
    pub fn finish(self) -> Result<()> {
        match self.output {
            Output::Csv(mut csv) => csv.flush().map_err(|cause| cut_short(cause.into()))?,
            Output::Xlsx(mut sheets, file) => sheets.book.save_to_writer(file).map_err(unwritten)?,
        }
        let Some((draft, path)) = self.file else { return Ok(()) };
        put_in_place(draft, &path).map_err(|cause| Error::file(&path, cause))
    }
}

fn unwritten(cause: impl Display) -> Error {
    Error::unavailable("ExportFailed", format!("the table could not be written: {cause}"))
}

/// A reader that has seen enough, such as `head`, is told apart from a full disk.
fn cut_short(cause: csv::Error) -> Error {
    match cause.kind() {
        csv::ErrorKind::Io(cause) if cause.kind() == io::ErrorKind::BrokenPipe => {
            Error::unavailable("OutputClosed", cause)
        }
        _ => unwritten(cause),
    }
}

fn field<'a>(value: &'a Value<'_>) -> Cow<'a, str> {
    match value {
        Value::Empty => "".into(),
        Value::Text(text) if text.trim_start().starts_with(['=', '+', '-', '@']) => format!("'{text}").into(),
        Value::Text(text) => with_apostrophe_kept(text),
        Value::Count(count) => count.to_string().into(),
        Value::Amount(money) => {
            // 8.505 dinars could be read as 8505; 8.5050 cannot.
            let text = money.decimal();
            let in_doubt = matches!(amount::reading(&text), Ok(Reading::Ambiguous(_)));
            if in_doubt { text + "0" } else { text }.into()
        }
        Value::Date(day) => day.to_string().into(),
    }
}

/// Doubles a leading apostrophe that the reader would take for the mark of a text cell.
fn with_apostrophe_kept(text: &str) -> Cow<'_, str> {
    match text.strip_prefix('\'') {
        Some(rest) if !rest.starts_with(char::is_lowercase) => format!("'{text}").into(),
        _ => text.into(),
    }
}

/// Each table on as many sheets as it needs, each with the header.
struct Sheets {
    book: Workbook,
    title: String,
    headers: Vec<String>,
    rows_max: u32,
    sheets: usize,
    /// How many of them the latest table has.
    parts: usize,
    next_row: u32,
    date: Format,
    /// By number of decimals.
    amounts: [Format; 4],
}

impl Sheets {
    fn new(title: &str, headers: &[&str], rows_max: u32) -> Result<Self, XlsxError> {
        let format = |pattern| Format::new().set_num_format(pattern);
        let mut sheets = Self {
            book: Workbook::new(),
            title: String::new(),
            headers: Vec::new(),
            rows_max,
            sheets: 0,
            parts: 0,
            next_row: 0,
            date: format("yyyy-mm-dd"),
            amounts: ["#,##0", "#,##0.0", "#,##0.00", "#,##0.000"].map(format),
        };
        sheets.begin_table(title, headers)?;
        Ok(sheets)
    }

    fn begin_table(&mut self, title: &str, headers: &[&str]) -> Result<(), XlsxError> {
        self.headers = headers.iter().map(|header| header.to_string()).collect();
        (self.title, self.parts) = (title.into(), 0);
        self.begin_part()
    }

    fn begin_part(&mut self) -> Result<(), XlsxError> {
        (self.sheets, self.parts, self.next_row) = (self.sheets + 1, self.parts + 1, 1);
        let sheet = self.book.add_worksheet_with_constant_memory()?;
        sheet.set_name(part_name(&self.title, self.parts))?.set_freeze_panes(1, 0)?;
        for (column, header) in (0..).zip(&self.headers) {
            sheet.set_column_width(column, header.len().max(16) as f64 + 2.0)?;
            sheet.write_string_with_format(0, column, header, &Format::new().set_bold())?;
        }
        Ok(())
    }

    fn row(&mut self, values: &[Value<'_>]) -> Result<(), XlsxError> {
        if self.next_row == self.rows_max {
            self.begin_part()?;
        }
        let (sheet, row) = (self.book.worksheet_from_index(self.sheets - 1)?, self.next_row);
        for (column, value) in (0..).zip(values) {
            match value {
                Value::Empty => continue,
                Value::Text(text) => {
                    let text: String = with_apostrophe_kept(text).chars().take(CELL_CHARACTERS_MAX).collect();
                    sheet.write_string(row, column, text)?
                }
                Value::Count(count) => sheet.write_number(row, column, *count as f64)?,
                Value::Amount(money) => {
                    let decimals = money.currency.decimals();
                    let number = money.cents as f64 / f64::from(10u32.pow(decimals));
                    sheet.write_number_with_format(row, column, number, &self.amounts[decimals as usize])?
                }
                Value::Date(day) => {
                    let day = ExcelDateTime::from_ymd(day.year() as u16, day.month() as u8, day.day() as u8)?;
                    sheet.write_datetime_with_format(row, column, day, &self.date)?
                }
            };
        }
        self.next_row += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sheets::options::ReadOptions;
    use crate::sheets::tests::file;
    use crate::sheets::tests::rows_of;

    #[test]
    fn text_that_looks_like_a_formula_stays_text_in_csv() {
        for text in ["=1+1", "+49 30", "-x", "@SUM(A1)", "\t=1"] {
            assert_eq!(field(&text.into()), format!("'{text}"));
        }
        assert_eq!(field(&Money::eur(-500).into()), "-5.00");
    }

    #[test]
    fn rows_beyond_a_sheet_go_on_in_the_next_and_are_read_back() {
        let mut sheets = Sheets::new("Book", &["id", "name", "amount", "day"], 3).unwrap();
        let day: Date = "2027-01-31".parse().unwrap();
        for id in 1..=5 {
            sheets.row(&[id.into(), "=Ada".into(), Money::eur(8510).into(), day.into()]).unwrap();
        }
        assert_eq!(sheets.parts, 3);
        let rows = rows_of(&file(sheets.book.save_to_buffer().unwrap()), &ReadOptions::default()).unwrap();
        assert_eq!(rows, (1..=5).map(|id| format!("{id}|=Ada|85.10 EUR|2027-01-31")).collect::<Vec<_>>());
    }

    #[test]
    fn an_unfinished_export_leaves_the_old_file_alone() {
        let old = file("old");
        drop(TableWriter::create(old.path(), "Book", &["id"]).unwrap());
        assert_eq!(std::fs::read(old.path()).unwrap(), b"old");
    }
}
