//! A file as a choice of tables: the sheets of a workbook, or one text split at each likely separator.

use super::{FILE_BYTES_MAX, FileRefusal, cell::Line, delimited::Delimited, workbook::Workbook};
use engine::{Date, Error, Result};
use std::{fs::File, io::Read, path::Path};

/// Takes a line, and says whether it wants another.
pub(super) type Visit<'a> = &'a mut dyn FnMut(&Line) -> Result<bool>;

pub(super) trait Source {
    fn tables(&self) -> usize;

    /// Hands over the filled rows of one table, from its top.
    fn scan(&mut self, table: usize, visit: Visit<'_>) -> Result<()>;

    /// The name of each table, if they are sheets.
    fn sheets(&self) -> &[String] {
        &[]
    }

    /// The day from which a workbook counts its dates.
    fn day_zero(&self) -> Option<Date> {
        None
    }
}

/// Gives the file's size.
pub(super) fn check(path: &Path) -> Result<u64> {
    let metadata = path.metadata().map_err(|cause| Error::file(path, cause))?;
    if !metadata.is_file() {
        return Err(Error::file(path, "not a file"));
    }
    if metadata.len() > FILE_BYTES_MAX {
        return Err(FileRefusal::FileTooLarge("the file is larger than 1 GB".into()).into());
    }
    Ok(metadata.len())
}

/// Goes by the first bytes, as a file's name often misleads.
pub(super) fn open(path: &Path, encoding: Option<&str>) -> Result<Box<dyn Source>> {
    let (bytes, unavailable) = (check(path)?, |cause| Error::file(path, cause));
    let mut start = Vec::new();
    File::open(path).and_then(|file| file.take(4).read_to_end(&mut start)).map_err(unavailable)?;
    match &start[..] {
        b"PK\x03\x04" => Ok(Box::new(Workbook::open(path, bytes)?)),
        b"\xd0\xcf\x11\xe0" => Err(FileRefusal::UnreadableFile(
            "this is an old .xls workbook or one with a password; save it as .xlsx without a password, or as CSV"
                .into(),
        )
        .into()),
        _ => Ok(Box::new(Delimited::open(path, encoding)?)),
    }
}
