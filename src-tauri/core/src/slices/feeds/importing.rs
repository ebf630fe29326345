//! Importing one feed: a dry run, the checks that stand in for a person's look at it, and then the import itself.

use super::{
    FeedRefusal, LINES_SHOWN, OUT_OF_ORDER, ROWS_REFUSED, TOO_MUCH, UNREADABLE, alarm,
    events::{Counts, FeedEvent},
    folders::{kept_name, received_in},
    kind::FeedKind,
    message::as_a_table,
    named::Named,
    settings::for_files,
    state::{Feed, Stage},
};
use crate::{
    domain::{PolicyFacts, Record},
    sheets::{DecimalMark, Fed, ImportOptions, ReadOptions, RefusedRows, RowFault},
    slice::Office,
    slices::{bank_files::folders::at, evidence::EVIDENCE, policies::ImportPreview},
};
use engine::{
    Decision, Event, Facts, Family, Guard, Reason, Result, Settings, Tag, create_private_folder, off_thread,
};
use std::{
    path::{Path, PathBuf},
    sync::Arc,
};
use tempfile::NamedTempFile;

/// The folder in the data folder that holds a webhook's rows while they are imported.
pub(super) const DRAFTS: &str = "feed-drafts";

/// What one pass works with. Its office records as the automation.
pub(super) struct Importer<'a> {
    pub office: &'a Office,
    pub settings: &'a Settings,
    pub inbox: Option<PathBuf>,
}

/// A feed's rows in a file.
struct Table {
    path: PathBuf,
    options: ReadOptions,
    _draft: Option<NamedTempFile>,
}

/// What an import did, or would do.
#[derive(Default)]
struct Report {
    counts: Counts,
    refused: RefusedRows,
    /// Of a dry run of policies.
    preview: Option<ImportPreview>,
    outdated: u32,
}

/// Why a feed goes to a person.
struct Stop {
    cause: &'static str,
    words: String,
    counts: Option<Counts>,
}

