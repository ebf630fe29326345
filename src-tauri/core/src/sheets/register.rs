//! A file in which each row has a unique id, such as a book or a list of claims, and the options for importing it.

use super::{
    FileRefusal,
    cell::quoted,
    columns::Column,
    layout::Layout,
    options::ReadOptions,
    reader::read,
    refused::{RefusedRows, RowFault},
    row::Row,
    source,
};
use compact_str::CompactString;
use engine::{Error, Result, likeness};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

#[derive(Clone, Debug, Default, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase", default)]
pub struct ImportOptions {
    pub read: ReadOptions,
    pub dry_run: bool,
    /// Without it, a file with any refused row changes nothing.
    pub take_good_rows: bool,
    /// The digest of a dry run. The import is refused unless the file would still do just what that showed.
    pub confirms: Option<String>,
    /// The person has answered what that dry run questioned.
    pub answered: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum ImportOutcome {
    Imported,
    /// Nothing changed. The counts say what would.
    #[default]
    DryRun,
    /// Nothing changed, because rows were refused.
    Refused,
}

impl ImportOptions {
    pub fn outcome(&self, refused: &RefusedRows) -> ImportOutcome {
        match () {
            _ if refused.count > 0 && !self.take_good_rows => ImportOutcome::Refused,
            _ if self.dry_run => ImportOutcome::DryRun,
            _ => ImportOutcome::Imported,
        }
    }
}

/// A good row.
pub trait Registered: Sized {
    /// The first is the id.
    const COLUMNS: &'static [Column];

    /// A refused row gives all its faults.
    fn read(row: &Row<'_>) -> Result<Self, Vec<RowFault>>;

    fn id(&self) -> &str;

    fn line(&self) -> u32;

    /// Whether it says just what the other says.
    fn repeats(&self, other: &Self) -> bool;
}

#[derive(Debug)]
pub struct Register<T> {
    /// The good rows in order of id, so that they are stored in the order in which they are later read.
    pub entries: Vec<T>,
    pub refused: RefusedRows,
    pub layout: Layout,
    /// For a dry run, and for an import that confirms one.
    pub shown: Option<Shown>,
    /// In order.
    refused_ids: Vec<CompactString>,
}

impl<T: Registered> Register<T> {
    /// It blocks.
    pub fn to_import(path: &Path, options: &ImportOptions) -> Result<Self> {
        if !options.dry_run && options.confirms.is_none() {
            return Self::read(path, &options.read);
        }
        let (register, shown) = Shown::reading(path, options, || Self::read(path, &options.read))?;
        Ok(Self { shown: Some(shown), ..register })
    }

    pub fn read(path: &Path, options: &ReadOptions) -> Result<Self> {
        let (mut entries, mut refused, mut named) = (Vec::new(), RefusedRows::default(), Vec::new());
        let layout = read(path, T::COLUMNS, options, |row| match T::read(row) {
            Ok(entry) => entries.push(entry),
            Err(faults) => {
                refused.add(faults);
                named.extend(row.text(0).ok().flatten().map(|id| (CompactString::from(id), row.line())));
            }
        })?;
        for &line in &layout.rows_above {
            let cause = format!(
                "it looks like a row, but stands above the header on line {}; move it, or say which line is the header",
                layout.header_line
            );
            refused.add([RowFault { line, column: None, cause }]);
        }
        if entries.is_empty() && refused.count == 0 {
            return Err(FileRefusal::EmptyFile.into());
        }
        let repeats = repeats(&entries, &named, &mut refused);
        let mut refused_ids: Vec<CompactString> = named.into_iter().map(|(id, _)| id).collect();
        let repeated = entries.extract_if(.., |entry| repeats.binary_search(&entry.line()).is_ok());
        refused_ids.extend(repeated.map(|entry| entry.id().into()));
        refused_ids.sort_unstable();
        entries.sort_unstable_by(|one, other| one.id().cmp(other.id()));
        entries.shrink_to_fit();
        Ok(Self { entries, refused, layout, shown: None, refused_ids })
    }

    /// Refuses good rows after all, for what only the whole file shows.
    pub fn refuse(&mut self, mut faults: Vec<RowFault>) {
        faults.sort_unstable_by_key(|fault| fault.line);
        let is_refused =
            |entry: &mut T| faults.binary_search_by_key(&entry.line(), |fault| fault.line).is_ok();
        self.refused_ids.extend(self.entries.extract_if(.., is_refused).map(|entry| entry.id().into()));
        self.refused_ids.sort_unstable();
        faults.into_iter().for_each(|fault| self.refused.add([fault]));
    }

