//! The outbox and inbox folders that are shared with the bank's client.

use crate::{
    machine::Machine,
    payments::bank::{self, BankFormat, findings::key},
};
use engine::{Error, Result, Settings};
use serde::Serialize;
use sha2::{Digest, Sha256};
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
        let BankFormat { outbox, inbox, .. } = bank::format();
        Self { outbox: folder("outbox", outbox), inbox: folder("inbox", inbox) }
    }

    /// Reaches each folder as a worker would, and writes a hidden file in it and removes that again. It blocks.
    pub fn check(&self, machine: &Machine) -> Result<()> {
        for (folder, setting) in [(&self.outbox, bank::format().outbox), (&self.inbox, bank::format().inbox)]
        {
            let Some(folder) = folder else { continue };
            match reach(machine, folder).and_then(|()| at(folder, tempfile::NamedTempFile::new_in(folder))) {
                Err(error) if error.code != "InvalidMachineSetting" => {
                    return Err(
                        setting.refuse(format!("must be a folder that Owed can write to: {}", error.message))
                    );
                }
                written => drop(written?),
            }
        }
        Ok(())
    }
}

pub(crate) fn at<T>(path: &Path, outcome: io::Result<T>) -> Result<T> {
    outcome.map_err(|cause| Error::file(path, cause))
}

pub(crate) fn create(folder: &Path) -> Result<()> {
    at(folder, fs::create_dir_all(folder))
}

/// Makes an outbox or inbox the first time that this machine uses it. One that has gone since may be a share that is
/// not mounted, and a new folder in its place would look as if the bank's client had emptied it.
pub(crate) fn reach(machine: &Machine, folder: &Path) -> Result<()> {
    let marks = machine.data_dir().join("bank-folders");
    let used_before = marks.join(key(&[&folder.to_string_lossy()]));
    if !used_before.exists() {
        create(folder).and(create(&marks))?;
        at(&used_before, fs::write(&used_before, ""))?;
    }
    // In one folder for both, Owed would take its own files for the bank's answers.
    let real = |path: &Path| path.canonicalize().ok();
    let is_this = |setting| {
        machine.folder(setting).and_then(|named| real(&named)).is_some_and(|it| Some(it) == real(folder))
    };
    let BankFormat { outbox, inbox, .. } = bank::format();
    if is_this(outbox) && is_this(inbox) {
        return Err(outbox.refuse("must be another folder than the inbox"));
    }
    let cause = "this folder has gone. Mount its share again, or make it anew if it was deleted";
    folder.is_dir().then_some(()).ok_or_else(|| Error::file(folder, cause))
}

/// Of all that a file holds, after what the digest has been given already.
pub(super) fn digest_of(path: &Path, digest: Sha256) -> Result<String> {
    Ok(hex::encode(&crate::sheets::digest_file(path, digest)?.finalize()[..10]))
}

/// The visible files of a folder, in order of name.
pub(crate) fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = at(folder, fs::read_dir(folder))?.flatten();
    let visible = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let mut files: Vec<PathBuf> = visible.map(|entry| entry.path()).filter(|path| path.is_file()).collect();
    files.sort();
    Ok(files)
}

/// Another worker may have moved it a moment ago, which is as good.
pub(crate) fn move_file(from: &Path, to: &Path) -> Result<()> {
    match fs::rename(from, to) {
        Err(_) if !at(from, from.try_exists())? => Ok(()),
        moved => at(to, moved),
    }
}

pub(crate) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}
