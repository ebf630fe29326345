//! One act on many rows. A plan fixes the set, with the version and the money of each row; acting touches that set and no other.

use super::{
    case::ANY_TEXT,
    confirm::{AsPlanned, Movement, Share},
};
use crate::{
    domain::SubjectIds,
    payments::{PREMIUMS, SENT_BEFORE_RESTORE, TransferEvent},
    registry::APPLICATION,
    slice::{Act, Action, Bulk, Office, Progress},
};
use engine::{
    Cache, Command, Decision, Error, Facts, Invalid, Money, Refusal, Result, Tag, Tally,
    store::{Filter, Lane, Row, Sort, State, Total, row_of},
};
use serde::{Deserialize, Serialize};
use std::{
    collections::{HashMap, HashSet},
    io::{BufRead, BufReader, Write},
    sync::Arc,
};
use tempfile::NamedTempFile;
use tokio_util::sync::CancellationToken;

const ROWS_PER_BATCH: usize = 2000;
/// A plan says whose money it is for this many of its first rows.
const ROWS_NAMED: usize = 20;
/// Beyond this many, refusals are counted by their cause and no longer named.
const REFUSALS_NAMED_MAX: usize = 5000;

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum BulkRefusal {
    #[error(
        "this action, or the statement that nothing was paid, is about one row at a time. Open the row to do it"
    )]
    NotInBulk,
    #[error("there is a second reason not to collect it. Open the row to see it, and retry it there")]
    SecondDoubt,
    #[error(
        "a run has not listed all its premiums yet. Wait for it, or if its worker has stopped, pause premiums and start one"
    )]
    StillBilling,
}

impl Refusal for BulkRefusal {}

#[derive(Clone, Debug, Deserialize, specta::Type)]
pub struct SeenRow {
    pub subject: Tag,
    pub version: u32,
}

#[derive(Clone, Debug, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Selection {
    Rows {
        rows: Vec<SeenRow>,
    },
    Matching {
        filter: Filter,
    },
    /// All that match, less those that were unticked afterwards.
    MatchingExcept {
        filter: Filter,
        except: Vec<Tag>,
    },
}

#[derive(Clone, Debug, Default, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct BulkRefusals {
    pub count: i64,
    /// The first refusal of each code, and how many rows had that code.
    pub causes: Vec<(Error, i64)>,
    /// Each row's id with its refusal, for the first 5,000.
    pub rows: Vec<(String, Error)>,
}

/// Of a plan, what would happen. Of an act, what did.
#[derive(Clone, Debug, Default, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct BulkReport {
    pub done: Tally,
    /// How many of those are only requested, and wait for a second person's approval.
    pub awaiting_approval: i64,
    /// Of a plan: what it does to money, also on rows that are not selected.
    pub movements: Vec<Movement>,
    /// Rows that were already as the act would leave them, or were not reached before a stop.
    pub skipped: i64,
    pub refused: BulkRefusals,
}

impl BulkReport {
    fn count(&mut self, subject: &Tag, outcome: Result<Effect>) {
        match outcome {
            Ok(Effect { changes: true, amount, awaits_approval, .. }) => {
                self.done.add(1, amount);
                self.awaiting_approval += i64::from(awaits_approval);
            }
            Ok(_) => self.skipped += 1,
            Err(refusal) => {
                let BulkRefusals { count, causes, rows } = &mut self.refused;
                *count += 1;
                match causes.iter_mut().find(|(first, _)| first.code == refusal.code) {
                    Some((_, rows)) => *rows += 1,
                    None => causes.push((refusal.clone(), 1)),
                }
                rows.extend((rows.len() < REFUSALS_NAMED_MAX).then(|| (subject.id(), refusal)));
            }
        }
    }
}

/// Kept by the host while a person confirms it. Its rows lie in a file, so a million take no more memory than ten.
pub struct BulkPlan {
    pub report: BulkReport,
    action: Action,
    rows: NamedTempFile,
}

