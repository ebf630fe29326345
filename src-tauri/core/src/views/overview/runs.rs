//! The schedule, and how far each run has got.

use crate::views::figure::{Buckets, Figure, PeriodFigures};
use crate::{
    domain::{PolicyFacts, RunProgress, ScheduledRun},
    slices::runs::{RUNS, STARTING_RUNS, missing_runs, opens_at},
    views::lists::policy_count,
};
use engine::{
    Facts, Instant, Period, Result,
    store::{Filter, State},
    time_in_words,
};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum RunPhase {
    Coming,
    Overdue,
    Billing,
    /// Billed, with premiums still waiting.
    Collecting,
    /// Nothing is left for the processors. People may still have cases.
    Finished,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct RunView {
    pub period: Period,
    pub phase: RunPhase,
    pub starts_at: Instant,
    pub due_at: Instant,
    /// Where it stands, in a sentence.
    pub text: String,
    /// How much of how much is done: policies while it bills, premiums afterwards.
    pub progress: Option<(i64, i64)>,
    pub premiums: PeriodFigures,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct RunsView {
    /// The first period and the day of the month. A new store has none.
    pub plan: Option<(Period, u32)>,
    /// The period to offer in the schedule's form: the first whose run lies ahead.
    pub next_period: Period,
    /// The newest first.
    pub runs: Vec<RunView>,
    pub joined_late: Figure,
}

/// Runs missed while nothing was working are not on the list yet, and are shown all the same.
pub fn runs(facts: &Facts, buckets: Buckets) -> Result<RunsView> {
    let mut schedule = facts.schedule()?;
    schedule.runs.extend(missing_runs(&schedule, &facts.settings, facts.now));
    let waiting = || schedule.runs.iter().filter(|(_, run)| run.started.is_none());
    let overdue = waiting().filter(|(_, run)| run.starts_at <= facts.now).count();
    let views = schedule.runs.iter().rev().map(|(&period, run)| match run.started {
        Some(_) => started(facts, buckets, period, run),
        None => Ok(not_started(facts, buckets, period, run, overdue)),
    });
    let coming = waiting().find(|(_, run)| run.starts_at > facts.now).map(|(period, _)| *period);
    Ok(RunsView {
        plan: schedule.plan,
        next_period: coming.unwrap_or(Period::of(facts.today()).plus(1)),
        runs: views.collect::<Result<_>>()?,
        joined_late: buckets.joined_late(),
    })
}

fn not_started(
    facts: &Facts,
    buckets: Buckets,
    period: Period,
    run: &ScheduledRun,
    overdue: usize,
) -> RunView {
    let ScheduledRun { starts_at, due_at, .. } = *run;
    let is_due = starts_at <= facts.now;
    let starts_at = if is_due { starts_at } else { opens_at(facts, run) };
    let when = time_in_words(facts.settings.zone, starts_at);
    let text = match (is_due, facts.settings.paused.contains(&STARTING_RUNS)) {
        (false, false) => format!("Starts by itself on {when}."),
        (false, true) => format!("Due on {when}. Automatic starts are paused, so an admin must start it."),
        (true, true) => format!("Was due on {when}. Automatic starts are paused, so an admin must start it."),
        (true, _) if overdue > 1 => {
            format!("Was due on {when}. Several runs are due at once, so an admin must start each.")
        }
        (true, _) => format!("Was due on {when}. It starts as soon as a processor looks at it."),
    };
    let phase = if is_due { RunPhase::Overdue } else { RunPhase::Coming };
    RunView { period, phase, starts_at, due_at, text, progress: None, premiums: buckets.period(period) }
}

fn started(facts: &Facts, buckets: Buckets, period: Period, run: &ScheduledRun) -> Result<RunView> {
    let premiums = buckets.period(period);
    let billing = Filter { states: vec![State::Billing], period: Some(period), ..Filter::open(RUNS) };
    let (phase, text, progress) = if buckets.matching(&billing).next().is_some() {
        let done = RunProgress::fold(&facts.stream(&RunProgress::subject(period))?)?.billing.policies();
        let all = policy_count(buckets.totals).max(done);
        (RunPhase::Billing, format!("Billing: {done} of {all} policies looked at."), (done, all))
    } else {
        let (billed, collected) = (premiums.billed.count, premiums.collected.count);
        let phase = if premiums.waiting.count > 0 { RunPhase::Collecting } else { RunPhase::Finished };
        let text = match billed {
            0 => "No policy had an instalment in this period.".into(),
            _ => format!("{collected} of {billed} premiums collected."),
        };
        (phase, text, (billed - premiums.owed.count, billed))
    };
    let ScheduledRun { starts_at, due_at, .. } = *run;
    Ok(RunView { period, phase, starts_at, due_at, text, progress: Some(progress), premiums })
}
