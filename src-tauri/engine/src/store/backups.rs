//! Copies of the embedded store, made while it is in use.

use super::{
    Store,
    sql::{Database, Value},
};
use crate::{Error, Instant, Refusal, Result, create_private_folder, folder_of, off_thread, sync_folder};
use chrono::{NaiveDateTime, TimeDelta, Utc};
use serde::Serialize;
use sqlx::{ConnectOptions, Connection, sqlite::SqliteConnectOptions};
use std::{
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

const TIME_IN_NAME: &str = "%Y%m%dT%H%M%S%.3fZ";
const DRAFT: &str = ".owed-draft-";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type, strum::Display, strum::EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum BackupKind {
    Daily,
    ByHand,
    BeforeMigration,
    /// The store as it was before a restore replaced it.
    BeforeRestore,
}

impl BackupKind {
    fn kept(self) -> usize {
        if self == Self::Daily { 7 } else { 3 }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Backup {
    pub path: PathBuf,
    pub kind: BackupKind,
    /// By the machine's clock.
    pub at: Instant,
    pub bytes: i64,
}

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum BackupRefusal {
    #[error(
        "a team store is backed up with pg_dump and restored with pg_restore. Owed notices the restore by itself"
    )]
    NotAnEmbeddedStore,
    #[error("{0} is there already, and a backup replaces nothing")]
    FileExists(String),
    #[error("the store is in use. Quit the app and stop every worker, then restore")]
    StoreInUse,
    #[error("{0} cannot be restored: {1}")]
    BackupUnusable(String, String),
    #[error("this is a backup of another store. Restore it into a data folder of its own")]
    BackupOfAnotherStore,
}

impl Refusal for BackupRefusal {}

/// The folder of backups beside a store's file.
pub struct Backups(PathBuf);

impl Backups {
    pub fn beside(store_file: &Path) -> Self {
        Self(store_file.with_file_name("backups"))
    }

    /// The newest first.
    pub fn list(&self) -> Result<Vec<Backup>> {
        let backup = |entry: fs::DirEntry| {
            let name = entry.file_name().into_string().ok()?;
            let (time, kind) = name.strip_prefix("owed-")?.strip_suffix(".sqlite")?.split_once('-')?;
            let at = NaiveDateTime::parse_from_str(time, TIME_IN_NAME).ok()?.and_utc();
            Some(Backup {
                path: entry.path(),
                kind: kind.parse().ok()?,
                at,
                bytes: entry.metadata().ok()?.len() as i64,
            })
        };
        let mut backups: Vec<Backup> = self.entries()?.filter_map(backup).collect();
        backups.sort_by_key(|backup| std::cmp::Reverse(backup.at));
        Ok(backups)
    }

    fn entries(&self) -> Result<impl Iterator<Item = fs::DirEntry> + use<>> {
        match fs::read_dir(&self.0) {
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::file(&self.0, cause)),
            entries => Ok(entries.into_iter().flatten().flatten()),
        }
    }

    fn new_path(&self, kind: BackupKind) -> Result<PathBuf> {
        create_private_folder(&self.0).map_err(|cause| Error::file(&self.0, cause))?;
        Ok(self.0.join(format!("owed-{}-{kind}.sqlite", Utc::now().format(TIME_IN_NAME))))
    }

    pub(super) async fn take(&self, db: &Database, kind: BackupKind) -> Result<PathBuf> {
        let path = self.new_path(kind)?;
        copy(db, &path).await?;
        self.prune(kind, &path).map(|()| path)
    }

    /// Deletes old backups once `new` is complete. `new` stays even if a fast clock gave older ones later names.
    fn prune(&self, kind: BackupKind, new: &Path) -> Result<()> {
        let others = self.list()?.into_iter().filter(|backup| backup.kind == kind && backup.path != new);
        let abandoned = self.entries()?.filter(|entry| {
            let age = entry.metadata().and_then(|file| file.modified()).ok().and_then(|at| at.elapsed().ok());
            entry.file_name().to_string_lossy().starts_with(DRAFT) && age > Some(Duration::from_secs(3600))
        });
        let old =
            others.skip(kind.kept() - 1).map(|backup| backup.path).chain(abandoned.map(|entry| entry.path()));
        old.flat_map(|path| [log_of(&path), path])
            .try_for_each(|path| if_there(&path, fs::remove_file(&path)))
    }

    /// Puts a closed database in the place of the store, which becomes a backup. Gives that backup, if there was a store.
    pub async fn replace(&self, store_file: &Path, by: &Path) -> Result<Option<PathBuf>> {
        let aside = store_file.exists().then(|| self.new_path(BackupKind::BeforeRestore)).transpose()?;
        if let Some(aside) = &aside {
            refuse_if_in_use(store_file).await?;
            fs::rename(store_file, aside).map_err(|cause| Error::file(store_file, cause))?;
            if_there(store_file, fs::rename(log_of(store_file), log_of(aside)))?;
        }
        // SQLite would replay a leftover write-ahead log into the restored file.
        if_there(store_file, fs::remove_file(log_of(store_file)))?;
        let placed = fs::rename(by, store_file).and_then(|()| sync_folder(folder_of(store_file)));
        placed.map_err(|cause| Error::file(store_file, cause))?;
        aside.iter().try_for_each(|aside| self.prune(BackupKind::BeforeRestore, aside)).map(|()| aside)
    }
}

