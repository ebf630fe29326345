//! Loading lists unattended, from this machine's folder and addresses. What goes wrong fails the automation.

use super::{
    formats::{FILE_BYTES_MAX, Format, read_lists},
    lists::LoadLists,
};
use crate::machine::{Machine, SCREENING_FOLDER, SCREENING_URLS};
use chrono::TimeDelta;
use engine::{Error, Executor, Instant, Result, off_thread};
use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};
use tokio::{io::AsyncWriteExt, sync::Mutex};
use url::Url;

const FETCH_EVERY: TimeDelta = TimeDelta::hours(4);
const AFTER_A_FAILURE: TimeDelta = TimeDelta::minutes(10);
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(300);

pub struct Sources {
    folder: Option<PathBuf>,
    addresses: Vec<String>,
    /// The latest failure of each source, which stands until it is worth another try.
    failures: Mutex<BTreeMap<String, (Instant, String, Error)>>,
}

impl Sources {
    pub fn of(machine: &Machine) -> Self {
        let addresses = machine.text(&SCREENING_URLS).unwrap_or_default().split_whitespace().map(Into::into);
        Self {
            folder: machine.folder(&SCREENING_FOLDER),
            addresses: addresses.collect(),
            failures: Mutex::default(),
        }
    }

    pub async fn look(&self, executor: &Executor, now: Instant) -> Result<()> {
        let mut outcome = Ok(());
        if !self.addresses.is_empty() {
            let slot = now.timestamp() / FETCH_EVERY.num_seconds();
            let state = format!("{slot} {}", super::entry::digest(&self.addresses));
            outcome = self.once(executor, now, ("addresses", state), fetch(executor, &self.addresses)).await;
        }
        let Some(folder) = self.folder.clone() else { return outcome };
        for (list, files) in off_thread(move || latest_in(&folder)).await? {
            let (state, paths) =
                (super::entry::digest(&files), files.into_iter().map(|file| file.2).collect());
            outcome = outcome.and(self.once(executor, now, (list, state), load(executor, paths)).await);
        }
        outcome
    }

    /// Does the work once for each state of a source. A file that only lies in the folder renews nothing.
    async fn once(
        &self,
        executor: &Executor,
        now: Instant,
        (source, state): (&str, String),
        work: impl Future<Output = Result<()>>,
    ) -> Result<()> {
        let (cursor, mut failures) = (format!("screening/{source}"), self.failures.lock().await);
        if executor.store.cursor(&cursor).await?.as_ref() == Some(&state) {
            return Ok(());
        }
        if let Some((at, _, error)) = failures.get(source).filter(|(_, of, _)| *of == state)
            && now < *at + AFTER_A_FAILURE
        {
            return Err(error.clone());
        }
        match work.await {
            Ok(()) => executor.store.move_cursor(&cursor, &state).await,
            Err(error) => {
                failures.insert(source.into(), (now, state, error.clone()));
                Err(error)
            }
        }
    }
}

async fn load(executor: &Executor, paths: Vec<PathBuf>) -> Result<()> {
    let editions = off_thread(move || read_lists(&paths, &Default::default())).await?;
    executor.execute(LoadLists { editions: &editions, is_checked: false }).await.map(drop)
}

/// When a file was written, its size and its path.
type Found = (SystemTime, u64, PathBuf);

/// For each list, the files that were written last: one, or OFAC's two.
fn latest_in(folder: &Path) -> Result<BTreeMap<&'static str, Vec<Found>>> {
    let mut files: Vec<Found> = Vec::new();
    for entry in folder.read_dir().map_err(|cause| Error::file(folder, cause))?.flatten() {
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
        let is_a_list =
            [".xml", ".csv", ".xlsx"].iter().any(|it| name.ends_with(it)) && !name.starts_with(['.', '~']);
        if is_a_list && let Ok(about) = path.metadata() {
            files.push((about.modified().map_err(|cause| Error::file(&path, cause))?, about.len(), path));
        }
    }
    files.sort();
    let mut latest = BTreeMap::new();
    for file in files {
        let format = Format::of(&file.2)?;
        latest.insert((format.list(), format == Format::OfacAliases), file);
    }
    let mut lists: BTreeMap<_, Vec<Found>> = BTreeMap::new();
    latest.into_iter().for_each(|((list, _), file)| lists.entry(list).or_default().push(file));
    Ok(lists)
}

/// A list that cannot be had holds up no other.
async fn fetch(executor: &Executor, addresses: &[String]) -> Result<()> {
    let folder = tempfile::tempdir().map_err(|cause| Error::file(&std::env::temp_dir(), cause))?;
    let (mut outcome, mut lists) = (Ok(()), BTreeMap::<_, Vec<PathBuf>>::new());
    for (number, address) in (1..).zip(addresses) {
        // The query may hold a token, so messages name an address by its place and host.
        let url = Url::parse(address).ok().filter(|url| is_allowed(url, url));
        let name =
            format!("address {number} ({})", url.as_ref().and_then(Url::host_str).unwrap_or("unusable"));
        let path = folder.path().join(name.replace(':', "-"));
        let downloaded = match url {
            Some(url) => download(url, &path).await.map_err(|cause| cause.to_string()),
            None => Err("it must start with https://, or with http:// for this machine alone".into()),
        };
        let failed = |cause| {
            Error::unavailable("ListUnavailable", format!("{}, {name}: {cause}", SCREENING_URLS.variable))
        };
        match downloaded.map_err(failed).and_then(|()| Format::of(&path)) {
            Ok(format) => lists.entry(format.list()).or_default().push(path),
            Err(error) => outcome = outcome.and(Err(error)),
        }
    }
    for paths in lists.into_values() {
        outcome = outcome.and(load(executor, paths).await);
    }
    outcome
}

fn is_loopback(url: &Url) -> bool {
    matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
}

/// Plain HTTP is for this machine alone, and a server elsewhere cannot redirect to it.
fn is_allowed(url: &Url, first: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url) && is_loopback(first))
}

async fn download(url: Url, to: &Path) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    // An error here only says that a provider is installed already.
    #[allow(deprecated, reason = "ring builds everywhere, and the rails use it too")]
    rustls::crypto::ring::default_provider().install_default().ok();
    let redirects = reqwest::redirect::Policy::custom(|next| {
        match next.previous().len() <= 5 && is_allowed(next.url(), &next.previous()[0]) {
            true => next.follow(),
            false => next.error("it redirects too often, or away from HTTPS"),
        }
    });
    let mut client =
        reqwest::Client::builder().user_agent("Owed").redirect(redirects).timeout(DOWNLOAD_TIMEOUT);
    if is_loopback(&url) {
        client = client.no_proxy();
    }
    let answer = client.build()?.get(url).send().await.and_then(reqwest::Response::error_for_status);
    let (mut answer, mut file) =
        (answer.map_err(reqwest::Error::without_url)?, tokio::fs::File::create(to).await?);
    let mut bytes = 0;
    while bytes < FILE_BYTES_MAX {
        let Some(chunk) = answer.chunk().await.map_err(reqwest::Error::without_url)? else {
            return Ok(file.flush().await?);
        };
        bytes += chunk.len() as u64;
        file.write_all(&chunk).await?;
    }
    Err("it is larger than 200 MB".into())
}
