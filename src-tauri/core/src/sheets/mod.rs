//! Tables in CSV and xlsx files: read as people really save them, and written so that text stays text.
//!
//! A caller lists its [`Column`]s and gets one [`Row`] at a time. Nothing here knows what the rows mean.

mod amount;
mod cell;
mod columns;
mod date;
mod delimited;
mod layout;
mod matching;
mod options;
mod reader;
mod refused;
mod register;
mod row;
mod source;
mod unmatched;
pub mod usual;
mod workbook;
mod writer;

#[cfg(test)]
pub(crate) mod tests;

pub use amount::{Amount, DecimalMark, typed_amount};
pub use cell::quoted;
pub use columns::{Column, Holds, Signs, Words};
pub use date::DateOrder;
pub use layout::{Heading, Layout, Word};
pub use options::{Fed, Matchings, ReadOptions};
pub use reader::{layout, read, read_form};
pub use refused::{RefusedRows, RowFault};
pub use register::{ImportOptions, ImportOutcome, Register, Registered, Shown, digest_file, file_digest};
pub use row::Row;
pub use writer::{TableWriter, Value};

use engine::Refusal;

pub const FILE_BYTES_MAX: u64 = 1 << 30;
pub const ROWS_MAX: u32 = 2_000_000;
pub const COLUMNS_MAX: usize = 1000;
pub const TEXT_CHARACTERS_MAX: usize = 300;
pub const ROW_BYTES_MAX: u64 = 1 << 20;
/// How many filled rows may stand above the header.
pub const TITLE_ROWS_MAX: usize = 100;

/// Why a whole file cannot be used. What is wrong with one row is a [`RowFault`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
pub enum FileRefusal {
    #[error("{0}")]
    UnreadableFile(String),
    #[error(
        "line {0} is not UTF-8 text; save the file as \"CSV UTF-8\" or as xlsx, or say which encoding it has"
    )]
    NotUtf8(u32),
    #[error("there is no encoding {0}; usual ones are windows-1252 and macintosh")]
    UnknownEncoding(String),
    #[error("{0}; split it into smaller files")]
    FileTooLarge(String),
    #[error("the file holds no rows")]
    EmptyFile,
    #[error(
        "no column was found for {missing}. Line {line} has the headers {found}; rename one, or say which \
         header is which column"
    )]
    MissingColumns { missing: String, line: u32, found: String },
    #[error("the headers {first} and {second} could both be {column}; rename one, or say which to use")]
    AmbiguousColumns { column: &'static str, first: String, second: String },
    #[error(
        "line {0} looks like a row, not like headers; put a line of headers above the rows, or say which line has them"
    )]
    NoHeader(u32),
    #[error("line {0} is empty or beyond the end of the file, so it cannot be the header")]
    UnknownLine(u32),
    #[error(
        "{0}. That decides what is billed or paid, so match each such header to its column, or ignore it by name"
    )]
    UndecidedColumns(String),
    #[error("{value} is no value of the column {column}")]
    UnknownValue { column: &'static str, value: String },
    #[error("there is no column called {name}; the columns are {known}")]
    UnknownColumn { name: String, known: String },
    #[error("the file has no header {0}")]
    UnknownHeader(String),
    #[error("the sheets {0} all hold such a table; say which sheet to read")]
    SeveralSheets(String),
    #[error("the workbook has no sheet {name}; it has {known}")]
    UnknownSheet { name: String, known: String },
    #[error("the file has changed since it was previewed, so nothing was imported. Preview it again")]
    FileChanged,
    #[error("the file would no longer do what its preview showed, so nothing was imported. Preview it again")]
    PreviewOutdated,
}

impl Refusal for FileRefusal {}
