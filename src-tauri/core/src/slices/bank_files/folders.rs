//! Where files meet the bank's client.

use crate::{
    domain::{
        error::{Error, Result},
        settings::Settings,
    },
    machine::{Machine, SEPA_INBOX, SEPA_OUTBOX},
};
use serde::Serialize;
use std::{
    fs, io,
    path::{Path, PathBuf},
};

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename = "BankFolders")]
pub struct Folders {
    /// Without one, a person saves and uploads each file.
    pub outbox: Option<PathBuf>,
    pub inbox: Option<PathBuf>,
}

impl Folders {
    /// A rehearsal store keeps to its own data folder, so its files never reach a bank's client.
    pub fn of(machine: &Machine, settings: &Settings) -> Self {
        let folder = |own: &str, setting| match settings.rehearsal {
            true => Some(machine.data_dir().join(own)),
            false => machine.folder(setting),
        };
        Self { outbox: folder("outbox", &SEPA_OUTBOX), inbox: folder("inbox", &SEPA_INBOX) }
    }
}

pub(super) fn at<T>(path: &Path, outcome: io::Result<T>) -> Result<T> {
    outcome.map_err(|cause| Error::file(path, cause))
}

pub(super) fn create(folder: &Path) -> Result<()> {
    at(folder, fs::create_dir_all(folder))
}

/// The visible files of a folder, in order of name. The folder is made if it is missing.
pub(super) fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    create(folder)?;
    let entries = at(folder, fs::read_dir(folder))?.flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files: Vec<PathBuf> = visible.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    files.sort();
    Ok(files)
}

/// Another worker may have moved it a moment ago, which is as good.
pub(super) fn move_file(from: &Path, to: &Path) -> Result<()> {
    match fs::rename(from, to) {
        Err(_) if !at(from, from.try_exists())? => Ok(()),
        moved => at(to, moved),
    }
}

pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
