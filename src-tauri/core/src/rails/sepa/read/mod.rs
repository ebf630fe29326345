//! Reads pain.002, camt.052, camt.053 and camt.054, alone or in a zip, one entry at a time.
//!
//! Real banks' files often fail their schemas, so elements are matched by local name and unknown ones are ignored.

mod amount;
mod other_formats;
pub mod rows;
mod section;
mod statement;
mod status;
pub(super) mod walk;

pub use amount::Amount;
pub use other_formats::other_format;
pub use section::Section;
pub use statement::{Detail, Entry, is_placeholder};
pub use status::{BatchStatus, PaymentStatus, Status, StatusReport};

use engine::{Error, Refusal, Result};
use std::{
    fs::File,
    io::{BufRead, BufReader, Read, Seek},
    path::Path,
};
use walk::{Node, walk};

/// A statement with a million detailed debits takes about half of this. It holds for a zip once unpacked, too.
pub const BYTES_MAX: u64 = 2_000_000_000;
pub const ZIP_MEMBERS_MAX: usize = 5_000;
/// In one statement entry or one status report, which are held in memory whole.
pub const PAYMENTS_TOGETHER_MAX: usize = 500_000;

#[derive(Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
pub enum Unreadable {
    #[error("it is not a pain.002, camt.052, camt.053 or camt.054 file, nor a zip of them")]
    NotABankFile,

