//! An import that confirms a preview goes ahead only if the file, and what it would do, are still what was shown.

use super::{FileRefusal, register::ImportOptions, source};
use engine::{Error, Result};
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::{
    fs::File,
    io::{self, BufRead, BufReader},
    path::Path,
};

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
        let digest = || file_digest(path).map_err(|cause| Error::file(path, cause));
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

fn file_digest(path: &Path) -> io::Result<String> {
    let (mut file, mut digest) = (BufReader::new(File::open(path)?), Sha256::new());
    while let count @ 1.. = file.fill_buf()?.len() {
        digest.update(file.buffer());
        file.consume(count);
    }
    Ok(short(digest))
}

fn short(digest: Sha256) -> String {
    hex::encode(&digest.finalize()[..16])
}
