//! Reads the files of the EU, the UN and OFAC, and an insurer's own table. A file is known by its content.

mod tables;
#[cfg(test)]
mod tests;
mod xml;

use super::{ScreeningRefusal, entry::Entry};
use crate::sheets::ReadOptions;
use engine::{Date, Error, Result};
use std::{
    collections::BTreeMap,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

/// Eight times the EU's list.
pub const FILE_BYTES_MAX: u64 = 200 << 20;

/// In the order in which they are read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Format {
    EuXml,
    EuCsv,
    Un,
    OfacEntries,
    OfacAliases,
    Own,
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        let start = bytes_of(path, 4096)?;
        let (start, ..) = encoding_rs::UTF_8.decode(&start);
        let mut fields = start.splitn(4, ',');
        let mut is_a_number = || fields.next().is_some_and(|it| it.parse::<u32>().is_ok());
        let is_xml = start.trim_start().starts_with('<');
        Ok(match (is_a_number(), is_a_number()) {
            _ if is_xml && start.contains("CONSOLIDATED_LIST") => Self::Un,
            _ if is_xml => Self::EuXml,
            _ if start.contains("Entity_LogicalId") => Self::EuCsv,
            (true, true) if start.contains("-0- ") => Self::OfacAliases,
            (true, false) if start.contains("-0- ") => Self::OfacEntries,
            _ => Self::Own,
        })
    }

    pub fn list(self) -> &'static str {
        match self {
            Self::EuXml | Self::EuCsv => "eu",
            Self::Un => "un",
            Self::OfacEntries | Self::OfacAliases => "ofac",
            Self::Own => "own",
        }
    }
}

/// A whole list, as its files give it.
#[derive(Debug, Default)]
pub struct Edition {
    pub list: &'static str,
    /// In order of id.
    pub entries: Vec<Entry>,
    pub generated_on: Option<Date>,
}

/// What the files of one list have said so far.
#[derive(Default)]
struct Draft {
    entries: BTreeMap<String, Entry>,
    generated_on: Option<Date>,
}

impl Draft {
    fn entry(&mut self, id: &str) -> &mut Entry {
        self.entries.entry(id.into()).or_insert_with(|| Entry { id: id.into(), ..Entry::default() })
    }
}

/// Why a file cannot be used. The caller adds its name.
enum Fault {
    Truncated,
    Unreadable(String),
}

/// One edition for each list that the files are of. It blocks.
pub fn read_lists(paths: &[PathBuf], options: &ReadOptions) -> Result<Vec<Edition>> {
    let mut files = paths.iter().map(|path| Ok((Format::of(path)?, path))).collect::<Result<Vec<_>>>()?;
    files.sort();
    let edition = |files: &[(Format, &PathBuf)]| {
        let mut draft = Draft::default();
        files.iter().try_for_each(|(format, path)| read_file(*format, path, options, &mut draft))?;
        let mut entries: Vec<Entry> = draft.entries.into_values().collect();
        entries.iter_mut().for_each(Entry::tidy);
        if entries.iter().all(|entry| entry.names.is_empty()) {
            return Err(refusal(files[0].1, Fault::Unreadable("it holds no names".into())));
        }
        Ok(Edition { list: files[0].0.list(), entries, generated_on: draft.generated_on })
    };
    files.chunk_by(|one, other| one.0.list() == other.0.list()).map(edition).collect()
}

fn read_file(format: Format, path: &Path, options: &ReadOptions, draft: &mut Draft) -> Result<()> {
    let read = match format {
        Format::Own => return tables::own(path, options, draft).map_err(|fault| refusal(path, fault)),
        Format::EuXml | Format::Un => xml::read,
        Format::EuCsv => tables::eu,
        Format::OfacEntries => tables::ofac_entries,
        Format::OfacAliases => tables::ofac_aliases,
    };
    let bytes = bytes_of(path, FILE_BYTES_MAX)?;
    if bytes.len() as u64 == FILE_BYTES_MAX {
        return Err(refusal(path, Fault::Unreadable("it is larger than 200 MB".into())));
    }
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    read(&text, draft).map_err(|fault| refusal(path, fault))?;
    match is_garbled {
        true => {
            Err(refusal(path, Fault::Unreadable("it is not UTF-8 text; load it as it was published".into())))
        }
        false => Ok(()),
    }
}

fn bytes_of(path: &Path, most: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    read.map(|_| bytes).map_err(|cause| Error::file(path, cause))
}

fn refusal(path: &Path, fault: Fault) -> Error {
    let file = path.file_name().unwrap_or_default().display().to_string();
    match fault {
        Fault::Truncated => ScreeningRefusal::ListTruncated(file).into(),
        Fault::Unreadable(cause) => ScreeningRefusal::ListUnreadable { file, cause }.into(),
    }
}

/// The EU calls an alias "low quality" in a remark, and not always in that spelling.
fn is_low_quality(remark: &str) -> bool {
    let remark = remark.to_lowercase();
    let words: Vec<&str> =
        remark.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    words.windows(2).any(|pair| strsim::osa_distance(&pair.concat(), "lowquality") <= 2)
}

/// The EU gives a birth as a day, a year, a range of years, or several of these.
fn eu_birth(day: &str, year: &str, (from, to): (&str, &str)) -> String {
    match (day, year) {
        ("", "") if from.is_empty() != to.is_empty() => String::new(),
        ("", "") => format!("{from} to {to}"),
        ("", year) => year.into(),
        (day, _) => day.into(),
    }
}
