//! One SQL text for both databases. Parameters are `$1`, `$2`; `{rows}` stands for a table of bound values, and
//! `{in}` for being one of a column of them.

use super::{
    postgres::{Link, Server},
    rows::{postgres_rows, sqlite_rows},
};
pub use crate::store::rows::Column;
use crate::{Error, Result};
use futures::future::BoxFuture;
use sqlx::{
    AssertSqlSafe, FromRow, Postgres, SqlSafeStr, Sqlite, SqlitePool, Transaction, pool::PoolConnection,
    postgres::PgRow, sqlite::SqliteRow,
};
use std::sync::Arc;

/// The advisory lock that every append on PostgreSQL holds until it commits: "owed" in ASCII.
const WRITE_LOCK: i32 = 1870095716;
const BEGIN: &str = "BEGIN ISOLATION LEVEL READ COMMITTED";

/// SQLite takes rows as a `VALUES` list. Sizes are powers of two, so that few statements need preparing.
const SQLITE_ROWS_MAX: usize = 512;

#[derive(Clone)]
pub enum Database {
    /// The one writing connection keeps its page cache, which a commit by any other would empty.
    Sqlite {
        readers: SqlitePool,
        writer: SqlitePool,
    },
    Postgres(Arc<Server>),
}

pub enum Connection {
    Sqlite(PoolConnection<Sqlite>),
    Postgres(PoolConnection<Postgres>, Arc<Link>),
    SqliteTransaction(Transaction<'static, Sqlite>),
    PostgresTransaction(Transaction<'static, Postgres>, Arc<Link>),
}

#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    Int(i64),
    Text(&'a str),
}

pub trait Decoded: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin {}
impl<T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin> Decoded for T {}

impl From<sqlx::Error> for Error {
    fn from(cause: sqlx::Error) -> Self {
        match cause {
            sqlx::Error::ColumnDecode { .. } | sqlx::Error::Decode(_) => Self::broken("StoreDamaged", cause),
            _ => {
                super::access::refusal(&cause).unwrap_or_else(|| Self::unavailable("StoreUnavailable", cause))
            }
        }
    }
}

impl Database {
    pub fn is_postgres(&self) -> bool {
        matches!(self, Self::Postgres(_))
    }

    pub async fn read(&self) -> Result<Connection> {
        Ok(match self {
            Self::Sqlite { readers, .. } => Connection::Sqlite(readers.acquire().await?),
            Self::Postgres(server) => {
                // Boxed, or every future that reads the store would carry all of connecting.
                let (connection, link) = Box::pin(acquire(server)).await?;
                Connection::Postgres(connection, link)
            }
        })
    }

    /// A transaction that holds the store's one write lock, and sees all that was committed before it got it.
    pub async fn lock(&self) -> Result<Connection> {
        Ok(match self {
            Self::Sqlite { writer, .. } => {
                let _place = super::fair_lock::pass(writer.connect_options().get_filename()).await;
                Connection::SqliteTransaction(writer.begin_with("BEGIN IMMEDIATE").await?)
            }
            Self::Postgres(server) => {
                Box::pin(begin(server, format!("{BEGIN}; SELECT pg_advisory_xact_lock({WRITE_LOCK})")))
                    .await?
            }
        })
    }

    /// A transaction that reads the store as it was at its first statement, whatever is committed meanwhile.
    pub async fn snapshot(&self) -> Result<Connection> {
        // It holds no lock, so its reader may take its time between statements.
        let sql = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; \
                     SET LOCAL idle_in_transaction_session_timeout = '10min'";
        Ok(match self {
            Self::Sqlite { readers, .. } => Connection::SqliteTransaction(readers.begin().await?),
            Self::Postgres(server) => Box::pin(begin(server, sql.into())).await?,
        })
    }

    /// For a single statement that changes something outside the log.
    pub async fn write(&self) -> Result<Connection> {
        match self {
            Self::Sqlite { writer, .. } => Ok(Connection::Sqlite(writer.acquire().await?)),
            Self::Postgres(_) => self.read().await,
        }
    }

    pub async fn close(&self) {
        match self {
            Self::Sqlite { readers, writer } => {
                readers.close().await;
                writer.close().await;
            }
            Self::Postgres(server) => server.close().await,
        }
    }

    /// How often this process has had to find its server again. The new one may lack the last commits of the old, so
    /// nothing that was read before may be relied on.
    pub fn failovers(&self) -> u64 {
        if let Self::Postgres(server) = self { server.failovers() } else { 0 }
    }

    pub(crate) fn has_not_failed_over_since(&self, failovers: u64) -> Result<()> {
        let changed =
            || Error::unavailable("StoreUnavailable", "the database server changed meanwhile; try again");
        (self.failovers() == failovers).then_some(()).ok_or_else(changed)
    }
}

/// Getting a connection is when a change of server shows, and nothing has been sent yet, so that is tried once more.
async fn acquire(server: &Server) -> Result<(PoolConnection<Postgres>, Arc<Link>)> {
    for _ in 0..2 {
        let link = server.link().await?;
        let acquired = link.answered(link.pool.acquire()).await;
        if !link.is_given_up() {
            return Ok((acquired?, link));
        }
    }
    Err(Error::unavailable(
        "StoreUnavailable",
        format!("{} leads to one server after another", server.place()),
    ))
}

async fn begin(server: &Server, sql: String) -> Result<Connection> {
    let (connection, link) = acquire(server).await?;
    let begun = Transaction::begin(connection, Some(AssertSqlSafe(sql).into_sql_str()));
    Ok(Connection::PostgresTransaction(link.answered(begun).await?, link))
}

/// A statement with its values bound, for either database.
macro_rules! query {
    ($sql:expr, $values:expr) => {
        $values.iter().fold(sqlx::query(AssertSqlSafe($sql)), |query, value| match *value {
            Value::Int(number) => query.bind(number),
            Value::Text(text) => query.bind(text),
        })
    };
}

enum Rows {
    Sqlite(Vec<SqliteRow>),
    Postgres(Vec<PgRow>),
}

enum Raw<'c> {
    Sqlite(&'c mut sqlx::SqliteConnection),
    Postgres(&'c mut sqlx::PgConnection, &'c Link),
}

impl Connection {
    fn raw(&mut self) -> Raw<'_> {
        match self {
            Self::Sqlite(connection) => Raw::Sqlite(connection),
            Self::SqliteTransaction(transaction) => Raw::Sqlite(transaction),
            Self::Postgres(connection, link) => Raw::Postgres(connection, link),
            Self::PostgresTransaction(transaction, link) => Raw::Postgres(transaction, link),
        }
    }

    pub fn is_postgres(&self) -> bool {
        matches!(self, Self::Postgres(..) | Self::PostgresTransaction(..))
    }

    pub async fn commit(self) -> Result<()> {
        match self {
            Self::SqliteTransaction(transaction) => Ok(transaction.commit().await?),
            Self::PostgresTransaction(transaction, link) => {
                Box::pin(link.answered(transaction.commit())).await
            }
            Self::Sqlite(_) | Self::Postgres(..) => Ok(()),
        }
    }

    /// Runs a statement. `sql` must be the program's own text: anything from outside goes in `values`.
    pub fn execute<'a>(&'a mut self, sql: &'a str, values: &'a [Value<'a>]) -> BoxFuture<'a, Result<u64>> {
        Box::pin(async move {
            Ok(match self.raw() {
                Raw::Sqlite(raw) => query!(sql, values).execute(raw).await?.rows_affected(),
                Raw::Postgres(raw, link) => {
                    link.answered(query!(sql, values).execute(raw)).await?.rows_affected()
                }
            })
        })
    }

    pub async fn fetch<T: Decoded>(&mut self, sql: &str, values: &[Value<'_>]) -> Result<Vec<T>> {
        Ok(match self.rows(sql, values).await? {
            Rows::Sqlite(rows) => rows.iter().map(T::from_row).collect::<sqlx::Result<_>>()?,
            Rows::Postgres(rows) => rows.iter().map(T::from_row).collect::<sqlx::Result<_>>()?,
        })
    }

    /// Boxed, like the other statements, so that sqlx's futures are compiled here and not again for each caller.
    fn rows<'a>(&'a mut self, sql: &'a str, values: &'a [Value<'a>]) -> BoxFuture<'a, Result<Rows>> {
        Box::pin(async move {
            Ok(match self.raw() {
                Raw::Sqlite(raw) => Rows::Sqlite(query!(sql, values).fetch_all(raw).await?),
                Raw::Postgres(raw, link) => {
                    Rows::Postgres(link.answered(query!(sql, values).fetch_all(raw)).await?)
                }
            })
        })
    }

    /// For a statement that gives one text, such as a `string_agg`. NULL is the empty text.
    pub async fn fetch_text(&mut self, sql: &str, values: &[Value<'_>]) -> Result<String> {
        let mut rows = self.fetch::<(Option<String>,)>(sql, values).await?;
        Ok(rows.pop().and_then(|row| row.0).unwrap_or_default())
    }

    /// Runs a statement over `{rows}`, in as many parts as the database needs, and gathers any texts it gives.
    pub fn over_rows<'a>(
        &'a mut self,
        sql: &'a str,
        columns: &'a [Column<'a>],
    ) -> BoxFuture<'a, Result<Vec<String>>> {
        Box::pin(async move {
            let mut texts: Vec<Option<String>> = Vec::new();
            match self.raw() {
                _ if columns[0].len() == 0 => {}
                Raw::Postgres(raw, link) => {
                    texts = link.answered(postgres_rows(sql, columns).fetch_all(raw)).await?
                }
                Raw::Sqlite(raw) => {
                    let mut done = 0;
                    while let Some(power) = (columns[0].len() - done).checked_ilog2() {
                        let part = done..done + SQLITE_ROWS_MAX.min(1 << power);
                        done = part.end;
                        texts.extend(sqlite_rows(sql, columns, part).fetch_all(&mut *raw).await?);
                    }
                }
            }
            Ok(texts.into_iter().flatten().collect())
        })
    }
}
