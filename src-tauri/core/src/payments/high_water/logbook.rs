//! The logbook: files outside the store, for what a restore would lose and no rail can report.
//!
//! It lists what people did and which payments went into which bank file. It is written from events and ids, so it
//! holds no personal data. Nothing waits for it: without it, people have more to look up after a restore.

use super::{HighWaterMarks, lost_acts::stands_for_a_lost_one};
use crate::{
    domain::{
        AccountEvent, Choices, DEFAULT_RAIL, KnownRestores, LostAct, PolicyFacts, PolicyId, Restore,
        RunProgress, SettingsEvent, SubjectIds,
    },
    payments::{
        bank::bank_file::BankFileEvent,
        rail::Order,
        restore::{LostDeed, LostStep, NotedFile, NotedPayment, RestoreDoubts},
        transfer::{Transfer, TransferEvent},
    },
    registry::APPLICATION,
};
use easy_ext::ext;
use engine::{
    Cache, Error, Event, Executor, Facts, Instant, Period, Position, Result, Tag, Zone,
    create_private_folder, off_thread,
    store::{Commit, Head},
};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, BufRead, BufReader, Write},
    path::{Path, PathBuf},
};

/// This month and the three before it.
const MONTHS_OF_DEEDS: i32 = 4;
/// A debit can come back for 13 months from its booking, and only the logbook leads from a forgotten id to its payment.
const MONTHS_OF_BANK_FILES: i32 = 15;
/// An import or a bulk action holds thousands of events, of which only the first are noted.
const STEPS_PER_DEED: i64 = 50;
/// How far a machine that is new to a store looks back.
const EVENTS_BEHIND_MAX: i64 = 100_000;
const COMMITS_PER_PAGE: usize = 1000;

const DEEDS: &str = "deeds";
const BANK_FILES: &str = "bank-files";

#[derive(Serialize, Deserialize)]
pub struct NotedDeed {
    position: Position,
    digest: String,
    pub deed: LostDeed,
    /// Every act that affects money, even beyond the limit on `steps`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub acts: Vec<NotedAct>,
    /// The value that it gave the default rail, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default_rail: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct NotedAct {
    pub policy: PolicyId,
    pub act: LostAct,
    pub text: String,
    /// It is an entry that stood for a lost one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub again: bool,
}

/// A file of JSON lines for each topic and month.
#[derive(Clone)]
pub struct Logbook {
    folder: PathBuf,
    store_id: String,
}

impl Logbook {
    pub fn new(data_dir: &Path, store_id: &str) -> Self {
        Self { folder: data_dir.join("logbook"), store_id: store_id.into() }
    }

    fn path(&self, topic: &str, month: Period) -> PathBuf {
        self.folder.join(format!("{}-{topic}-{month}.jsonl", self.store_id))
    }

    async fn add(&self, topic: &'static str, at: Instant, entry: &impl Serialize) {
        // The line break comes first, so that a line which a crash cut short spoils no other.
        let line = format!("\n{}", serde_json::to_string(entry).expect("an entry is plain data"));
        let (book, month) = (self.clone(), Period::of(at.date_naive()));
        let write = move || book.write(topic, month, &line).map_err(|cause| Error::file(&book.folder, cause));
        if let Err(error) = off_thread(write).await {
            tracing::warn!(%error, "the logbook could not be written");
        }
    }

    fn write(&self, topic: &str, month: Period, line: &str) -> io::Result<()> {
        let path = self.path(topic, month);
        if !path.exists() {
            create_private_folder(&self.folder)?;
            let kept = if topic == BANK_FILES { MONTHS_OF_BANK_FILES } else { MONTHS_OF_DEEDS };
            for old in month.plus(-kept - 12).through(month.plus(-kept)) {
                _ = fs::remove_file(self.path(topic, old));
            }
        }
        File::options().append(true).create(true).open(path)?.write_all(line.as_bytes())
    }

    /// The entries of the months from one time to another.
    async fn read<T: DeserializeOwned + Send + 'static>(
        &self,
        topic: &str,
        from: Instant,
        to: Instant,
    ) -> Result<Vec<T>> {
        let months = Period::of(from.date_naive()).through(Period::of(to.date_naive()));
        let paths: Vec<PathBuf> = months.map(|month| self.path(topic, month)).collect();
        off_thread(move || {
            let files = paths.iter().filter_map(|path| File::open(path).ok());
            let lines = files.flat_map(|file| BufReader::new(file).split(b'\n').map_while(io::Result::ok));
            Ok(lines.filter_map(|line| serde_json::from_slice(&line).ok()).collect())
        })
        .await
    }
}

