//! The files on this machine that hold a store's personal data: kept from other users, and found for an erasure.

use super::{
    Store,
    backups::{Backups, if_there},
};
use crate::Result;
use sqlx::{ConnectOptions, Connection, sqlite::SqliteConnectOptions};
use std::{
    fs, io,
    path::{Path, PathBuf},
};

/// A database, its write-ahead log and that log's index.
fn with_side_files(path: &Path) -> [PathBuf; 3] {
    ["", "-wal", "-shm"].map(|ending| {
        let mut name = path.as_os_str().to_owned();
        name.push(ending);
        name.into()
    })
}

/// Makes the store's file if there is none, for its owner alone. SQLite gives new side files the same mode.
pub(super) fn keep_private(path: &Path) -> io::Result<()> {
    let mut new = fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut new, 0o600);
    // Do not open an existing file: closing it would drop this process's locks on it.
    match new.write(true).create_new(true).open(path) {
        Err(cause) if !path.exists() => return Err(cause),
        _ => {}
    }
    #[cfg(unix)]
    for file in with_side_files(path).into_iter().chain([path.with_extension("turn")]) {
        use std::os::unix::fs::PermissionsExt;
        if fs::metadata(&file).is_ok_and(|found| found.permissions().mode() & 0o077 != 0)
            && let Err(cause) = fs::set_permissions(&file, fs::Permissions::from_mode(0o600))
        {
            tracing::warn!(
                "other users can read {}, and only its owner can change that: {cause}",
                file.display()
            );
        }
    }
    Ok(())
}

/// Reads one text from a database file without migrating or changing it.
async fn ask(path: &Path, sql: &'static str) -> Option<String> {
    let options = SqliteConnectOptions::new().filename(path).read_only(true).disable_statement_logging();
    let mut connection = options.connect().await.ok()?;
    let answer = sqlx::query_scalar(sql).fetch_one(&mut connection).await.ok();
    _ = connection.close().await;
    answer
}

impl Store {
    /// The copies that Owed made of this store in a data folder: backups, and the file that a move left frozen.
    pub async fn copies(&self, store_file: &Path) -> Result<Vec<PathBuf>> {
        let mut copies: Vec<PathBuf> =
            Backups::beside(store_file).list()?.into_iter().map(|backup| backup.path).collect();
        if !self.is_team() {
            return Ok(copies);
        }
        if ask(store_file, "SELECT stage FROM moved WHERE stage = 'Done'").await.is_some() {
            copies.push(store_file.into());
        }
        // The data folder may have served another store. A copy of this one begins with the same commit.
        let (first, mut own) = (self.commits(0, 1).await?.pop().map(|commit| commit.digest), Vec::new());
        for copy in copies {
            if ask(&copy, "SELECT digest FROM commits ORDER BY last_position LIMIT 1").await == first {
                own.push(copy);
            }
        }
        Ok(own)
    }

    /// Deletes those copies and lists them. An embedded store is backed up first, so that it always has a backup.
    pub async fn delete_copies(&self, store_file: &Path) -> Result<Vec<PathBuf>> {
        let copies = self.copies(store_file).await?;
        if !self.is_team() && !copies.is_empty() {
            self.back_up(None).await?;
        }
        for file in copies.iter().flat_map(|copy| with_side_files(copy)) {
            if_there(&file, fs::remove_file(&file))?;
        }
        Ok(copies)
    }
}
