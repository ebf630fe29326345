//! Finds whole files in the inbox, records each, and moves it to where it is kept.

use super::{
    KIND,
    events::{FedFile, FeedEvent},
    folders::{kept_name, received_in},
    kind::FeedKind,
    receive::{HEARD, ReceiveFile, numbers_in, short_digest},
    settings::for_files,
    state::Feed,
};
use crate::{
    sheets::{FILE_BYTES_MAX, file_digest},
    slice::Office,
    slices::bank_files::folders::{at, create, files_in, move_file, name_of},
};
use chrono::{TimeDelta, Utc};
use engine::{Cache, Context, Decision, Facts, Family, Instant, Result, Tag, off_thread};
use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::{Path, PathBuf},
};

/// How the names end of files that are still being fetched, that only mark another as complete, or that Windows makes.
const NO_FEEDS: [&str; 11] = [
    ".part",
    ".partial",
    ".filepart",
    ".crdownload",
    ".tmp",
    ".ok",
    ".done",
    ".md5",
    ".sha256",
    "thumbs.db",
    "desktop.ini",
];
/// A file is taken once it has stood still for this long.
const STILLNESS: TimeDelta = TimeDelta::seconds(2);
/// One that breaks off in the middle of a line is given much longer, since "85" may be the start of "850.00".
const PATIENCE: TimeDelta = TimeDelta::minutes(5);
/// Says since when the file whose version it names has been waited for.
const UNFINISHED: &str = "feed/unfinished";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Found {
    path: PathBuf,
    /// As the policy system gave it.
    name: String,
    bytes: u64,
    saved_at: Instant,
}

impl Found {
    /// `None` if it has gone, as when another worker has taken it.
    fn at(path: &Path, name: &str) -> Option<Self> {
        let about = path.metadata().ok()?;
        Some(Self {
            path: path.into(),
            name: name.into(),
            bytes: about.len(),
            saved_at: about.modified().ok()?.into(),
        })
    }

    fn now(&self) -> Option<Self> {
        Self::at(&self.path, &self.name)
    }

    fn version(&self) -> String {
        short_digest(&[&self.name, &self.bytes.to_string(), &self.saved_at.to_rfc3339()])
    }

    /// Whether it ends as a line or a workbook does. One that is too large is refused however it ends.
    fn has_an_end(&self) -> io::Result<bool> {
        let (mut file, mut tail) = (File::open(&self.path)?, Vec::new());
        file.seek(SeekFrom::Start(self.bytes.saturating_sub(1024)))?;
        file.take(1024).read_to_end(&mut tail)?;
        Ok(self.bytes > FILE_BYTES_MAX
            || matches!(tail[..], [.., b'\n' | b'\r'] | [.., b'\n', 0])
            || tail.windows(4).any(|bytes| bytes == b"PK\x05\x06"))
    }
}

/// `strays` are kept files that are to be received anew.
pub(super) async fn take_files(
    office: &Office,
    context: &Context,
    inbox: &Path,
    strays: Vec<Found>,
) -> Result<()> {
    let is_a_feed = |it: &Found| {
        !it.name.starts_with("~$") && !NO_FEEDS.iter().any(|ending| it.name.to_lowercase().ends_with(ending))
    };
    let dropped = files_in(inbox)?.into_iter().filter_map(|path| Found::at(&path, &name_of(&path)));
    let mut found: Vec<Found> = dropped.filter(is_a_feed).chain(strays).collect();
    found.sort_by_cached_key(|it| (numbers_in(&it.name), it.saved_at, it.name.clone()));
    let Some(latest) = found.iter().map(|it| it.saved_at).max() else { return Ok(()) };
    tokio::time::sleep((latest + STILLNESS - Utc::now()).min(STILLNESS).to_std().unwrap_or_default()).await;

    let (mut whole, options) = (Vec::new(), for_files(&context.settings));
    for file in found {
        // What comes after a file that is still being written waits with it.
        let kind = match is_whole(office, context, &file).await {
            Ok(true) => FeedKind::of_file(office, &file.path, &options).await,
            Ok(false) => break,
            Err(error) => Err(error),
        };
        match kind {
            Err(_) if file.now().is_none() => return Ok(()),
            kind => whole.push((kind?, file)),
        }
    }
    whole.sort_by_key(|(kind, _)| *kind);
    for (kind, file) in whole {
        match take(office, context, inbox, kind, &file).await {
            Ok(true) => {}
            Err(error) if file.now().is_some() => return Err(error),
            _ => break,
        }
    }
    Ok(())
}

