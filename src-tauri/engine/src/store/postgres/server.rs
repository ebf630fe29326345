//! Whichever of an address's hosts takes writes. When that one is lost, the next caller looks for another.

use super::{
    address::{Address, place},
    link::Link,
    session::{self, Standing},
    tls::Files,
};
use crate::{Error, Result};
use futures::{StreamExt, stream::FuturesOrdered};
use parking_lot::Mutex;
use sqlx::{Connection, PgConnection, postgres::PgConnectOptions};
use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, Instant},
};

/// A search that found nothing is the answer for all who ask within this time.
const SEARCH_GAP: Duration = Duration::from_millis(500);

pub struct Server {
    address: Mutex<Address>,
    preamble: Arc<str>,
    link: Mutex<Arc<Link>>,
    failovers: AtomicU64,
    failed_search: tokio::sync::Mutex<Option<(Instant, Error)>>,
}

impl Server {
    /// With `create`, a database that is not there is made.
    pub async fn connect(url: &str, create: bool) -> Result<Self> {
        let address = Address::parse(url)?;
        address.hosts.iter().try_for_each(|host| address.files.check(host.get_ssl_mode()))?;
        let (host, mut first, standing) = search(&address, 0, create).await?;
        let options = address.hosts[host].clone();
        session::check_server(&mut first, create).await?;
        let schema = match create {
            true => None,
            false => session::hidden_schema(&mut first, options.get_username()).await?,
        };
        first.close().await?;
        let preamble: Arc<str> = session::preamble(schema.as_deref()).into();
        Ok(Self {
            link: Arc::new(Link::new(host, options, standing, preamble.clone())).into(),
            address: address.into(),
            preamble,
            failovers: AtomicU64::default(),
            failed_search: Default::default(),
        })
    }

    pub async fn link(&self) -> Result<Arc<Link>> {
        let link = self.link.lock().clone();
        if link.is_given_up() { Box::pin(self.fail_over()).await } else { Ok(link) }
    }

    async fn fail_over(&self) -> Result<Arc<Link>> {
        let mut failed = self.failed_search.lock().await;
        let (old, address) = (self.link.lock().clone(), self.address.lock().clone());
        if !old.is_given_up() {
            return Ok(old);
        } else if let Some((_, error)) = failed.as_ref().filter(|(at, _)| at.elapsed() < SEARCH_GAP) {
            return Err(error.clone());
        }
        // The host that was lost is waited for last.
        let first = old.host + 1;
        tokio::spawn(async move { old.close().await });
        let (host, connection, standing) = search(&address, first, false).await.map_err(|error| {
            // To a caller in the middle of its work, a refusal would mean that a rule had said no.
            let error = Error::unavailable("StoreUnavailable", error.message);
            *failed = Some((Instant::now(), error.clone()));
            error
        })?;
        _ = connection.close().await;
        tracing::info!(to = place(&address.hosts[host]), "connected to the database again");
        let link = Arc::new(Link::new(host, address.hosts[host].clone(), standing, self.preamble.clone()));
        self.failovers.fetch_add(1, Ordering::SeqCst);
        *self.link.lock() = link.clone();
        Ok(link)
    }

    pub fn failovers(&self) -> u64 {
        self.failovers.load(Ordering::SeqCst)
    }

    /// That of the first host, whichever is in use.
    pub fn place(&self) -> String {
        place(&self.address.lock().hosts[0])
    }

    pub fn login(&self) -> String {
        self.address.lock().hosts[0].get_username().into()
    }

    /// For the connections that are opened from now on.
    pub fn use_password(&self, password: &str) {
        let (mut address, link) = (self.address.lock(), self.link.lock().clone());
        address.hosts.iter_mut().for_each(|host| *host = host.clone().password(password));
        link.pool.set_connect_options(address.hosts[link.host].clone());
    }

    pub async fn close(&self) {
        let link = self.link.lock().clone();
        link.close().await;
    }
}

/// Asks all hosts at once, and takes the earliest that takes writes, counting from `first`.
async fn search(address: &Address, first: usize, create: bool) -> Result<(usize, PgConnection, Standing)> {
    let count = address.hosts.len();
    let mut answers = FuturesOrdered::new();
    for host in (first..first + count).map(|host| host % count) {
        answers.push_back(async move { (host, open(&address.hosts[host], &address.files, create).await) });
    }
    let mut errors = Vec::new();
    while let Some((host, answer)) = answers.next().await {
        match answer {
            Ok((connection, standing)) if standing.read_only && !address.takes_any => {
                _ = connection.close().await;
                let place = place(&address.hosts[host]);
                errors.push(Error::unavailable("StoreUnavailable", format!("{place} is read-only")));
            }
            Ok((connection, standing)) => return Ok((host, connection, standing)),
            Err(error) => errors.push(error),
        }
    }
    errors.dedup();
    let messages = Vec::from_iter(errors.iter().map(|error| error.message.as_str())).join("; ");
    Err(if errors.len() == 1 { errors.remove(0) } else { Error::unavailable("StoreUnavailable", messages) })
}

async fn open(options: &PgConnectOptions, files: &Files, create: bool) -> Result<(PgConnection, Standing)> {
    files.require_own_authority(options).await?;
    match session::open(options).await {
        Err(missing) if create && missing.code == "DatabaseNotFound" => {
            session::create_database(options).await?;
            session::open(options).await
        }
        opened => opened,
    }
}