fn is_an_entry(event: &Event) -> bool {
    matches!((event.get::<AccountEvent>(), LostAct::of(event)), (Ok(Some(_)), Ok(Some(_))))
}

fn default_rail_set_by(event: &Event) -> Option<String> {
    let SettingsEvent::SettingChanged { key, value } = event.get().ok()?? else { return None };
    (key == DEFAULT_RAIL.key).then(|| value.clone())
}

/// A backdated premium makes billed cover dearer, which the next run collects like a charge.
fn is_a_raise(event: &Event) -> bool {
    matches!(event.get(), Ok(Some(AccountEvent::CoverRepriced { amount, .. })) if amount.cents > 0)
}

/// The runs that may have had something left to bill at an event. It is noted some time after it was recorded, so what
/// came after it is left out.
fn runs_at(facts: &Facts, event: &Event) -> Result<Vec<(Period, RunProgress)>> {
    let periods: Vec<Period> = facts.schedule()?.runs.into_keys().collect();
    let streams = facts.streams(periods.iter().copied().map(RunProgress::subject))?;
    let mut runs = Vec::new();
    for (period, stream) in periods.into_iter().zip(&streams) {
        let run = RunProgress::fold(&stream.before(event))?;
        runs.extend((!run.finished || may_leave_charges(facts, period)).then_some((period, run)));
    }
    Ok(runs)
}

/// After a restore, a run may have left a policy's charges to a row that an admin bills.
fn may_leave_charges(facts: &Facts, period: Period) -> bool {
    facts.settings.gap_before_run(period).is_some()
}

/// See [`LostAct::entry`].
fn entry_of(facts: &Facts, runs: &[(Period, RunProgress)], event: &Event) -> Result<Option<(i64, Period)>> {
    let entry = event.get::<AccountEvent>()?.filter(|_| is_an_entry(event) || is_a_raise(event));
    let Some((entry, policy)) = entry.zip(event.subject.policy()) else { return Ok(None) };
    let has_passed = |run: &RunProgress| run.finished || run.through.as_ref().is_some_and(|it| *it >= policy);
    let mut open: Vec<_> = runs.iter().map(|(period, run)| (*period, has_passed(run))).collect();
    open.retain(|&(period, passed)| !passed || may_leave_charges(facts, period));
    // A whole book may be repriced at once, so nothing is read for each policy.
    if is_a_raise(event) && facts.settings.restores().is_empty() {
        return Ok(open.first().map(|&(period, _)| (entry.cents(), period)));
    }
    let collections = facts.streams(open.iter().map(|&(period, _)| policy.collection(period)))?;
    let first = open.into_iter().zip(&collections).find(|((_, passed), collection)| {
        let said = collection.before(event);
        said.of::<TransferEvent>().next().is_none()
            && said.events.last().map_or(!*passed, |latest| latest.name != "ArrivalNotBilled")
    });
    Ok(first.map(|((period, _), _)| (entry.cents(), period)))
}

#[ext(Logbooks)]
pub impl Executor {
    fn logbook(&self) -> Option<&Logbook> {
        self.high_water().map(|high_water| &high_water.logbook)
    }

    /// Notes what anybody did after one position, through another.
    async fn note_deeds(&self, after: Option<Position>, through: Position, zone: Zone) -> Result<()> {
        let Some(logbook) = self.logbook() else { return Ok(()) };
        let mut after = after.unwrap_or((through - EVENTS_BEHIND_MAX).max(0));
        while after < through {
            let commits = self.store.commits(after, COMMITS_PER_PAGE).await?;
            after = commits.last().map_or(through, |commit| commit.last_position);
            for commit in commits.into_iter().filter(|commit| commit.stamp.is_a_choice()) {
                let Commit { first_position, last_position: position, stamp, digest, .. } = commit;
                let shown = position.min(first_position + STEPS_PER_DEED - 1);
                let events = self.store.log(first_position - 1, position).await?;
                let acts = self.acts_among(&events, zone).await?;
                let step = |event: &Event| LostStep {
                    id: event.subject.id(),
                    text: APPLICATION.families.sentence(event, zone),
                };
                // Notices are left out: entering the act again opens them again.
                let steps = events
                    .iter()
                    .filter(|it| it.position <= shown && !it.name.starts_with("NoticeFellDue"))
                    .map(step);
                let deed = LostDeed {
                    at: stamp.at,
                    actor: stamp.actor,
                    steps: steps.collect(),
                    more: position - shown,
                };
                let default_rail = events.iter().rev().find_map(default_rail_set_by);
                logbook.add(DEEDS, stamp.at, &NotedDeed { position, digest, deed, acts, default_rail }).await;
            }
        }
        Ok(())
    }

