//! CSV and its relatives, with any usual separator.

use super::{
    COLUMNS_MAX, FileRefusal, ROW_BYTES_MAX,
    cell::{Cell, Line, quoted},
    source::{Source, Visit},
};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use engine::{Error, Result};
use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

const SAMPLE_BYTES: usize = 64 * 1024;

pub(super) struct Delimited {
    path: PathBuf,
    encoding: Option<&'static Encoding>,
    separators: Vec<u8>,
    /// Lines end in a bare carriage return, as in Excel's "CSV (Macintosh)".
    ends_in_return: bool,
}

impl Delimited {
    pub fn open(path: &Path, encoding: Option<&str>) -> Result<Self> {
        let named = |name: &str| {
            Encoding::for_label_no_replacement(name.as_bytes())
                .ok_or(FileRefusal::UnknownEncoding(quoted(name)))
        };
        let encoding = encoding.map(named).transpose()?;
        let mut file =
            Self { path: path.into(), encoding, separators: b",;\t|".into(), ends_in_return: false };
        let mut start = Vec::new();
        file.text()
            .and_then(|text| text.take(SAMPLE_BYTES as u64).read_to_end(&mut start))
            .map_err(|cause| Error::file(path, cause))?;
        if start.contains(&0) || start.starts_with(b"%PDF") {
            let cause = "this is neither CSV nor xlsx; save it as \"CSV UTF-8\" or as an Excel workbook";
            return Err(FileRefusal::UnreadableFile(cause.into()).into());
        }
        let count = |wanted: u8| start.iter().filter(|byte| **byte == wanted).count();
        file.ends_in_return = count(b'\r') > 2 * count(b'\n');
        if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', separator @ (b'\t' | b' '..=b'~'), ..] =
            start[..]
        {
            file.separators = vec![separator];
        }
        Ok(file)
    }

    /// The file as UTF-8. A byte order mark outranks the stated encoding.
    fn text(&self) -> io::Result<impl Read + use<>> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder.encoding(self.encoding).bom_override(true).strip_bom(true);
        Ok(LineFeeds { text: decoder.build(File::open(&self.path)?), from_returns: self.ends_in_return })
    }
}

impl Source for Delimited {
    fn tables(&self) -> usize {
        self.separators.len()
    }

    fn scan(&mut self, table: usize, visit: Visit<'_>) -> Result<()> {
        let separator = self.separators[table];
        let text = self.text().map_err(|cause| Error::file(&self.path, cause))?;
        // Every record ends at a line feed, the last one too, so the reader's count of lines is exact.
        let mut reader = (csv::ReaderBuilder::new().has_headers(false).flexible(true))
            .delimiter(separator)
            .terminator(csv::Terminator::Any(b'\n'))
            .from_reader(text.chain(&b"\n"[..]).take(ROW_BYTES_MAX));
        let (mut record, mut line, mut widest) = (csv::ByteRecord::new(), Line::default(), 0);
        loop {
            reader.get_mut().set_limit(ROW_BYTES_MAX);
            let more =
                reader.read_byte_record(&mut record).map_err(|cause| Error::file(&self.path, cause))?;
            let breaks = record.as_slice().iter().filter(|byte| **byte == b'\n').count() as u64;
            line.number =
                (reader.position().line() - breaks).saturating_sub(1).max(line.number as u64 + 1) as u32;
            let unreadable =
                |cause| Err(FileRefusal::UnreadableFile(format!("line {} {cause}", line.number)).into());
            if breaks > 0 && record.iter().any(|cell| holds_a_row(cell, separator, widest)) {
                return unreadable(
                    "opens a quotation mark that swallows the lines after it; close or remove it",
                );
            } else if reader.get_ref().limit() == 0 {
                return unreadable("is longer than 1 MB");
            } else if record.len() > COLUMNS_MAX {
                return unreadable("has more than 1,000 columns");
            } else if !more {
                return Ok(());
            }
            widest = widest.max(record.len());
            line.cells.clear();
            for bytes in &record {
                line.cells.push(cell(str::from_utf8(bytes).map_err(|_| FileRefusal::NotUtf8(line.number))?));
            }
            if !line.cells.iter().all(Cell::is_empty) && !visit(&line)? {
                return Ok(());
            }
        }
    }
}

fn cell(text: &str) -> Cell {
    // Exports write ="00123" to keep a spreadsheet from dropping the zeros.
    let wrapped = text.trim_end().strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    Cell::text(wrapped.unwrap_or(text))
}

/// A stray quotation mark makes one cell of many rows, which would otherwise vanish without a word.
fn holds_a_row(cell: &[u8], separator: u8, width: usize) -> bool {
    let mut later_lines = cell.split(|byte| *byte == b'\n').skip(1);
    width > 2 && later_lines.any(|line| line.split(|byte| *byte == separator).count() >= width)
}

struct LineFeeds<R> {
    text: R,
    from_returns: bool,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.text.read(buffer)?;
        if self.from_returns {
            buffer[..count].iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b'\n');
        }
        Ok(count)
    }
}
