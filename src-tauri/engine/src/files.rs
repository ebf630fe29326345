//! Helpers for working with files.

use crate::{Error, Result};
use std::{fs, io, path::Path};
use tempfile::NamedTempFile;

/// Creates a folder that only its owner can read, since the store holds names and accounts.
pub fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Who may read a file that Owed writes.
#[derive(Clone, Copy)]
pub enum Readers {
    /// For what a person saves, since it may name people.
    Owner,
    /// Whoever may read any other new file there. It is for a folder that another program or user empties.
    AsUsual,
}

impl Readers {
    /// An empty file beside `path`, to take that name once it is whole.
    pub fn draft(self, path: &Path) -> io::Result<NamedTempFile> {
        match self {
            Self::Owner => NamedTempFile::new_in(folder_of(path)),
            Self::AsUsual => tempfile::Builder::new().make_in(folder_of(path), |it| fs::File::create_new(it)),
        }
    }
}

/// Gives a draft its name, so that a power cut leaves it neither empty nor nameless.
pub fn put_in_place(draft: NamedTempFile, path: &Path) -> io::Result<()> {
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    // Some network shares refuse to sync a folder, which must not make the file count as unwritten.
    _ = sync_folder(folder_of(path));
    Ok(())
}

/// Makes a folder's entries survive a power cut. Windows needs and allows no such thing.
pub fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { fs::File::open(folder)?.sync_all() } else { Ok(()) }
}

/// Runs blocking work, such as on a file or the keychain, where it cannot hold up the window or a processor.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    tokio::task::spawn_blocking(work).await?
}

impl From<tokio::task::JoinError> for Error {
    fn from(cause: tokio::task::JoinError) -> Self {
        Self::broken("ProcessorPanicked", cause)
    }
}
