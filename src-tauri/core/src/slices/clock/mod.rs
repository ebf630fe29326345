//! Puts right what was recorded while the clock was ahead, which would otherwise wait until that time has come.

use crate::{
    domain::{PolicyFacts, month_tags},
    payments::{PAYOUTS, PREMIUMS},
    slice::Slice,
    slices::{
        bank_files::BANK_FILES,
        cooling_off::COOLING_OFF,
        runs::{RUNS, STARTING_RUNS},
    },
};
use async_trait::async_trait;
use chrono::TimeDelta;
use engine::{
    Automation, CaseEvent, Context, Decision, Executor, Facts, Family, Faults, Instant, Processor, Result,
    Tag,
    store::{CommitsAhead, Lane, Queue, Store},
};
use std::{collections::BTreeSet, sync::Arc};
use tokio_util::sync::CancellationToken;

pub static SLICE: Slice = Slice { processors: |_| vec![Arc::new(ClockProcessor)], ..Slice::NOTHING };

/// Two servers' clocks may differ by this much, and rows only wait that much longer.
const TOLERANCE: TimeDelta = TimeDelta::minutes(10);
/// A store that runs every month is never quiet for longer, so only beyond this is the clock surely not behind.
const QUIET_MAX: TimeDelta = TimeDelta::days(35);
const FOLLOWER: &str = "clock";
const EVENTS_PER_PAGE: i64 = 2000;

/// The commits that bear a later time than the clock shows, and whose rows have not been put right.
pub async fn commits_ahead(store: &Store, now: Instant) -> Result<Option<CommitsAhead>> {
    store.commits_ahead(now + TOLERANCE, FOLLOWER).await
}

/// Either the clock was wrong then, or it is wrong now. A clock that was ahead leaves a short stretch of commits far
/// off. One that is behind lies amid the store's history, or before it, and no wait may be cut short by it.
fn clock_was_ahead(commits: &CommitsAhead, now: Instant) -> bool {
    commits.after > 0 && commits.earliest - now > commits.latest - commits.earliest
}

/// Moves a row's times back by as much as the clock was ahead, so that each wait keeps its length.
fn redate(facts: &Facts, subject: &Tag) -> Result<Decision> {
    // These go by the calendar, or by the dates inside a file.
    let row = facts.row(subject)?.filter(|row| ![RUNS, COOLING_OFF, BANK_FILES].contains(&row.list));
    let Some(row) = row.filter(|row| row.lane != Lane::Closed) else { return Decision::nothing() };
    let mut stamps = Vec::new();
    for event in &facts.stream(subject)?.events {
        match event.get()? {
            Some(CaseEvent::RowRedated { .. }) => stamps.clear(),
            _ => stamps.push(facts.stamp(event.position)?.at),
        }
    }
    stamps.retain(|at| *at > facts.now + TOLERANCE);
    // No premium is collected before its run is due, whatever the clock has done.
    let (schedule, period) = (facts.schedule()?, row.period.filter(|_| row.list == PREMIUMS));
    let floor = period.and_then(|period| schedule.runs.get(&period)).map_or(facts.now, |run| run.due_at);
    // What was due when it was recorded is due now, whichever clock is right.
    let is_safe = |at: Instant, stamp: Instant| at - stamp <= TOLERANCE || stamp - facts.now > QUIET_MAX;
    let moved_back =
        |at: Instant| match stamps.iter().rfind(|stamp| **stamp <= at).filter(|it| is_safe(at, **it)) {
            Some(stamp) => (floor.max(facts.now) + (at - *stamp)).min(at),
            None => at,
        };
    let next = row.next.map(|(_, at)| at);
    let (due_at, next_at) = (moved_back(row.due_at), next.map(moved_back));
    let mut redated = CaseEvent::RowRedated { due_at, next_at }.on(subject);
    if row.list == PAYOUTS {
        redated.tags = month_tags::around(due_at, month_tags::payouts);
    }
    Decision::record(((due_at, next_at) != (row.due_at, next)).then_some(redated))
}

struct ClockProcessor;

#[async_trait]
impl Processor for ClockProcessor {
    fn automation(&self) -> Automation {
        STARTING_RUNS
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        Vec::new()
    }

    async fn work(&self, _: &Executor, _: &[Tag], _: &CancellationToken) -> Result<Faults> {
        Ok(Faults::new())
    }

    async fn before_pass(&self, executor: &Executor, context: &Context) -> Result<()> {
        let ahead = commits_ahead(&executor.store, context.now).await?;
        let Some(ahead) = ahead.filter(|commits| clock_was_ahead(commits, context.now)) else {
            return Ok(());
        };
        // An earlier repair hides older commits. If the one before the stretch is still to come too, the clock is behind.
        let before = executor.store.stamps(vec![ahead.after]).await?;
        if before.get(&ahead.after).is_some_and(|stamp| stamp.at > context.now + TOLERANCE) {
            return Ok(());
        }
        for after in (ahead.after..ahead.through).step_by(EVENTS_PER_PAGE as usize) {
            let events = executor.store.log(after, ahead.through.min(after + EVENTS_PER_PAGE)).await?;
            let subjects: BTreeSet<&Tag> = events.iter().map(|event| &event.subject).collect();
            let commands =
                Vec::from_iter(subjects.into_iter().map(|it| move |facts: &Facts| redate(facts, it)));
            executor.execute_all(&commands).await?.into_iter().collect::<Result<()>>()?;
        }
        executor.store.move_cursor(FOLLOWER, &ahead.through.to_string()).await
    }
}