    async fn acts_among(&self, events: &[Event], zone: Zone) -> Result<Vec<NotedAct>> {
        let changes_a_premium = |event: &Event| event.name == "PolicyPremiumChanged";
        let is_backdated = events.iter().any(changes_a_premium) && events.iter().any(is_a_raise);
        let mut entries = match is_backdated || events.iter().any(is_an_entry) {
            true => {
                let runs = self.view(|facts| runs_at(facts, &events[0])).await?;
                let entry = |facts: &Facts, event: &Event| {
                    let again = is_an_entry(event) && stands_for_a_lost_one(facts, event)?;
                    Ok((entry_of(facts, &runs, event)?, again))
                };
                self.view_each(&mut Cache::default(), events, entry).await?.into_iter()
            }
            false => Vec::new().into_iter(),
        };
        let mut acts: Vec<(&Event, LostAct, bool)> = Vec::new();
        let mut raises: BTreeMap<&Tag, (i64, Period)> = BTreeMap::new();
        for event in events {
            let (entry, again) = entries.next().and_then(Result::ok).unwrap_or_default();
            acts.extend(
                LostAct::of(event).ok().flatten().map(|act| (event, LostAct { entry, ..act }, again)),
            );
            raises.extend(entry.filter(|_| is_a_raise(event)).map(|entry| (&event.subject, entry)));
        }
        for (event, act, _) in acts.iter_mut().filter(|(event, ..)| changes_a_premium(event)) {
            act.entry = raises.get(&event.subject).copied();
        }
        let payouts = acts.iter().map(|(event, ..)| &event.subject).filter(|it| it.policy().is_none());
        let payouts = self.store.subjects(&payouts.cloned().collect::<Vec<_>>()).await?;
        let noted = |(event, act, again): (&Event, LostAct, bool)| {
            let subject = &event.subject;
            let of_payout = || Some(Transfer::fold(&payouts[subject].stream(subject)).ok()??.policy);
            let text = format!("{}: {}", subject.id(), APPLICATION.families.sentence(event, zone));
            Some(NotedAct { policy: subject.policy().or_else(of_payout)?, act, text, again })
        };
        Ok(acts.into_iter().filter_map(noted).collect())
    }

    /// What people did from this time on that the store no longer holds, oldest first.
    async fn deeds_lost(&self, since: Instant, now: Instant) -> Result<Vec<NotedDeed>> {
        let Some(logbook) = self.logbook() else { return Ok(Vec::new()) };
        let noted = logbook.read::<NotedDeed>(DEEDS, since, now).await?;
        // Processes that share the folder may each have noted the same commit.
        let once: BTreeMap<_, _> = (noted.into_iter().filter(|it| it.deed.at >= since))
            .map(|it| ((it.deed.at, it.position, it.digest.clone()), it))
            .collect();
        let mut lost = Vec::new();
        for ((_, position, digest), deed) in once {
            if !self.store.holds(&Head { position, digest }).await? {
                lost.push(deed);
            }
        }
        Ok(lost)
    }

    /// Notes the bank files among these events, which were just stored with these orders.
    async fn note_bank_files(&self, container: &[Event], orders: &[Order]) {
        let Some((logbook, first)) = self.logbook().zip(orders.first()) else { return };
        for event in container {
            let Ok(Some(BankFileEvent::BankFileWritten { contents, .. })) = event.get() else { continue };
            let payments =
                orders.iter().filter(|order| contents.requests.contains(order.request)).map(|order| {
                    let reference = order.reference.clone().unwrap_or_default();
                    NotedPayment { reference, subject: order.subject.clone(), cents: order.amount.cents }
                });
            let file = NotedFile { subject: event.subject.clone(), payments: payments.collect() };
            logbook.add(BANK_FILES, first.requested_at, &file).await;
        }
    }

    /// The bank files that this machine wrote in the time that a restore took away.
    async fn bank_files_lost(&self, restore: &Restore) -> Result<Vec<NotedFile>> {
        let Some(logbook) = self.logbook() else { return Ok(Vec::new()) };
        let mut files =
            logbook.read::<NotedFile>(BANK_FILES, restore.restored_to, restore.noticed_at).await?;
        let subjects: Vec<Tag> = files.iter().map(|file| file.subject.clone()).collect();
        let known = self.store.subjects(&subjects).await?;
        files.retain(|file| known[&file.subject].events.is_empty());
        Ok(files)
    }
}
