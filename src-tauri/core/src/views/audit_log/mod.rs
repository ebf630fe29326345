//! What people did, by person and date, and the whole log as JSON Lines.

use super::timeline::Entry;
use crate::{
    sheets::TableWriter,
    slice::{Office, Operation, Progress},
    views::lists::PAGE_ROWS_MAX,
};
use engine::{
    Cache, Date, Error, Event, Executor, Instant, Position, Result, Tag, end_of_day, folder_of, local_time,
    off_thread,
    store::{Commit, CommitFilter, Seal, Store},
};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::{io::Write, path::Path};

pub const DEEDS_MAX: usize = 500;
const HEADERS: [&str; 7] = ["position", "time", "person", "type", "id", "what", "note"];
const ENTRIES_SHOWN: i64 = 5;
const EVENTS_PER_PAGE: i64 = 8192;

/// A field that is `None` matches everything. Both days are included, in the store's time zone.
#[derive(Clone, Debug, Default, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase", default)]
pub struct AuditFilter {
    pub person: Option<String>,
    pub from: Option<Date>,
    pub to: Option<Date>,
}

/// One commit by a person. An import or an act in bulk holds thousands of events.
#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Deed {
    pub at: Instant,
    pub actor: String,
    pub first_position: Position,
    pub last_position: Position,
    /// The first five.
    pub entries: Vec<Entry>,
    /// How many follow those.
    pub more: i64,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct AuditPage {
    /// The newest first.
    pub deeds: Vec<Deed>,
    /// The `before` of the next page. `None` on the last.
    pub next: Option<Position>,
}

/// The newest first.
async fn commits(
    executor: &Executor,
    filter: &AuditFilter,
    before: Option<Position>,
    limit: usize,
) -> Result<Vec<Commit>> {
    let zone = executor.context().await?.settings.zone;
    let filter = CommitFilter {
        actor: filter.person.as_deref().map(str::trim).filter(|person| !person.is_empty()),
        from: filter.from.map(|day| local_time(zone, day, 0)),
        until: filter.to.map(|day| end_of_day(zone, day)),
    };
    executor.store.commits_by_people(&filter, before.unwrap_or(Position::MAX), limit).await
}

async fn entries(executor: &Executor, events: &[Event]) -> Result<Vec<Entry>> {
    executor.view_each(&mut Cache::default(), events, Entry::of).await?.into_iter().collect()
}

#[derive(Serialize)]
struct Exported<'a> {
    position: Position,
    #[serde(rename = "type")]
    name: &'a str,
    subject: &'a Tag,
    tags: &'a [Tag],
    at: Instant,
    actor: &'a str,
    automation: Option<&'a str>,
    /// Byte for byte as stored, so that the digests can be worked out again from the file.
    data: &'a RawValue,
    /// The digest of its record, if the chain holds one.
    record: Option<&'a str>,
    /// On the last event of each commit.
    digest: Option<&'a str>,
}

/// Some thousands of events after a position that ends a commit, a line each, and the position of the last.
async fn json_lines(store: &Store, after: Position, through: Position) -> Result<(Vec<u8>, Position)> {
    let mut commits = store.commits(after, EVENTS_PER_PAGE as usize / 8).await?;
    let within = |commit: &Commit| commit.first_position <= through.min(after + EVENTS_PER_PAGE);
    commits.truncate(commits.partition_point(within).max(1));
    let (last, mut lines) = (commits.last().map_or(through, |commit| commit.last_position), Vec::new());
    let seals = store.seals(after, last).await?;
    for event in store.log(after, last).await? {
        let damaged = || {
            Error::broken("StoreDamaged", format!("event {} is damaged; run a verification", event.position))
        };
        let commit = commits.get(commits.partition_point(|commit| commit.last_position < event.position));
        let Commit { stamp, last_position, digest, .. } = commit.ok_or_else(damaged)?;
        let exported = Exported {
            position: event.position,
            name: &event.name,
            subject: &event.subject,
            tags: &event.tags,
            at: stamp.at,
            actor: &stamp.actor,
            automation: stamp.automation.as_deref(),
            data: serde_json::from_str(&event.data).map_err(|_| damaged())?,
            record: Seal::digest_for(&seals, &event),
            digest: (event.position == *last_position).then_some(digest),
        };
        serde_json::to_writer(&mut lines, &exported).expect("an event is plain data");
        lines.push(b'\n');
    }
    Ok((lines, last))
}