impl Importer<'_> {
    /// Says whether the feed is done with. One whose file this machine lacks is left to another worker.
    pub async fn import(&self, feed: &Feed) -> Result<bool> {
        let mut stage = feed.stage.clone();
        let stop = match self.check_and_import(feed, &mut stage).await {
            Ok(stop) => stop,
            Err(error) if error.code == "FeedMovedOn" => None,
            Err(error) if error.is_refusal() && error.code != "NotAllowed" => {
                Some(Stop { cause: UNREADABLE, words: error.message, counts: None })
            }
            Err(error) => return Err(error),
        };
        let finish = |facts: &Facts| {
            let now = Feed::of(facts, &feed.subject)?;
            let stopped = stop.as_ref().filter(|_| is_as_seen(&now, feed, &stage)).map(|stop| {
                let stopped = FeedEvent::FeedStopped { reason: Reason::new(stop.cause), counts: stop.counts };
                stopped.on(&feed.subject).with(Record::raw(stop.words.clone()))
            });
            Decision::with(stopped, !now.is_open())
        };
        self.office.executor.execute(finish).await
    }

    /// `stage` follows what this worker records.
    async fn check_and_import(&self, feed: &Feed, stage: &mut Stage) -> Result<Option<Stop>> {
        let Some(table) = self.table(feed).await? else { return Ok(None) };
        if *stage != Stage::Accepted {
            let trial = run(self.office, feed, &table, true).await?;
            if let Some(stop) = self.check(feed, &trial).await? {
                return Ok(Some(stop));
            }
            self.advance(feed, stage, || FeedEvent::FeedAccepted { counts: trial.counts }).await?;
            *stage = Stage::Accepted;
        }
        let executor = self.office.executor.guarded(Arc::new(StillAccepted(feed.subject.clone())));
        let imported = run(&Office { executor, ..self.office.clone() }, feed, &table, false).await?;
        // A colleague may have made a row wrong since the dry run.
        match refusal(feed, &imported) {
            None => self.advance(feed, stage, || FeedEvent::FeedImported {}).await.map(|()| None),
            stop => Ok(stop),
        }
    }

    async fn advance(
        &self,
        feed: &Feed,
        from: &Stage,
        event: impl Fn() -> FeedEvent + Send + Sync,
    ) -> Result<()> {
        let advance = |facts: &Facts| match is_as_seen(&Feed::of(facts, &feed.subject)?, feed, from) {
            true => Decision::record([event().on(&feed.subject)]),
            false => Err(FeedRefusal::FeedMovedOn.into()),
        };
        self.office.executor.execute(advance).await
    }

    async fn check(&self, feed: &Feed, trial: &Report) -> Result<Option<Stop>> {
        let refused = refusal(feed, trial);
        let Some(preview) = trial.preview.as_ref().filter(|_| refused.is_none() && !feed.is_confirmed) else {
            return Ok(refused);
        };
        let doubt =
            if trial.counts.changed > 0 { self.doubt_about_its_age(feed, trial).await? } else { None };
        let alarms = alarm::raised_by(self.office, self.settings, preview).await?;
        let cause = match (doubt, alarms.is_empty()) {
            (Some(_), _) => OUT_OF_ORDER,
            (None, false) => TOO_MUCH,
            (None, true) => return Ok(None),
        };
        let changes = preview.changes.iter().take(CHANGES_SHOWN).map(|change| {
            // The case is no place to read accounts, names or addresses in.
            match ["premium", "status", "frequency", "ends_on", "paid_until"].contains(&change.field) {
                true => format!(
                    "{}: {} from \"{}\" to \"{}\"",
                    change.policy, change.field, change.from, change.to
                ),
                false => format!("{}: {}", change.policy, change.field),
            }
        });
        let words =
            Vec::from_iter(doubt.map(String::from).into_iter().chain(alarms).chain(changes)).join("\n");
        Ok(Some(Stop { cause, words, counts: Some(trial.counts) }))
    }

    async fn doubt_about_its_age(&self, feed: &Feed, trial: &Report) -> Result<Option<&'static str>> {
        if feed.repeats {
            return Ok(Some("An earlier file held just the same, and the book has changed since."));
        } else if trial.outdated > 0 {
            return Ok(Some("It gives premiums that later ones have replaced."));
        } else if feed.newer.is_empty() {
            return Ok(None);
        }
        let own = self.named(feed).await?;
        for subject in &feed.newer {
            let newer = self.office.executor.view(|facts| Feed::of(facts, subject)).await?;
            if newer.stage == Stage::Imported && self.named(&newer).await?.meets(&own) {
                return Ok(Some("It came after a newer file that may concern the same policies."));
            }
        }
        Ok(None)
    }

    pub async fn named(&self, feed: &Feed) -> Result<Named> {
        let table = match self.table(feed).await {
            Ok(Some(table)) => table,
            Ok(None) => return Ok(Named::Any),
            Err(error) if error.is_refusal() => {
                return Ok(Named::in_text(self.stored(feed).await?.as_bytes()));
            }
            Err(error) => return Err(error),
        };
        let (kind, options) =
            (feed.kind, self.office.remembering(feed.kind.matchings(), &table.options).await?);
        off_thread(move || {
            let table = table;
            Ok(Named::in_table(&table.path, kind, &options))
        })
        .await
    }

    /// A file's name, or a webhook's body.
    async fn stored(&self, feed: &Feed) -> Result<String> {
        let raw = |facts: &Facts| Ok(facts.record(feed.record)?.and_then(|record| record.raw.clone()));
        Ok(self.office.executor.view(raw).await?.unwrap_or_default())
    }

    /// `None` unless this machine has the file as it was received.
    async fn table(&self, feed: &Feed) -> Result<Option<Table>> {
        let stored = self.stored(feed).await?;
        let Some(file) = &feed.file else {
            let folder = self.office.options.machine.data_dir().join(DRAFTS);
            at(&folder, create_private_folder(&folder))?;
            let draft = as_a_table(feed.kind, &stored, &folder)?;
            let (decimal_mark, fed) = (Some(DecimalMark::Point), Some(Fed::Message));
            let options = ReadOptions { decimal_mark, fed, header_line: Some(1), ..ReadOptions::default() };
            return Ok(Some(Table { path: draft.path().into(), options, _draft: Some(draft) }));
        };
        let kept = |inbox: &Path| received_in(inbox, self.settings).join(kept_name(&feed.subject, &stored));
        let path =
            self.inbox.as_deref().map(kept).filter(|it| it.metadata().is_ok_and(|it| it.len() == file.bytes));
        Ok(path.map(|path| Table { path, options: for_files(self.settings), _draft: None }))
    }
}