struct Effect {
    changes: bool,
    amount: Money,
    awaits_approval: bool,
    version: u32,
}

struct OneOfMany<'a>(Act<'a>);

impl Command for OneOfMany<'_> {
    type Outcome = Effect;

    fn decide(&self, facts: &Facts) -> Result<Decision<Effect>> {
        let (subject, events) = (self.0.subject, self.0.decide(facts)?.events);
        let Row { amount, state, outcome_unknown, reason, .. } =
            facts.row(subject)?.ok_or_else(|| Invalid::UnknownId(subject.id()))?;
        // After a restore, one check at the bank settles all doubtful payments. Other unknown outcomes go one by one.
        let after_restore = reason.is_some_and(|reason| reason.code == SENT_BEFORE_RESTORE);
        if self.0.action.not_paid && outcome_unknown && !after_restore {
            return Err(BulkRefusal::NotInBulk.into());
        }
        if events.iter().any(|event| matches!(event.get(), Ok(Some(TransferEvent::Overruled { .. })))) {
            return Err(BulkRefusal::SecondDoubt.into());
        }
        let stream = facts.stream(subject)?;
        let after = row_of(&APPLICATION, &stream.followed_by(&events))
            .map_or((amount, state), |row| (row.amount, row.state));
        let awaits_approval = after.1 == State::AwaitingApproval && state != State::AwaitingApproval;
        let effect = Effect {
            changes: !events.is_empty(),
            amount: after.0,
            awaits_approval,
            version: stream.version(),
        };
        Decision::with(events, effect)
    }
}

fn acts<'a>(rows: &'a [(Tag, Option<u32>)], action: &'a Action, reason: &'a str) -> Vec<OneOfMany<'a>> {
    rows.iter().map(|(subject, seen)| OneOfMany(Act { subject, seen: *seen, action, reason })).collect()
}

fn unavailable(cause: std::io::Error) -> Error {
    Error::file(&std::env::temp_dir(), cause)
}

impl Office {
    /// Tries the act on every selected row and records nothing. A row whose outcome is unknown is left out of a
    /// retry, as only a statement that it was not paid can send it again.
    pub async fn plan_bulk(
        &self,
        selection: &Selection,
        action: Action,
        progress: Progress<'_>,
    ) -> Result<BulkPlan> {
        self.allow(action.kind()?.operation)?;
        if action.declarations().any(|kind| kind.bulk == Bulk::Never) {
            return Err(BulkRefusal::NotInBulk.into());
        }
        let rows = NamedTempFile::new().map_err(unavailable)?;
        let mut plan = BulkPlan { report: BulkReport::default(), action, rows };
        match selection {
            Selection::Rows { rows } => {
                let mut rows: Vec<_> =
                    rows.iter().map(|row| (row.subject.clone(), Some(row.version))).collect();
                rows.sort_unstable();
                rows.dedup_by(|a, b| a.0 == b.0);
                for batch in rows.chunks(ROWS_PER_BATCH) {
                    self.plan_batch(&mut plan, batch).await?;
                }
            }
            Selection::Matching { filter } | Selection::MatchingExcept { filter, .. } => {
                let except: HashSet<&Tag> = match selection {
                    Selection::MatchingExcept { except, .. } => except.iter().collect(),
                    _ => HashSet::new(),
                };
                let buckets =
                    filter.choose(&self.store().totals().await?, self.executor.context().await?.now);
                let is_open = |it: &Total| (it.bucket.list, it.bucket.lane) == (PREMIUMS, Lane::Open);
                if buckets.iter().any(is_open) && !self.store().unlisted().await?.is_empty() {
                    return Err(BulkRefusal::StillBilling.into());
                }
                let (all, mut done, mut after) = (engine::store::tally(&buckets).count as u64, 0, None);
                loop {
                    let places =
                        self.store().page(&buckets, Sort::default(), after.as_ref(), ROWS_PER_BATCH).await?;
                    let Some(last) = places.last() else { break };
                    after = Some(last.clone());
                    let wanted = places.into_iter().filter(|place| !except.contains(&place.subject));
                    let batch: Vec<_> = wanted.map(|place| (place.subject, None)).collect();
                    self.plan_batch(&mut plan, &batch).await?;
                    done += batch.len() as u64;
                    progress(done, Some(all.max(done)));
                }
            }
        }
        match &plan.report.refused.causes[..] {
            [(only, _)] if only.code == "NotInBulk" && plan.report.done.count == 0 => Err(only.clone()),
            _ => Ok(plan),
        }
    }

