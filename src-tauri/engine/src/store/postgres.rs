//! Reaching a PostgreSQL server: verified TLS beyond this machine, and errors that say what to do.

use super::{open::StoreRefusal, sql::Database};
use crate::{Error, Refusal, Result};
use sqlx::{
    AssertSqlSafe, ConnectOptions, Connection, PgConnection,
    postgres::{PgConnectOptions, PgPoolOptions, PgSslMode},
};
use std::{net::IpAddr, time::Duration};
use url::Url;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
/// Many times what any statement takes on a million subjects.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(120);
const RECENTLY: Duration = Duration::from_millis(100);
/// The pool size. Each server process has its own cache of pages and plans, so a larger pool slows a run.
pub(super) const CONNECTIONS: u32 = 5;
const VERSION_LEAST: u32 = 15_00_00;

const SESSION: &[(&str, &str)] = &[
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
    #[error(
        "no verified TLS connection could be made: {0}. The server needs a certificate for this host name. Give a private authority's certificate in the app, or with ?sslrootcert=FILE"
    )]
    TlsNotVerified(String),
    #[error("Owed needs PostgreSQL 15 or later, and a database in UTF8")]
    UnsuitableDatabase,
}

impl Refusal for ServerRefusal {}

pub fn parse_url(text: &str) -> Result<Url, StoreRefusal> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "postgres" | "postgresql"));
    url.ok_or(StoreRefusal::InvalidDatabaseUrl)
}

pub fn parameter(url: &Url, names: &[&str]) -> Option<String> {
    url.query_pairs().find(|(name, _)| names.contains(&&**name)).map(|(_, value)| value.into())
}

pub fn connect_options(text: &str) -> Result<PgConnectOptions> {
    let url = parse_url(text)?;
    let options = PgConnectOptions::from_url(&url).map_err(|_| StoreRefusal::InvalidDatabaseUrl)?;
    let is_local = |host: &str| {
        host.starts_with('/')
            || host.eq_ignore_ascii_case("localhost")
            || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
    };
    let address = parameter(&url, &["hostaddr"]).or(std::env::var("PGHOSTADDR").ok());
    let local = options.get_socket().is_some()
        || (is_local(options.get_host()) && address.as_deref().is_none_or(is_local));
    let chosen = parameter(&url, &["sslmode", "ssl-mode"]).or(std::env::var("PGSSLMODE").ok()).is_some();
    let options = if local || chosen { options } else { options.ssl_mode(PgSslMode::VerifyFull) };
    // As in psql, naming an authority has the certificate checked against it.
    let names_authority = parameter(&url, &["sslrootcert"]).is_some();
    let unchecked = names_authority && matches!(options.get_ssl_mode(), PgSslMode::Require);
    let options = if unchecked { options.ssl_mode(PgSslMode::VerifyCa) } else { options };
    Ok(options.application_name("owed").options(SESSION.iter().copied()).disable_statement_logging())
}

/// `host:port/database`, which holds no login and no password.
pub(super) fn place(options: &PgConnectOptions) -> String {
    let host = options.get_socket().map_or(options.get_host().into(), |path| path.display().to_string());
    format!("{host}:{}/{}", options.get_port(), database_name(options))
}

pub fn database_name(options: &PgConnectOptions) -> &str {
    options.get_database().unwrap_or(options.get_username())
}