/// A case about what a feed would change lists this many of the changes.
const CHANGES_SHOWN: usize = 10;

/// Whether neither a person nor another worker has moved a feed on.
fn is_as_seen(now: &Feed, seen: &Feed, stage: &Stage) -> bool {
    now.stage == *stage
        && (now.takes_good_rows, now.is_confirmed) == (seen.takes_good_rows, seen.is_confirmed)
}

fn refusal(feed: &Feed, report: &Report) -> Option<Stop> {
    let in_words = |fault: &RowFault| match (&feed.file, &fault.column) {
        (Some(_), _) => fault.to_string(),
        (None, column) => {
            format!("row {}, {}: {}", fault.line - 1, column.as_deref().unwrap_or("all"), fault.cause)
        }
    };
    let words = Vec::from_iter(report.refused.faults.iter().take(LINES_SHOWN).map(in_words)).join("\n");
    let stop = Stop { cause: ROWS_REFUSED, words, counts: Some(report.counts) };
    (report.refused.count > 0 && !feed.takes_good_rows).then_some(stop)
}

/// The import that a person would start for this kind of file.
async fn run(office: &Office, feed: &Feed, table: &Table, dry_run: bool) -> Result<Report> {
    let (read, take_good_rows) = (table.options.clone(), feed.takes_good_rows);
    let options = &ImportOptions { read, dry_run, take_good_rows, confirms: None, answered: true };
    let report = |[new, changed, unchanged]: [u32; 3], refused: RefusedRows| Report {
        counts: Counts { new, changed, unchanged, refused: refused.count },
        refused,
        ..Report::default()
    };
    let (path, quiet) = (&table.path, &|_, _| ());
    let reported = match feed.kind {
        FeedKind::Policies => office.import_policies(path, options, quiet).await.map(|it| Report {
            preview: it.preview,
            outdated: it.outdated,
            ..report([it.new, it.changed, it.unchanged], it.refused)
        }),
        FeedKind::Claims => (office.import_claims(path, options, quiet).await)
            .map(|it| report([it.new.count as u32, 0, it.unchanged], it.refused)),
        FeedKind::Evidence => (office.import_intake(EVIDENCE, path, options, quiet).await)
            .map(|it| report([it.new, it.changed + it.closed, it.unchanged].map(|n| n as u32), it.refused)),
    };
    match reported {
        // On a day without changes, a file has only its header. One with nothing at all is a failed export.
        Err(error) if error.code == "EmptyFile" && feed.file.as_ref().is_none_or(|file| file.bytes > 0) => {
            Ok(Report::default())
        }
        reported => reported,
    }
}

/// Two workers may import one feed together. This keeps the slower from writing its rows over those of the next feed.
struct StillAccepted(Tag);

impl Guard for StillAccepted {
    fn check(&self, facts: &Facts, decide: &mut dyn FnMut() -> Result<Vec<Event>>) -> Result<Vec<Event>> {
        let (feed, events) = (Feed::of(facts, &self.0), decide());
        if feed?.stage == Stage::Accepted { events } else { Err(FeedRefusal::FeedMovedOn.into()) }
    }
}
