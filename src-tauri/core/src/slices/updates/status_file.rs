//! The numbered status files: when one is due, and writing it.

use super::{
    STATUS_HOUR, UPDATES, UPDATING,
    changed::policies_in,
    events::{STATUS, StatusEvent, status_files},
    status_line::{HEADERS, line},
};
use crate::{
    domain::{KnownRestores, PolicyFacts, PolicyId},
    machine::Machine,
    sheets::TableWriter,
    slice::{Office, Operation},
    slices::{bank_files::folders::at, feeds::Folders},
};
use async_trait::async_trait;
use chrono::Days;
use engine::{
    Automation, Cache, Context, Decision, Event, Executor, Facts, Family, Faults, Handling, Instant,
    Position, Processor, Result, Settings, Stream, Tag, deadline, local_time, put_in_place,
    store::{Queue, Row, State},
};
use futures::{StreamExt, TryStreamExt, stream};
use std::{fs::File, path::Path, time::Duration};
use tokio_util::sync::CancellationToken;

const TO_WRITE: Queue = Queue::named("status-files");

const POLICIES_PER_BATCH: usize = 1000;
const BATCHES_AT_ONCE: usize = 3;
/// For each day that a restore may have taken away, numbers leap this far, past any that the policy system has seen.
const LEAP_PER_DAY: i64 = 100;
const DRAFT: &str = ".status-";
/// A draft that nobody has written to for this long was left by a worker that was killed.
const DRAFT_AGE_MAX: Duration = Duration::from_secs(3600);

#[derive(Clone, Debug)]
pub struct StatusFile {
    pub subject: Tag,
    pub number: u32,
    pub since: Option<(Position, Instant)>,
    pub through: Position,
    pub at: Instant,
    /// How many it has, once it is written.
    pub policies: Option<u32>,
}

impl StatusFile {
    pub fn fold(stream: &Stream) -> Result<Option<Self>> {
        let mut file = None;
        for member in stream.of::<StatusEvent>() {
            file = match member? {
                (_, &StatusEvent::StatusFileWritten { policies }) => {
                    file.map(|it| Self { policies: Some(policies), ..it })
                }
                (event, happened) => Self::due(event, happened),
            };
        }
        Ok(file)
    }

    fn due(event: &Event, happened: &StatusEvent) -> Option<Self> {
        let &StatusEvent::StatusFileFellDue { number, since, through, at } = happened else { return None };
        Some(Self { subject: event.subject.clone(), number, since, through, at, policies: None })
    }

    pub fn name(&self, settings: &Settings) -> String {
        let full = if self.since.is_none() { "-full" } else { "" };
        format!("status-{:06}-{}{full}.csv", self.number, settings.day(self.at))
    }
}

pub(super) fn row(stream: &Stream) -> Result<Option<Row>> {
    Ok(StatusFile::fold(stream)?.map(|file| {
        let (late_at, next) = (Some(deadline(file.at, 1)), Some((TO_WRITE, file.at)));
        let row = Row { late_at, next, ..Row::new(UPDATES, file.at) };
        if file.policies.is_some() { row.closed(State::Done) } else { row }
    }))
}

fn latest(facts: &Facts) -> Result<Option<StatusFile>> {
    let Some(event) = facts.tagged(&status_files())?.events.pop() else { return Ok(None) };
    StatusFile::fold(&facts.stream(&event.subject)?)
}

/// The first file is full, and so is the first after a restore, which may have taken back what earlier ones said.
fn open(facts: &Facts, latest: Option<StatusFile>, through: Position, full: bool) -> Result<Decision<Tag>> {
    let seen = latest.as_ref().map_or(0, |latest| latest.through);
    let restore = facts.settings.restores().last().filter(|restore| restore.position > seen);
    let leap =
        restore.map_or(0, |it| LEAP_PER_DAY * ((it.noticed_at - it.restored_to).num_days().max(0) + 1));
    let number = latest.as_ref().map_or(0, |latest| latest.number) + 1 + leap as u32;
    let since = latest.filter(|_| !full && restore.is_none()).map(|latest| (latest.through, latest.at));
    let (subject, through) = (Tag::new(STATUS, &format!("{number:06}")), through.max(seen));
    Decision::with(
        [StatusEvent::StatusFileFellDue { number, since, through, at: facts.now }.on(&subject)],
        subject,
    )
}

fn is_due(facts: &Facts, latest: Option<&StatusFile>) -> bool {
    let on = |day| local_time(facts.settings.zone, day, facts.settings.number(&STATUS_HOUR) as u32);
    let due_at =
        Some(on(facts.today())).filter(|at| *at <= facts.now).unwrap_or(on(facts.today() - Days::new(1)));
    // One that is stamped beyond tomorrow was written by a wrong clock, and must not put off all others until then.
    latest.is_none_or(|it| it.policies.is_some() && (it.at < due_at || it.at > facts.now + Days::new(1)))
}

pub(super) struct StatusWriter(pub Office);

#[async_trait]
impl Processor for StatusWriter {
    fn automation(&self) -> Automation {
        UPDATING
    }

    fn reports(&self) -> bool {
        true
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        vec![TO_WRITE]
    }