/// Detects other users: SQLite leaves write-ahead mode only if no other connection has the file open.
async fn refuse_if_in_use(path: &Path) -> Result<()> {
    let options = SqliteConnectOptions::new().filename(path).busy_timeout(Duration::from_secs(2));
    let Ok(mut connection) = options.disable_statement_logging().connect().await else { return Ok(()) };
    let left = sqlx::query("PRAGMA journal_mode = DELETE").execute(&mut connection).await;
    connection.close().await?;
    let code = left.err().and_then(|cause| cause.into_database_error()?.code()?.parse::<u32>().ok());
    const BUSY: u32 = 5;
    if code.is_some_and(|code| code & 0xff == BUSY) { Err(BackupRefusal::StoreInUse.into()) } else { Ok(()) }
}

/// The path of a database's write-ahead log.
pub fn log_of(path: &Path) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push("-wal");
    name.into()
}

pub(super) fn if_there(path: &Path, done: io::Result<()>) -> Result<()> {
    done.or_else(
        |cause| if cause.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(Error::file(path, cause)) },
    )
}

/// Copies from one snapshot, so no writer waits. The file appears only once it is complete and on disk.
async fn copy(db: &Database, to: &Path) -> Result<()> {
    if to.exists() {
        return Err(BackupRefusal::FileExists(to.display().to_string()).into());
    }
    let draft = tempfile::Builder::new()
        .prefix(DRAFT)
        .tempfile_in(folder_of(to))
        .map_err(|cause| Error::file(to, cause))?;
    let name = draft.path().to_str().ok_or_else(|| Error::file(to, "the path is not UTF-8"))?;
    db.read().await?.execute("VACUUM INTO $1", &[Value::Text(name)]).await?;
    let path = to.to_owned();
    let persist = move || {
        draft.as_file().sync_all()?;
        draft.persist_noclobber(&path)?;
        sync_folder(folder_of(&path))
    };
    off_thread(|| Ok(persist())).await?.map_err(|cause| Error::file(to, cause))
}

impl Database {
    pub(super) fn backups(&self) -> Result<Backups, BackupRefusal> {
        match self {
            Self::Sqlite { writer, .. } => Ok(Backups::beside(writer.connect_options().get_filename())),
            Self::Postgres(_) => Err(BackupRefusal::NotAnEmbeddedStore),
        }
    }
}

impl Store {
    /// The newest first. Owed makes no backups of a team store.
    pub fn backups(&self) -> Result<Vec<Backup>> {
        self.db.backups().map_or(Ok(Vec::new()), |backups| backups.list())
    }

    /// Has SQLite read every page of its file and compare each index with its table. Skipped on PostgreSQL.
    pub async fn check_pages(&self) -> Result<()> {
        if self.is_team() {
            return Ok(());
        }
        let verdict = self.db.read().await?.fetch_text("PRAGMA integrity_check(1)", &[]).await;
        match verdict.unwrap_or_else(|error| error.message).replace('\n', " ") {
            sound if sound == "ok" => Ok(()),
            damage => Err(Error::broken("StoreDamaged", format!("a page of its file is damaged ({damage})"))),
        }
    }

    /// Backs up to the given file, or else into the store's folder of backups.
    pub async fn back_up(&self, to: Option<&Path>) -> Result<PathBuf> {
        match (self.db.backups()?, to) {
            (_, Some(to)) => copy(&self.db, to).await.map(|()| to.into()),
            (backups, None) => backups.take(&self.db, BackupKind::ByHand).await,
        }
    }

    /// Backs up unless that was done within about a day. The slack keeps a daily job from missing it by seconds.
    pub async fn back_up_daily(&self) -> Result<()> {
        let (backups, recent) = (self.db.backups()?, Utc::now() - TimeDelta::hours(23)..=Utc::now());
        let is_recent = |backup: &Backup| backup.kind == BackupKind::Daily && recent.contains(&backup.at);
        if !backups.list()?.iter().any(is_recent) {
            backups.take(&self.db, BackupKind::Daily).await?;
        }
        Ok(())
    }
}
