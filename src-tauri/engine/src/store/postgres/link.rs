//! The connections to one running server. Once that has stopped, gone silent or become read-only, all are given up.

use super::{
    CONNECTIONS,
    address::place,
    session::{self, Standing},
};
use crate::{Error, Result};
use sqlx::{
    AssertSqlSafe, Connection, Executor, PgConnection, PgPool,
    postgres::{PgConnectOptions, PgPoolOptions},
};
use std::{sync::Arc, time::Duration};
use tokio::{
    sync::Mutex,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(15);
/// Many times what any statement takes on a million subjects.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(120);
/// While a statement takes longer than this, a new connection asks this often whether the server is still there.
const SLOW: Duration = Duration::from_secs(3);
const RECENTLY: Duration = Duration::from_millis(100);
const CLOSING_PATIENCE: Duration = Duration::from_secs(5);

const READ_ONLY_TRANSACTION: &str = "25006";
const CANNOT_CONNECT_NOW: &str = "57P03";

pub struct Link {
    pub pool: PgPool,
    /// Which of the address's hosts it leads to.
    pub(super) host: usize,
    watch: Arc<Watch>,
    asking: Arc<Mutex<()>>,
}

struct Watch {
    found: Standing,
    given_up: CancellationToken,
}

impl Watch {
    async fn compare(&self, connection: &mut PgConnection) -> sqlx::Result<()> {
        if Standing::of(connection).await? != self.found {
            self.given_up.cancel();
        }
        Ok(())
    }
}

impl Link {
    pub(super) fn new(host: usize, options: PgConnectOptions, found: Standing, preamble: Arc<str>) -> Self {
        let watch = Arc::new(Watch { found, given_up: CancellationToken::new() });
        let (of_new, of_idle) = (watch.clone(), watch.clone());
        let pool = (PgPoolOptions::new().max_connections(CONNECTIONS).acquire_timeout(ACQUIRE_TIMEOUT))
            .idle_timeout(Duration::from_secs(60))
            .after_connect(move |connection, _| {
                let (watch, preamble) = (of_new.clone(), preamble.clone());
                Box::pin(async move {
                    connection.execute(AssertSqlSafe(preamble)).await?;
                    watch.compare(connection).await
                })
            })
            // A connection that answered a moment ago is not asked again.
            .test_before_acquire(false)
            .before_acquire(move |connection, about| {
                let watch = of_idle.clone();
                Box::pin(
                    async move { Ok(about.idle_for < RECENTLY || watch.compare(connection).await.is_ok()) },
                )
            });
        Self { pool: pool.connect_lazy_with(options), host, watch, asking: Arc::default() }
    }

    pub fn is_given_up(&self) -> bool {
        self.watch.given_up.is_cancelled()
    }

    /// Waits for a statement or a connection, for as long as there is hope of an answer.
    pub async fn answered<T>(&self, statement: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
        let lost = |how: &str| {
            self.watch.given_up.cancel();
            Err(Error::unavailable(
                "StoreUnavailable",
                format!("{} {how}", place(&self.pool.connect_options())),
            ))
        };
        let patience = async {
            for _ in 0..ANSWER_TIMEOUT.as_secs() / SLOW.as_secs() {
                sleep(SLOW).await;
                self.ask_after_the_server();
            }
        };
        tokio::select! {
            biased;
            answer = statement => match answer {
                Err(cause) if has_code(&cause, READ_ONLY_TRANSACTION) => lost("has become read-only"),
                // Behind a proxy, a server that has gone still seems to take connections.
                Err(cause @ sqlx::Error::Io(_)) => {
                    self.ask_after_the_server();
                    Err(cause.into())
                }
                answer => Ok(answer?),
            },
            () = self.watch.given_up.cancelled() => lost("has stopped, gone silent or become read-only"),
            () = patience => lost("has not answered for two minutes"),
        }
    }

    /// In a task of its own, since whoever waits for the slow statement may give up first.
    fn ask_after_the_server(&self) {
        let Ok(alone) = self.asking.clone().try_lock_owned() else { return };
        let (options, watch) = (self.pool.connect_options(), self.watch.clone());
        tokio::spawn(async move {
            let is_there = match session::reach(&options).await {
                Ok((connection, standing)) => {
                    _ = connection.close().await;
                    standing == watch.found
                }
                // A server that is only full, or refuses the login, may still answer on the connections that it has.
                Err(cause) => !matches!(cause, sqlx::Error::Io(_)) && !has_code(&cause, CANNOT_CONNECT_NOW),
            };
            if !is_there {
                watch.given_up.cancel();
            }
            drop(alone);
        });
    }

    /// A silent server would never confirm it.
    pub(super) async fn close(&self) {
        _ = timeout(CLOSING_PATIENCE, self.pool.close()).await;
    }
}

fn has_code(cause: &sqlx::Error, code: &str) -> bool {
    cause.as_database_error().is_some_and(|said| said.code().as_deref() == Some(code))
}
