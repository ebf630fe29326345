//! The rows of a file that were refused, and why.

use engine::{Error, ErrorKind, Result};
use serde::Serialize;
use std::fmt::{self, Display};

/// More would help nobody, and a file that is wrong throughout must not fill the memory.
const FAULTS_LISTED_MAX: usize = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
pub struct RowFault {
    pub line: u32,
    /// `None` when the line as a whole is at fault.
    pub column: Option<String>,
    pub cause: String,
}

impl RowFault {
    pub fn new(line: u32, column: &str, cause: impl Display) -> Self {
        Self { line, column: Some(column.into()), cause: cause.to_string() }
    }

    /// A decision's refusal as the fault of its row. An error that any row would have met stays an error.
    pub fn from_error(line: u32, column: &str, error: &Error) -> Result<Self> {
        if error.kind == ErrorKind::Unavailable || error.code == "NotAllowed" {
            return Err(error.clone());
        }
        Ok(Self::new(line, column, &error.message))
    }
}

/// The fault of a form, which has fields but no lines.
impl From<RowFault> for Error {
    fn from(fault: RowFault) -> Self {
        let message = format!("{}: {}", fault.column.unwrap_or_default().replace('_', " "), fault.cause);
        Self { kind: ErrorKind::Refused, code: "InvalidField", message }
    }
}

impl Display for RowFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.column {
            Some(column) => write!(f, "line {}, {column}: {}", self.line, self.cause),
            None => write!(f, "line {}: {}", self.line, self.cause),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, specta::Type)]
pub struct RefusedRows {
    /// Rows, each of which may have several faults.
    pub count: u32,
    /// The first 1,000, in order of line.
    pub faults: Vec<RowFault>,
}

impl RefusedRows {
    /// Counts one row.
    pub fn add(&mut self, faults: impl IntoIterator<Item = RowFault>) {
        self.count += 1;
        for fault in faults {
            let place = self.faults.partition_point(|listed| listed.line <= fault.line);
            if place < FAULTS_LISTED_MAX && self.faults[..place].last() != Some(&fault) {
                self.faults.insert(place, fault);
                self.faults.truncate(FAULTS_LISTED_MAX);
            }
        }
    }
}