    #[error("it ends too early. Fetch it from the bank again")]
    BankFileTruncated,
    #[error("it is broken: {0}")]
    BankFileBroken(String),
    #[error("it has a DOCTYPE, which no bank file needs")]
    DoctypeRefused,
    #[error("it is past the limit of {0}")]
    BankFileTooLarge(&'static str),
}

impl Refusal for Unreadable {}

const TOO_MANY_BYTES: Unreadable = Unreadable::BankFileTooLarge("2 GB");
const TOO_MANY_PAYMENTS: Unreadable = Unreadable::BankFileTooLarge("500,000 payments in one entry or report");

impl Unreadable {
    fn in_file(self, name: &str) -> Error {
        let refusal = Error::from(self);
        Error { message: format!("{name}: {}", refusal.message), ..refusal }
    }
}

#[derive(Clone, Copy)]
pub enum Item<'a> {
    Entry(&'a Entry),
    Report(&'a StatusReport),
    /// It comes after its entries.
    Section(&'a Section),
}

/// Where an item stands.
pub struct Origin<'a> {
    /// The file, or the member of a zip.
    pub file: &'a str,
    /// Such as `camt.053.001.02`.
    pub message_type: &'a str,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Overview {
    /// Each type once.
    pub message_types: Vec<String>,
    /// Members of a zip that are no bank files, such as a statement in PDF.
    pub members_skipped: usize,
}

/// Items come before the end of the file is seen, so nothing may act on them until this has returned `Ok`.
pub fn read_path(path: &Path, each: &mut dyn FnMut(&Origin, Item)) -> Result<Overview> {
    let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy();
    let unavailable = |cause| Error::file(path, cause);
    let about = path.metadata().map_err(unavailable)?;
    if !about.is_file() {
        return Err(Unreadable::NotABankFile.in_file(&name));
    }
    if about.len() > BYTES_MAX {
        return Err(TOO_MANY_BYTES.in_file(&name));
    }
    let source = BufReader::with_capacity(1 << 16, File::open(path).map_err(unavailable)?);
    read(&name, source, each).map_err(|error| {
        match other_format(path).filter(|_| error.code == "NotABankFile") {
            Some(format) => Error { message: format!("{}. It looks like {format}", error.message), ..error },
            None => error,
        }
    })
}

#[cfg(test)]
pub fn read_bytes(name: &str, bytes: &[u8], each: &mut dyn FnMut(&Origin, Item)) -> Result<Overview> {
    read(name, std::io::Cursor::new(bytes), each)
}

fn read(
    name: &str,
    mut source: impl BufRead + Seek,
    each: &mut dyn FnMut(&Origin, Item),
) -> Result<Overview> {
    let mut overview = Overview::default();
    if source.fill_buf().map_err(|cause| Error::file(name.as_ref(), cause))?.starts_with(b"PK") {
        read_zip(name, source, &mut overview, each)?;
    } else {
        read_xml(name, &mut source, &mut overview, each).map_err(|cause| cause.in_file(name))?;
    }
    Ok(overview)
}

fn read_zip(
    name: &str,
    source: impl Read + Seek,
    overview: &mut Overview,
    each: &mut dyn FnMut(&Origin, Item),
) -> Result<()> {
    let broken = |cause: zip::result::ZipError| Unreadable::BankFileBroken(cause.to_string()).in_file(name);
    let mut archive = zip::ZipArchive::new(source).map_err(broken)?;
    if archive.len() > ZIP_MEMBERS_MAX {
        return Err(Unreadable::BankFileTooLarge("5,000 files in a zip").in_file(name));
    }
    if archive.decompressed_size().is_some_and(|bytes| bytes > BYTES_MAX.into()) {
        return Err(TOO_MANY_BYTES.in_file(name));
    }
    let mut bytes_left = BYTES_MAX;
    for index in 0..archive.len() {
        let member = archive.by_index(index).map_err(broken)?;
        let inner = member.name().map_err(broken)?.into_owned();
        if member.is_dir() || inner.rsplit('/').next().is_some_and(|base| base.starts_with('.')) {
            continue;
        }
        let size = member.size();
        bytes_left = bytes_left.checked_sub(size).ok_or_else(|| TOO_MANY_BYTES.in_file(name))?;
        // One byte more than it claims, so that the member's checksum is reached and checked.
        let mut content = BufReader::with_capacity(1 << 16, member.take(size + 1));
        let outcome = match inner.to_ascii_lowercase().ends_with(".zip") {
            true => Err(Unreadable::BankFileBroken("it is a zip inside a zip. Unpack the outer one".into())),
            false => read_xml(&inner, &mut content, overview, each),
        };
        match outcome {
            Err(Unreadable::NotABankFile) => overview.members_skipped += 1,
            outcome => outcome.map_err(|cause| cause.in_file(&format!("{inner} in {name}")))?,
        }
    }
    match overview.message_types.is_empty() {
        true => Err(Unreadable::NotABankFile.in_file(name)),
        false => Ok(()),
    }
}

enum Message {
    Statement(Box<statement::Reading>),
    Status(Box<status::Reading>),
}

fn read_xml(
    file: &str,
    source: &mut dyn BufRead,
    overview: &mut Overview,
    each: &mut dyn FnMut(&Origin, Item),
) -> Result<(), Unreadable> {
    const ROOTS: &[&str] = &["CstmrPmtStsRpt", "BkToCstmrStmt", "BkToCstmrDbtCdtNtfctn", "BkToCstmrAcctRpt"];
    let (mut message, mut message_type) = (None, String::new());
    walk(source, ROOTS, &mut |node| {
        let origin = Origin { file, message_type: &message_type };
        match (node, &mut message) {
            (Node::Message { root, version }, _) => {
                let (family, reading) = match root {
                    "CstmrPmtStsRpt" => ("pain.002", Message::Status(Box::default())),
                    "BkToCstmrStmt" => ("camt.053", Message::Statement(Box::default())),
                    "BkToCstmrDbtCdtNtfctn" => ("camt.054", Message::Statement(Box::default())),
                    _ => ("camt.052", Message::Statement(Box::default())),
                };
                message = Some(reading);
                message_type = if version.starts_with(family) { version } else { family }.into();
                if !overview.message_types.contains(&message_type) {
                    overview.message_types.push(message_type.clone());
                }
            }
            (Node::Closed(element), Some(Message::Statement(reading))) => {
                reading.take(&element)?.iter().for_each(|entry| each(&origin, Item::Entry(entry)));
                reading.finished_section(&element).iter().for_each(|it| each(&origin, Item::Section(it)));
            }
            (Node::Closed(element), Some(Message::Status(reading))) => {
                reading.take(&element)?.iter().for_each(|report| each(&origin, Item::Report(report)));
            }
            (Node::Closed(_), None) => {}
        }
        Ok(())
    })
}

#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;
