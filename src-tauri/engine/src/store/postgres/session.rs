//! Opening one connection: its settings, what it says of its server, and errors that say what to do.

use super::{
    address::{database_name, place},
    tls,
};
use crate::{Error, Refusal, Result, store::access::AccessRefusal};
use sqlx::{AssertSqlSafe, ConnectOptions, Connection, PgConnection, Row, postgres::PgConnectOptions};
use std::{io, time::Duration};

/// A server that takes longer over a new connection counts as gone.
pub(super) const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const VERSION_LEAST: u32 = 15_00_00;

const SETTINGS: &[(&str, &str)] = &[
    // `todo` empties every month, and a plan made while a table is nearly empty would scan it once it is full.
    ("plan_cache_mode", "force_generic_plan"),
    ("enable_seqscan", "off"),
    ("enable_bitmapscan", "off"),
    ("enable_hashjoin", "off"),
    ("enable_mergejoin", "off"),
    ("jit", "off"),
    ("synchronous_commit", "on"),
    // A client that freezes while it holds the write lock is cut off, whether it is idle or no longer takes a reply.
    ("idle_in_transaction_session_timeout", "8s"),
    ("tcp_user_timeout", "8s"),
];

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum ServerRefusal {
    #[error("PostgreSQL refused the login: {0}. Give the password in the app or in OWED_DATABASE_PASSWORD")]
    LoginRefused(String),
    #[error("{0}. Check its name, or create the store first")]
    DatabaseNotFound(String),
    #[error("there is no database {0}, and this login may not create one. Ask for one that it owns")]
    CannotCreateDatabase(String),
    #[error("Owed needs PostgreSQL 15 or later, and a database in UTF8")]
    UnsuitableDatabase,
}

impl Refusal for ServerRefusal {}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Standing {
    /// When the server started, which tells it from another one at the same address.
    started: String,
    pub read_only: bool,
}

impl Standing {
    pub async fn of(connection: &mut PgConnection) -> sqlx::Result<Self> {
        let sql = "SELECT extract(epoch FROM pg_postmaster_start_time())::text, \
                   current_setting('transaction_read_only')";
        let row = sqlx::Executor::fetch_one(connection, sql).await?;
        Ok(Self { started: row.try_get(0)?, read_only: row.try_get::<&str, _>(1)? == "on" })
    }
}

/// The statements that every connection begins with. A pooler would refuse them as start-up options.
pub(super) fn preamble(schema: Option<&str>) -> String {
    let settings = SETTINGS.iter().map(|(name, value)| format!("SET {name} = '{value}';"));
    settings.chain(schema.map(|quoted| format!("SET search_path = {quoted};"))).collect()
}

pub(super) async fn reach(options: &PgConnectOptions) -> sqlx::Result<(PgConnection, Standing)> {
    let reaching = async {
        let mut connection = options.connect().await?;
        Standing::of(&mut connection).await.map(|standing| (connection, standing))
    };
    let silent = |_| io::Error::new(io::ErrorKind::TimedOut, "it does not answer");
    tokio::time::timeout(CONNECT_TIMEOUT, reaching).await.map_err(silent)?
}

pub(super) async fn open(options: &PgConnectOptions) -> Result<(PgConnection, Standing)> {
    reach(options).await.map_err(|cause| {
        let unreachable = |cause: &dyn std::fmt::Display| {
            Error::unavailable("StoreUnavailable", format!("{} cannot be reached: {cause}", place(options)))
        };
        tls::refusal(&cause).unwrap_or_else(|| match &cause {
            sqlx::Error::Database(said) => match said.code().as_deref() {
                Some("28000" | "28P01") => ServerRefusal::LoginRefused(said.message().into()).into(),
                Some("3D000") => ServerRefusal::DatabaseNotFound(said.message().into()).into(),
                _ => cause.into(),
            },
            sqlx::Error::Io(cause) => unreachable(cause),
            cause => unreachable(cause),
        })
    })
}

pub(super) async fn check_server(connection: &mut PgConnection, create: bool) -> Result<()> {
    let encoding = "SELECT current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII')";
    let unsuitable = connection.server_version_num().is_some_and(|version| version < VERSION_LEAST)
        || (create && !sqlx::query_scalar::<_, bool>(encoding).fetch_one(connection).await?);
    if unsuitable { Err(ServerRefusal::UnsuitableDatabase.into()) } else { Ok(()) }
}

/// The quoted schema of the database's only store, if that is not on this login's search path. A store lands in its
/// owner's own schema where there is one, which no other login looks in.
pub(super) async fn hidden_schema(connection: &mut PgConnection, login: &str) -> Result<Option<String>> {
    let sql = "SELECT relnamespace::regnamespace::text, has_schema_privilege(relnamespace, 'USAGE') FROM pg_class \
               WHERE relname = 'event_kinds' AND relkind = 'r' AND relpersistence = 'p' \
               AND to_regclass('event_kinds') IS NULL ORDER BY 2 DESC";
    match &sqlx::query_as::<_, (String, bool)>(sql).fetch_all(connection).await?[..] {
        [(schema, true)] | [(schema, true), (_, false), ..] => Ok(Some(schema.clone())),
        [(_, false), ..] => Err(AccessRefusal::NotAMember(login.into()).into()),
        _ => Ok(None),
    }
}

pub(super) async fn create_database(options: &PgConnectOptions) -> Result<()> {
    let name = database_name(options);
    let refused = || Error::from(ServerRefusal::CannotCreateDatabase(name.into()));
    let (mut server, _) = reach(&options.clone().database("postgres")).await.map_err(|_| refused())?;
    let create =
        sqlx::query_scalar("SELECT format('CREATE DATABASE %I TEMPLATE template0 ENCODING UTF8', $1)");
    let create: String = create.bind(name).fetch_one(&mut server).await?;
    let created = sqlx::query(AssertSqlSafe(create)).execute(&mut server).await.map_err(Error::from);
    _ = server.close().await;
    created.map(drop).map_err(|error| if error.is_refusal() { refused() } else { error })
}