    /// The good row with this id.
    pub fn entry(&self, id: &str) -> Option<&T> {
        self.entries.binary_search_by(|entry| entry.id().cmp(id)).ok().map(|index| &self.entries[index])
    }

    /// Whether the file has a row with this id, good or not.
    pub fn names(&self, id: &str) -> bool {
        self.entry(id).is_some()
            || self.refused_ids.binary_search_by(|refused| refused.as_str().cmp(id)).is_ok()
    }
}

/// Refuses good rows that share an id, or a likeness of it, with any other row, and gives their lines in order.
///
/// Nothing says which of two differing rows is right, so neither is taken. Of identical rows the first is.
fn repeats<T: Registered>(
    entries: &[T],
    others: &[(CompactString, u32)],
    refused: &mut RefusedRows,
) -> Vec<u32> {
    let row = |index: usize| match entries.get(index) {
        Some(entry) => (entry.id(), entry.line()),
        None => (others[index - entries.len()].0.as_str(), others[index - entries.len()].1),
    };
    let mut likenesses: Vec<(CompactString, usize)> = (0..entries.len() + others.len())
        .map(|index| (likeness(row(index).0).as_str().into(), index))
        .collect();
    likenesses.sort_unstable();
    let mut lines = Vec::new();
    for group in likenesses.chunk_by(|one, other| one.0 == other.0).filter(|group| group.len() > 1) {
        let (first, second) = (group[0].1, group[1].1);
        let identical =
            group.iter().all(|(_, it)| entries.get(*it).is_some_and(|it| it.repeats(&entries[first])));
        for &(_, index) in group.iter().skip(identical.into()).filter(|(_, index)| *index < entries.len()) {
            let ((id, line), (other_id, other_line)) =
                (row(index), row(if index == first { second } else { first }));
            let clash = match id == other_id {
                true => format!("is also on line {other_line}"),
                false => format!(
                    "differs from {} on line {other_line} only in leading zeros, letter case, spaces or characters \
                     that look the same or cannot be seen",
                    quoted(other_id)
                ),
            };
            refused.add([RowFault::new(
                line,
                T::COLUMNS[0].name,
                format!("{} {clash}; keep one row", quoted(id)),
            )]);
            lines.push(line);
        }
    }
    lines.sort_unstable();
    lines
}

// An import that confirms a preview goes ahead only if the file, and what it would do, are still what was shown.

/// Adds up what a preview shows. Its digest is that of the file, a dash, and that of all that was noted.
#[derive(Clone, Debug)]
pub struct Shown {
    file: String,
    effects: Sha256,
}

impl Shown {
    /// Hashes the file before and after `read`, so that the digest is of what was read.
    pub(super) fn reading<T>(
        path: &Path,
        options: &ImportOptions,
        read: impl FnOnce() -> Result<T>,
    ) -> Result<(T, Self)> {
        let digest = || file_digest(path);
        // Only a file of a size that could be imported is read to its end.
        source::check(path)?;
        let file = digest()?;
        if options.confirms.as_ref().is_some_and(|shown| !shown.starts_with(&file)) {
            return Err(FileRefusal::FileChanged.into());
        }
        let read = read()?;
        if digest()? != file {
            return Err(FileRefusal::FileChanged.into());
        }
        Ok((read, Self { file, effects: Sha256::new() }))
    }

    pub fn note(&mut self, effect: &impl Serialize) {
        self.effects.update(serde_json::to_vec(effect).expect("an effect is plain data"));
    }

    /// Gives the digest, unless the import confirms another.
    pub fn confirm(self, options: &ImportOptions) -> Result<String> {
        let digest = format!("{}-{}", self.file, short(self.effects));
        match &options.confirms {
            Some(shown) if *shown != digest => Err(FileRefusal::PreviewOutdated.into()),
            _ => Ok(digest),
        }
    }
}

fn short(digest: Sha256) -> String {
    hex::encode(&digest.finalize()[..16])
}

pub fn file_digest(path: &Path) -> Result<String> {
    digest_file(path, Sha256::new()).map(short)
}

/// Adds all that a file holds to a digest.
pub fn digest_file(path: &Path, mut digest: Sha256) -> Result<Sha256> {
    let unavailable = |cause| Error::file(path, cause);
    let mut file = BufReader::with_capacity(1 << 16, File::open(path).map_err(unavailable)?);
    while let count @ 1.. = file.fill_buf().map_err(unavailable)?.len() {
        digest.update(file.buffer());
        file.consume(count);
    }
    Ok(digest)
}
