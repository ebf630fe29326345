//! Connecting to a store and bringing its schema up to date.

use super::{Projection, Store, sql::Database};
use crate::domain::{
    actor::{Actor, Role},
    error::{Error, Refusal, Result},
};
use sqlx::{
    ConnectOptions,
    migrate::Migrator,
    postgres::{PgConnectOptions, PgPoolOptions},
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};
use strum::VariantArray;

static SQLITE: Migrator = sqlx::migrate!("../../migrations/sqlite");
static POSTGRES: Migrator = sqlx::migrate!("../../migrations/postgres");

const POSTGRES_SESSION: [(&str, &str); 8] = [
    // `todo` empties every month, and a plan made while a table is nearly empty would scan it once it is full.
    ("plan_cache_mode", "force_generic_plan"),
    ("enable_seqscan", "off"),
    ("enable_bitmapscan", "off"),
    ("enable_hashjoin", "off"),
    ("enable_mergejoin", "off"),
    ("jit", "off"),
    ("synchronous_commit", "on"),
    // A client that freezes while it holds the write lock is cut off.
    ("idle_in_transaction_session_timeout", "8s"),
];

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
    #[error("the database URL must look like postgres://user@host/database")]
    InvalidDatabaseUrl,
}

impl Refusal for StoreRefusal {}

impl Store {
    /// Opens a store. Only with `create` does it make tables where there are none.
    pub async fn open(location: &Location, create: bool, projection: Arc<dyn Projection>) -> Result<Self> {
        let db = match location {
            Location::Embedded(path) => sqlite(path, create).await?,
            Location::Postgres(url) => postgres(url).await?,
        };
        migrate(&db, create).await?;
        Ok(Self { db, projection, recent: Arc::default(), head: Arc::default(), appends: Arc::default() })
    }

    /// Who is connected: the operating-system user on SQLite, the login on PostgreSQL.
    pub async fn actor(&self) -> Result<Actor> {
        let name = match self.is_team() {
            true => self.db.read().await?.fetch_text("SELECT session_user::text", &[]).await?,
            false => whoami::username().map_err(|cause| Error::unavailable("UserUnknown", cause))?,
        };
        Ok(Actor { name, roles: Role::VARIANTS.to_vec() })
    }
}

async fn sqlite(path: &Path, create: bool) -> Result<Database> {
    if !create && !path.exists() {
        return Err(StoreRefusal::StoreNotFound.into());
    }
    let options = (SqliteConnectOptions::new().filename(path))
        .create_if_missing(create)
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

async fn postgres(url: &str) -> Result<Database> {
    let known_scheme = url.starts_with("postgres://") || url.starts_with("postgresql://");
    let options = url.parse::<PgConnectOptions>().ok().filter(|_| known_scheme);
    let options = (options.ok_or(StoreRefusal::InvalidDatabaseUrl)?)
        .application_name("owed")
        .options(POSTGRES_SESSION)
        .disable_statement_logging();
    // A pool would retry a refused connection until it times out, and lose the cause.
    sqlx::Connection::close(options.connect().await?).await?;
    let pool = PgPoolOptions::new().max_connections(8).acquire_timeout(Duration::from_secs(15));
    Ok(Database::Postgres(pool.connect_lazy_with(options)))
}

/// Looks before it migrates, since only the store's owner may change the schema.
async fn migrate(db: &Database, create: bool) -> Result<()> {
    let (migrator, has_table) = match db {
        Database::Sqlite { .. } => {
            (&SQLITE, "SELECT name FROM sqlite_schema WHERE name = '_sqlx_migrations'")
        }
        Database::Postgres(_) => (&POSTGRES, "SELECT to_regclass('_sqlx_migrations')::text"),
    };
    let known = migrator.iter().map(|migration| migration.version).max().unwrap_or(0);
    let mut connection = db.read().await?;
    let found = match connection.fetch_text(has_table, &[]).await?.is_empty() {
        true => 0,
        false => {
            connection.fetch::<(i64,)>("SELECT coalesce(max(version), 0) FROM _sqlx_migrations", &[]).await?
                [0]
            .0
        }
    };
    drop(connection);
    match db {
        _ if found == known => Ok(()),
        _ if found > known => return Err(StoreRefusal::StoreTooNew { found, known }.into()),
        _ if found == 0 && !create => return Err(StoreRefusal::StoreNotFound.into()),
        Database::Sqlite { writer, .. } => migrator.run(writer).await,
        Database::Postgres(pool) => migrator.run(pool).await,
    }
    .map_err(|cause| Error::unavailable("MigrationFailed", cause))
}