impl Office {
    pub async fn audit_log(
        &self,
        filter: &AuditFilter,
        before: Option<Position>,
        limit: usize,
    ) -> Result<AuditPage> {
        self.allow(Operation::SeeReports)?;
        let limit = limit.clamp(1, DEEDS_MAX);
        let mut commits = commits(&self.executor, filter, before, limit + 1).await?;
        let next = (commits.len() > limit).then(|| commits[limit - 1].first_position);
        commits.truncate(limit);
        let shown =
            |commit: &Commit| (commit.first_position..=commit.last_position).take(ENTRIES_SHOWN as usize);
        let events = self.store().at(commits.iter().flat_map(shown).collect()).await?;
        let mut entries = entries(&self.executor, &events).await?;
        let deeds = commits.into_iter().map(|Commit { first_position, last_position, stamp, .. }| {
            let entries = entries.split_off(entries.partition_point(|entry| entry.position < first_position));
            let more = last_position - first_position + 1 - entries.len() as i64;
            Deed { at: stamp.at, actor: stamp.actor, first_position, last_position, entries, more }
        });
        Ok(AuditPage { deeds: deeds.collect(), next })
    }

    /// Everybody who has done anything.
    pub async fn audit_people(&self) -> Result<Vec<String>> {
        self.allow(Operation::SeeReports)?;
        self.store().people().await
    }

    /// More events of a large commit: those after one position, through another, and at most 5,000.
    pub async fn audit_entries(&self, after: Position, through: Position) -> Result<Vec<Entry>> {
        self.allow(Operation::SeeReports)?;
        let events = self.store().log(after, through.min(after.saturating_add(PAGE_ROWS_MAX as i64))).await?;
        entries(&self.executor, &events).await
    }

    /// Every event of every deed that matches, the newest first, as xlsx or CSV. Gives their count.
    pub async fn export_audit_log(
        &self,
        filter: &AuditFilter,
        path: &Path,
        progress: Progress<'_>,
    ) -> Result<u64> {
        self.allow(Operation::SeeReports)?;
        let zone = self.executor.context().await?.settings.zone;
        let (mut table, mut written, mut before) =
            (TableWriter::create(path, "Audit log", &HEADERS)?, 0, None);
        loop {
            let commits = commits(&self.executor, filter, before, DEEDS_MAX).await?;
            let Some(oldest) = commits.last() else {
                return off_thread(|| table.finish()).await.map(|()| written);
            };
            before = Some(oldest.first_position);
            let positions: Vec<Position> = commits
                .iter()
                .flat_map(|commit| (commit.first_position..=commit.last_position).rev())
                .collect();
            for part in positions.chunks(PAGE_ROWS_MAX) {
                let entries = entries(&self.executor, &self.store().at(part.into()).await?).await?;
                written += entries.len() as u64;
                table = off_thread(move || {
                    for Entry { position, at, actor, name, id, text, note, .. } in entries.into_iter().rev() {
                        let time = at.with_timezone(&zone).format("%Y-%m-%d %H:%M:%S").to_string();
                        table.row(&[
                            position.into(),
                            time.into(),
                            actor.into(),
                            name.into(),
                            id.into(),
                            text.into(),
                            note.into(),
                        ])?;
                    }
                    Ok(table)
                })
                .await?;
                progress(written, None);
            }
        }
    }

    /// Every event as JSON Lines. The file appears only once it is whole. Gives the count.
    pub async fn export_events(&self, path: &Path, progress: Progress<'_>) -> Result<u64> {
        self.allow(Operation::SeeReports)?;
        let draft =
            tempfile::NamedTempFile::new_in(folder_of(path)).map_err(|cause| Error::file(path, cause))?;
        let count =
            self.print_events(draft.reopen().map_err(|cause| Error::file(path, cause))?, progress).await?;
        draft.persist(path).map(|_| count).map_err(|cause| Error::file(path, cause.error))
    }

    /// A reader that has seen enough, such as `head`, ends it without an error.
    pub async fn print_events(
        &self,
        mut to: impl Write + Send + 'static,
        progress: Progress<'_>,
    ) -> Result<u64> {
        self.allow(Operation::SeeReports)?;
        let (head, mut after) = (self.store().head().await?.position, 0);
        while after < head {
            let (lines, written);
            (lines, after) = json_lines(self.store(), after, head).await?;
            (written, to) =
                off_thread(move || Ok((to.write_all(&lines).and_then(|()| to.flush()), to))).await?;
            match written {
                Err(cause) if cause.kind() == std::io::ErrorKind::BrokenPipe => break,
                written => written.map_err(|cause| Error::unavailable("ExportFailed", cause))?,
            }
            progress(after as u64, Some(head as u64));
        }
        Ok(after as u64)
    }
}
