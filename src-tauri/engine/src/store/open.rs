//! Connecting to a store and bringing its schema up to date.

use super::{
    Store, access, backups::BackupKind, copies, network_folder, postgres::Server, seals, search_index,
    sql::Database,
};
use crate::{Application, Error, Refusal, Result, folder_of};
use sqlx::{
    ConnectOptions,
    migrate::{MigrateError, Migrator},
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

static SQLITE: Migrator = sqlx::migrate!("../../migrations/sqlite");
static POSTGRES: Migrator = sqlx::migrate!("../../migrations/postgres");

#[derive(Clone)]
pub enum Location {
    /// The path of a SQLite file.
    Embedded(PathBuf),
    /// A URL, which may hold a password.
    Postgres(String),
}

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum StoreRefusal {
    #[error(
        "there is no store here yet. Create one with `owed init`, or check the data folder and database URL"
    )]
    StoreNotFound,
    #[error("there is a store here already")]
    StoreExists,
    #[error("this store has format {found}, and this program knows only up to {known}. Install a newer Owed")]
    StoreTooNew { found: i64, known: i64 },
    #[error(
        "this store has the older format {found}. The login that created it must open it once with this Owed"
    )]
    StoreNeedsUpgrade { found: i64 },
    #[error("this login may not create tables in that database. Use the login that owns the database")]
    CannotCreateStore,
    #[error("the database URL must look like postgres://user@host/database")]
    InvalidDatabaseUrl,
    #[error("{0}")]
    UnusableParameter(String),
    #[error(
        "{0} is a network folder, where an embedded store would be damaged. Keep the data folder on this machine's own disk. To share the store, carry it from there to a team store with `owed move --to URL`"
    )]
    StoreInNetworkFolder(String),
}

impl Refusal for StoreRefusal {}

impl Store {
    /// Opens a store. Only with `create` does it make tables where there are none.
    pub async fn open(location: &Location, create: bool, application: &'static Application) -> Result<Self> {
        let db = match location {
            Location::Embedded(path) => sqlite(path, create).await?,
            Location::Postgres(url) => Database::Postgres(Server::connect(url, create).await?.into()),
        };
        if let Err(error) = migrate(&db, create).await {
            return Err(access::explain_to_outsider(&db, error).await);
        } else if db.is_postgres() {
            access::declare_kinds(&db, &application.families).await?;
        }
        seals::seal_older_records(&db).await?;
        search_index::catch_up(&db, application).await?;
        let store = Self {
            bulk_turn: Arc::default(),
            process: format!("{:016x}", fastrand::u64(..)).into(),
            turn: Arc::default(),
            db,
            application,
            recent: Arc::default(),
            head: Arc::default(),
            appends: Arc::default(),
            retagged: Arc::default(),
            roles: Arc::default(),
        };
        // Whoever opens the store first builds the index.
        if application.index.is_unbuilt(&mut store.db.read().await?).await? {
            let mut connection = store.lock().await?;
            if application.index.is_unbuilt(&mut connection).await? {
                application.index.rebuild(&mut connection).await?;
            }
            connection.commit().await?;
        }
        Ok(store)
    }
}

async fn sqlite(path: &Path, create: bool) -> Result<Database> {
    if !create && !path.exists() {
        return Err(StoreRefusal::StoreNotFound.into());
    }
    let folder = folder_of(path);
    let stored_at = if path.exists() { path } else { folder };
    if network_folder::holds(stored_at).map_err(|cause| Error::file(stored_at, cause))? {
        return Err(StoreRefusal::StoreInNetworkFolder(folder.display().to_string()).into());
    }
    copies::keep_private(path).map_err(|cause| Error::file(path, cause))?;
    let options = (SqliteConnectOptions::new().filename(path))
        .page_size(8192)
        .synchronous(SqliteSynchronous::Full)
        .busy_timeout(Duration::from_secs(60))
        .foreign_keys(false)
        .statement_cache_capacity(200)
        .pragma("temp_store", "MEMORY")
        .disable_statement_logging();
    let writing = (options.clone().journal_mode(SqliteJournalMode::Wal))
        .pragma("cache_size", "-48000")
        .pragma("wal_autocheckpoint", "8000")
        .pragma("journal_size_limit", "134217728");
    let pool = |size: u32| {
        SqlitePoolOptions::new()
            .max_connections(size)
            .test_before_acquire(false)
            .acquire_timeout(Duration::from_secs(120))
    };
    let writer = pool(1).connect_with(writing).await?;
    Ok(Database::Sqlite { readers: pool(6).connect_lazy_with(options), writer })
}

pub(super) fn format_known(db: &Database) -> i64 {
    let migrator = if db.is_postgres() { &POSTGRES } else { &SQLITE };
    migrator.iter().map(|migration| migration.version).max().unwrap_or(0)
}

/// Looks before it migrates, since only the store's owner may change the schema.
async fn migrate(db: &Database, create: bool) -> Result<()> {
    let has_table = match db {
        Database::Sqlite { .. } => "SELECT name FROM sqlite_schema WHERE name = '_sqlx_migrations'",
        Database::Postgres(_) => "SELECT to_regclass('_sqlx_migrations')::text",
    };
    let known = format_known(db);
    let mut connection = db.read().await?;
    let latest = "SELECT coalesce(max(version), 0) FROM _sqlx_migrations";
    let found = match connection.fetch_text(has_table, &[]).await?.is_empty() {
        true => 0,
        false => connection.fetch::<(i64,)>(latest, &[]).await?[0].0,
    };
    drop(connection);
    if let Some(backups) = db.backups().ok().filter(|_| (1..known).contains(&found)) {
        backups.take(db, BackupKind::BeforeMigration).await?;
    }
    match db {
        _ if found == known => Ok(()),
        _ if found > known => return Err(StoreRefusal::StoreTooNew { found, known }.into()),
        _ if found == 0 && !create => return Err(StoreRefusal::StoreNotFound.into()),
        Database::Sqlite { writer, .. } => SQLITE.run(writer).await,
        Database::Postgres(server) => POSTGRES.run(&server.link().await?.pool).await,
    }
    .map_err(|cause| match &cause {
        MigrateError::Execute(failed) | MigrateError::ExecuteMigration(failed, _)
            if access::refusal(failed).is_some() =>
        {
            match found {
                0 => StoreRefusal::CannotCreateStore.into(),
                _ => StoreRefusal::StoreNeedsUpgrade { found }.into(),
            }
        }
        _ => Error::unavailable("MigrationFailed", cause),
    })
}
