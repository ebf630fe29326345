//! Scratch databases on the server that `OWED_TEST_POSTGRES` names.

use reqwest::Url;
use sqlx::{AssertSqlSafe, Connection, PgConnection};
use std::sync::atomic::{AtomicU32, Ordering};

static CREATED: AtomicU32 = AtomicU32::new(0);

/// The URL of a new, empty database. It lasts as long as the scratch server does.
pub async fn scratch_database() -> String {
    let server = std::env::var("OWED_TEST_POSTGRES").expect(
        "set OWED_TEST_POSTGRES to a scratch server, such as postgres://postgres@127.0.0.1:5432/postgres, \
         or run scripts/test, which starts one",
    );
    let mut url = Url::parse(&server).expect("OWED_TEST_POSTGRES must be a postgres:// URL");
    let name = format!(
        "owed_test_{}_{}_{}",
        chrono::Utc::now().timestamp(),
        std::process::id(),
        CREATED.fetch_add(1, Ordering::Relaxed)
    );
    let mut connection =
        PgConnection::connect(&server).await.expect("the server in OWED_TEST_POSTGRES must be running");
    let create = format!("CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8'");
    sqlx::raw_sql(AssertSqlSafe(create))
        .execute(&mut connection)
        .await
        .expect("the login in OWED_TEST_POSTGRES must be allowed to create databases");
    url.set_path(&name);
    url.into()
}

/// A name for a login that no other test uses, since all databases of a server share their logins.
pub fn scratch_login(name: &str) -> String {
    let count = CREATED.fetch_add(1, Ordering::Relaxed);
    format!("{name}_{}_{}_{count}", chrono::Utc::now().timestamp(), std::process::id())
}

/// The same database under another login.
pub fn as_login(url: &str, login: &str, password: Option<&str>) -> String {
    let mut url = Url::parse(url).unwrap();
    url.set_username(login).and(url.set_password(password)).unwrap();
    url.into()
}

/// Runs statements on a connection of their own, as psql would. Gives the rows affected or the server's message.
pub async fn psql(url: &str, sql: &str) -> Result<u64, String> {
    let mut connection = PgConnection::connect(url).await.unwrap();
    let done = sqlx::raw_sql(AssertSqlSafe(sql)).execute(&mut connection).await;
    _ = connection.close().await;
    done.map(|done| done.rows_affected()).map_err(|cause| cause.as_database_error().unwrap().message().into())
}