    async fn before_pass(&self, executor: &Executor, context: &Context) -> Result<()> {
        open_if_due(&self.0, executor, context).await
    }

    async fn work(&self, executor: &Executor, subjects: &[Tag], stop: &CancellationToken) -> Result<Faults> {
        write_all(&self.0.options.machine, executor, subjects, stop).await.map(|()| Faults::new())
    }
}

async fn open_if_due(office: &Office, executor: &Executor, context: &Context) -> Result<()> {
    if context.settings.paused.contains(&UPDATING)
        || Folders::outbox(&office.options.machine, &context.settings)?.is_none()
        || !executor.view(|facts| Ok(is_due(facts, latest(facts)?.as_ref()))).await?
        || office.policy_count().await? == 0
    {
        return Ok(());
    }
    let through = executor.store.head().await?.position;
    let open_daily = |facts: &Facts| match latest(facts)? {
        latest if is_due(facts, latest.as_ref()) => {
            Decision::record(open(facts, latest, through, false)?.events)
        }
        _ => Decision::nothing(),
    };
    executor.execute(open_daily).await
}

impl Office {
    /// Has a worker write a status file now: of every policy, or of those that changed since the last. Gives its row.
    /// If such a file waits to be written already, that is the one.
    pub async fn ask_for_status_file(&self, full: bool) -> Result<Tag> {
        self.allow(Operation::Import)?;
        let through = self.store().head().await?.position;
        let ask = |facts: &Facts| match latest(facts)? {
            Some(it) if it.policies.is_none() && (it.since.is_none() || !full) => {
                Decision::with([], it.subject)
            }
            latest => open(facts, latest, through, full),
        };
        self.executor.execute(ask).await
    }
}

/// In order of number. A machine without an outbox leaves them to another.
async fn write_all(
    machine: &Machine,
    executor: &Executor,
    subjects: &[Tag],
    stop: &CancellationToken,
) -> Result<()> {
    let context = executor.context().await?;
    let Some(outbox) = Folders::outbox(machine, &context.settings)? else { return Ok(()) };
    remove_old_drafts(&outbox);
    for subject in subjects {
        let Some(file) = executor.view(|facts| unwritten(facts, subject)).await? else { continue };
        stop.run_until_cancelled(write(executor, &context, &outbox, &file)).await.transpose()?;
    }
    Ok(())
}

fn unwritten(facts: &Facts, subject: &Tag) -> Result<Option<StatusFile>> {
    let stream = facts.stream(subject)?;
    let is_a_case = Handling::fold(&stream)?.keeps_processors_off();
    Ok(StatusFile::fold(&stream)?.filter(|file| file.policies.is_none() && !is_a_case))
}

/// The file gets its name only when it is whole. After a crash it may be written again, under the same number.
async fn write(executor: &Executor, context: &Context, outbox: &Path, file: &StatusFile) -> Result<()> {
    let ids = policies_in(&executor.store, context, file).await?;
    // Made like any other file, since the policy system reads it as another user.
    let draft =
        at(outbox, tempfile::Builder::new().prefix(DRAFT).make_in(outbox, |path| File::create_new(path)))?;
    let (mut table, mut policies) =
        (TableWriter::csv(at(outbox, draft.as_file().try_clone())?, &HEADERS)?, 0);
    let read = |ids: Vec<PolicyId>| {
        let executor = executor.clone();
        let lines = tokio::spawn(async move {
            // With the schedule at hand, one read brings all that the lines need.
            let mut cache = Cache::default();
            executor.view_each(&mut cache, &[()], |facts, ()| facts.schedule().map(drop)).await?;
            executor.view_each(&mut cache, &ids, line).await
        });
        async { lines.await? }
    };
    let size = executor.view(|facts| Ok(facts.schedule()?.policies_per_batch(POLICIES_PER_BATCH))).await?;
    let mut batches = stream::iter(ids).chunks(size).map(read).buffered(BATCHES_AT_ONCE).boxed();
    while let Some(lines) = batches.try_next().await? {
        for line in lines {
            match line {
                Ok(line) => table.row(&line).map(|()| policies += 1)?,
                // A policy whose events cannot be read is a case already.
                Err(error) => tracing::warn!(%error, "a policy is left out of the status file"),
            }
        }
    }
    table.finish()?;
    if executor.view(|facts| unwritten(facts, &file.subject)).await?.is_some() {
        let path = outbox.join(file.name(&context.settings));
        at(&path, put_in_place(draft, &path))?;
    }
    let written = |facts: &Facts| {
        let file = unwritten(facts, &file.subject)?;
        Decision::record(file.map(|file| StatusEvent::StatusFileWritten { policies }.on(&file.subject)))
    };
    executor.execute(written).await
}

fn remove_old_drafts(outbox: &Path) {
    for entry in std::fs::read_dir(outbox).into_iter().flatten().flatten() {
        let age = entry.metadata().and_then(|about| about.modified()).ok().and_then(|at| at.elapsed().ok());
        if entry.file_name().to_string_lossy().starts_with(DRAFT)
            && age.is_some_and(|age| age > DRAFT_AGE_MAX)
        {
            _ = std::fs::remove_file(entry.path());
        }
    }
}