    async fn plan_batch(&self, plan: &mut BulkPlan, batch: &[(Tag, Option<u32>)]) -> Result<()> {
        let mut cache = Cache::default();
        let tried = self.executor.preview_in(&mut cache, &acts(batch, &plan.action, ANY_TEXT)).await?;
        let named = ROWS_NAMED.saturating_sub(plan.report.done.count as usize);
        let share = |facts: &Facts, &index: &usize| {
            let events = tried[index].as_ref().map_or(&[][..], |decision| &decision.events);
            Share::of(facts, events, index < named)
        };
        let shares = self.executor.view_each(&mut cache, &Vec::from_iter(0..tried.len()), share).await?;
        let mut lines = String::new();
        for (((subject, _), tried), share) in batch.iter().zip(tried).zip(shares) {
            let effect = tried.and_then(|Decision { outcome: effect, .. }| {
                let share = share?;
                if effect.changes {
                    lines += &format!("{} {} {subject}\n", effect.version, share.digest());
                    share.add_to(&mut plan.report.movements);
                }
                Ok(effect)
            });
            plan.report.count(subject, effect);
        }
        plan.rows.write_all(lines.as_bytes()).map_err(unavailable)
    }

    /// Acts on the rows of a plan. One that has changed since is refused, so running a plan again does nothing twice.
    pub async fn act_in_bulk(
        &self,
        plan: &BulkPlan,
        reason: &str,
        progress: Progress<'_>,
        stop: &CancellationToken,
    ) -> Result<BulkReport> {
        self.allow(plan.action.kind()?.operation)?;
        let mut lines = BufReader::new(plan.rows.reopen().map_err(unavailable)?).lines();
        let (all, mut left, mut report) =
            (plan.report.done.count, plan.report.done.count, BulkReport::default());
        while left > 0 && !stop.is_cancelled() {
            let read = |line: std::io::Result<String>| {
                let line = line.ok()?;
                let (version, rest) = line.split_once(' ')?;
                let (digest, subject) = rest.split_once(' ')?;
                let subject = Tag::from(subject);
                Some((
                    (subject.clone(), Some(version.parse::<u32>().ok()?)),
                    (subject, digest.parse::<u64>().ok()?),
                ))
            };
            let read: Option<(Vec<_>, HashMap<_, _>)> =
                lines.by_ref().take(ROWS_PER_BATCH).map(read).collect();
            let read = read.filter(|(batch, _)| !batch.is_empty());
            let (batch, digests) =
                read.ok_or_else(|| Error::file(plan.rows.path(), "the plan cannot be read"))?;
            let executor = self.executor.guarded(Arc::new(AsPlanned(digests)));
            let outcomes = executor.execute_all(&acts(&batch, &plan.action, reason)).await?;
            for ((subject, _), outcome) in batch.iter().zip(outcomes) {
                match outcome {
                    // A missing or invalid reason fails every row alike, so nothing has been done.
                    Err(fault) if matches!(fault.code, "ReasonRequired" | "InvalidText") => {
                        return Err(fault);
                    }
                    outcome => report.count(subject, outcome),
                }
            }
            left -= batch.len() as i64;
            progress((all - left) as u64, Some(all as u64));
        }
        report.skipped += left;
        Ok(report)
    }
}