async fn is_whole(office: &Office, context: &Context, file: &Found) -> Result<bool> {
    if file.now().as_ref() != Some(file) {
        return Ok(false);
    } else if at(&file.path, file.has_an_end())? || Utc::now() - file.saved_at >= PATIENCE {
        return Ok(true);
    }
    // A file's own time may be that of a server whose clock is ahead.
    let (heartbeats, version) = (office.store().heartbeats().await?, file.version());
    match heartbeats.iter().find(|it| it.name == UNFINISHED && it.detail == version) {
        Some(first_seen) => Ok(context.now - first_seen.at >= PATIENCE),
        None => office.store().leave_heartbeat(UNFINISHED, context.now, &version).await.map(|()| false),
    }
}

/// A file moves only once it is on record. Says whether it stood still meanwhile.
async fn take(
    office: &Office,
    context: &Context,
    inbox: &Path,
    kind: FeedKind,
    found: &Found,
) -> Result<bool> {
    let path = found.path.clone();
    let digest = match found.bytes > FILE_BYTES_MAX {
        true => found.version(),
        false => off_thread(move || file_digest(&path)).await?,
    };
    if found.now().as_ref() != Some(found) {
        return Ok(false);
    }
    let file = FedFile::new(&found.name, digest, found.bytes, found.saved_at);
    let (feed, name) = office.executor.execute(ReceiveFile { name: &found.name, kind, file: &file }).await?;
    if kind == FeedKind::Policies {
        office.store().leave_heartbeat(HEARD, context.now, "").await?;
    }
    let folder = received_in(inbox, &context.settings);
    create(&folder)?;
    let stood_still = found.now().as_ref() == Some(found);
    if stood_still {
        move_file(&found.path, &folder.join(kept_name(&feed, &name)))?;
    }
    Ok(stood_still)
}

/// The kept files that the store does not know as they are: a restore has taken their feeds away, or their writer had
/// only paused and has added to them.
pub(super) async fn strays(office: &Office, context: &Context, inbox: &Path) -> Result<Vec<Found>> {
    let folder = received_in(inbox, &context.settings);
    let kept = |path: PathBuf| {
        let kept_as = name_of(&path);
        let (key, name) = kept_as.split_once('_')?;
        Some((Tag::new(KIND, key), Found::at(&path, name)?))
    };
    let paths = if folder.is_dir() { files_in(&folder)? } else { Vec::new() };
    let kept: Vec<(Tag, Found)> = paths.into_iter().filter_map(kept).collect();
    let commands = Vec::from_iter(kept.iter().map(|(subject, found)| {
        move |facts: &Facts| {
            let feed = Feed::fold(&facts.stream(subject)?)?;
            let is_stray =
                feed.as_ref().and_then(|it| it.file.as_ref()).is_none_or(|it| it.bytes != found.bytes);
            let replaced = feed.filter(|feed| is_stray && feed.is_open());
            Decision::with(replaced.map(|_| FeedEvent::FeedReplaced {}.on(subject)), is_stray)
        }
    }));
    let outcomes = office.executor.execute_in(&mut Cache::default(), &commands).await?;
    Ok(kept.iter().zip(outcomes).filter(|(_, it)| *it == Ok(true)).map(|(it, _)| it.1.clone()).collect())
}