/// With `create`, a database that is not there is made.
pub(super) async fn connect(url: &str, create: bool) -> Result<Database> {
    let options = connect_options(url)?;
    if let Some(file) = parameter(&parse_url(url)?, &["sslrootcert"]) {
        std::fs::File::open(&file).map_err(|cause| Error::file(file.as_ref(), cause))?;
    }
    // A pool would retry a refused connection until it times out, and lose the cause.
    let mut first = match connect_once(&options).await {
        Err(missing) if create && missing.code == "DatabaseNotFound" => {
            create_database(&options).await?;
            connect_once(&options).await?
        }
        connected => connected?,
    };
    let encoding = "SELECT current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII')";
    if first.server_version_num().is_some_and(|version| version < VERSION_LEAST)
        || (create && !sqlx::query_scalar::<_, bool>(encoding).fetch_one(&mut first).await?)
    {
        return Err(ServerRefusal::UnsuitableDatabase.into());
    }
    first.close().await?;
    let pool = PgPoolOptions::new().max_connections(CONNECTIONS).acquire_timeout(CONNECT_TIMEOUT);
    // A connection that answered a moment ago is not pinged before it is used again.
    let pool = pool.test_before_acquire(false).before_acquire(|connection, about| {
        Box::pin(async move { Ok(about.idle_for < RECENTLY || connection.ping().await.is_ok()) })
    });
    Ok(Database::Postgres(pool.idle_timeout(Duration::from_secs(60)).connect_lazy_with(options)))
}

/// Adds a timeout, since a server that vanishes in a failover or a network change would never answer.
pub(super) async fn answered<T>(statement: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
    let silent = |_| Error::unavailable("StoreUnavailable", "the database has not answered for two minutes");
    Ok(tokio::time::timeout(ANSWER_TIMEOUT, statement).await.map_err(silent)??)
}

async fn create_database(options: &PgConnectOptions) -> Result<()> {
    let name = database_name(options);
    let refused = || Error::from(ServerRefusal::CannotCreateDatabase(name.into()));
    let mut server = connect_once(&options.clone().database("postgres")).await.map_err(|_| refused())?;
    let create =
        sqlx::query_scalar("SELECT format('CREATE DATABASE %I TEMPLATE template0 ENCODING UTF8', $1)");
    let create: String = create.bind(name).fetch_one(&mut server).await?;
    let created = sqlx::raw_sql(AssertSqlSafe(create)).execute(&mut server).await.map_err(Error::from);
    created.map(drop).map_err(|error| if error.is_refusal() { refused() } else { error })
}

async fn connect_once(options: &PgConnectOptions) -> Result<PgConnection> {
    let unreachable = |cause: &dyn std::fmt::Display| {
        Error::unavailable("StoreUnavailable", format!("{} cannot be reached: {cause}", place(options)))
    };
    let connected = tokio::time::timeout(CONNECT_TIMEOUT, options.connect()).await;
    connected.map_err(|_| unreachable(&"it does not answer"))?.map_err(|cause| match cause {
        sqlx::Error::Tls(cause) => ServerRefusal::TlsNotVerified(cause.to_string()).into(),
        sqlx::Error::Io(cause) if cause.get_ref().is_some_and(|inner| inner.is::<rustls::Error>()) => {
            ServerRefusal::TlsNotVerified(cause.to_string()).into()
        }
        sqlx::Error::Database(ref said) => match said.code().as_deref() {
            Some("28000" | "28P01") => ServerRefusal::LoginRefused(said.message().into()).into(),
            Some("3D000") => ServerRefusal::DatabaseNotFound(said.message().into()).into(),
            _ => cause.into(),
        },
        cause => unreachable(&cause),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tls_is_verified_beyond_this_machine_unless_the_url_says_otherwise() {
        for (url, verified) in [
            ("postgres://ada@db.example.com/owed", true),
            ("postgresql://ada@192.0.2.7:5433/owed", true),
            ("postgres://ada@localhost/owed?host=db.example.com", true),
            ("postgres://ada@localhost/owed?hostaddr=192.0.2.7", true),
            ("postgres://ada@127.0.0.1.example.com/owed", true),
            ("postgres://ada@db.example.com/owed?sslmode=disable", false),
            ("postgres://ada@LocalHost/owed", false),
            ("postgres://ada@127.0.0.1/owed", false),
            ("postgres://ada@[::1]/owed", false),
            ("postgres:///owed?host=/run/postgresql", false),
        ] {
            let mode = connect_options(url).unwrap().get_ssl_mode();
            assert_eq!(matches!(mode, PgSslMode::VerifyFull), verified, "{url}");
        }
    }
}
