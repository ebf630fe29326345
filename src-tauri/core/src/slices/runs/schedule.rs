//! Setting the schedule, and keeping the coming run and every missed one on the list.

use super::{RunRefusal, STARTING_RUNS};
use crate::domain::{LEAD_DAYS, PolicyFacts, RUN_HOUR, RunEvent, RunProgress, Schedule, ScheduledRun};
use engine::{
    Command, Decision, Event, Facts, Family, Instant, Invalid, Period, Result, Settings, add_business_days,
    local_time,
};

/// Bounds what a clock that is years ahead can put on the list.
const RUNS_WAITING_MAX: usize = 36;

pub(super) fn planned(settings: &Settings, period: Period, day: u32) -> ScheduledRun {
    let due_on = period.day(day);
    let starts_on = add_business_days(due_on, -settings.number(&LEAD_DAYS));
    let at = |day| local_time(settings.zone, day, RUN_HOUR);
    ScheduledRun { starts_at: at(starts_on), due_at: at(due_on), started: None }
}

pub(super) fn scheduled((period, run): (Period, ScheduledRun)) -> Event {
    RunEvent::CollectionRunScheduled { starts_at: run.starts_at, due_at: run.due_at }
        .on(&RunProgress::subject(period))
}

/// The runs that belong on the list and are not on it yet: each missed one, and then the coming one.
pub fn missing_runs(schedule: &Schedule, settings: &Settings, now: Instant) -> Vec<(Period, ScheduledRun)> {
    let Some((from, day)) = schedule.plan else { return Vec::new() };
    let waiting = || schedule.runs.values().filter(|run| run.started.is_none());
    let first = schedule.runs.keys().next_back().map_or(from, |last| last.plus(1).max(from));
    let mut has_coming = waiting().any(|run| run.starts_at > now);
    (0..RUNS_WAITING_MAX.saturating_sub(waiting().count()) as i32)
        .map(|ahead| (first.plus(ahead), planned(settings, first.plus(ahead), day)))
        .take_while(|(_, run)| !std::mem::replace(&mut has_coming, run.starts_at > now))
        .collect()
}

/// Moves the runs that have not started to the times that these settings give them.
pub fn reschedule(schedule: &Schedule, settings: &Settings) -> Vec<Event> {
    let Some((_, day)) = schedule.plan else { return Vec::new() };
    let waiting = schedule.runs.iter().filter(|(_, run)| run.started.is_none());
    let moved = waiting.filter_map(|(&period, run)| {
        Some((period, planned(settings, period, day))).filter(|(_, new)| new != run)
    });
    moved.map(scheduled).collect()
}

pub struct ScheduleComingRuns;

impl Command for ScheduleComingRuns {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        Decision::record(
            missing_runs(&facts.schedule()?, &facts.settings, facts.now).into_iter().map(scheduled),
        )
    }
}

pub struct SetSchedule {
    pub from: Period,
    pub day: u32,
    pub confirmed: bool,
}

impl Command for SetSchedule {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let (from, day, now) = (self.from, self.day, facts.now);
        let old = facts.schedule()?;
        let started = old.started().next_back();
        if !(1..=31).contains(&day) {
            return Err(RunRefusal::InvalidSchedule("the day must be from 1 to 31").into());
        } else if started.is_none()
            && Period::of(facts.today()).months_since(from).abs() >= RUNS_WAITING_MAX as i32 - 1
        {
            return Err(
                RunRefusal::InvalidSchedule("the first period must lie within 34 months of today").into()
            );
        }

        // Runs that have started are kept. The new plan decides all later ones.
        let mut new = Schedule { plan: Some((from, day)), ..old.clone() };
        new.runs.retain(|&period, run| run.started.is_some() || (period >= from && Some(period) < started));
        new.runs.extend(missing_runs(&new, &facts.settings, now));
        let changed: Vec<_> =
            new.runs.iter().filter(|(period, run)| old.runs.get(period) != Some(run)).collect();
        let dropped: Vec<Period> =
            old.runs.keys().copied().filter(|period| !new.runs.contains_key(period)).collect();

        let was_due = |period: &Period| old.runs.get(period).is_some_and(|run| run.starts_at < now);
        let past = changed.iter().filter(|(period, run)| run.starts_at < now && !was_due(period)).count();
        let skipped = dropped.iter().find(|&period| *period < from && (started.is_some() || was_due(period)));
        let question = match (past, skipped) {
            (0, None) => None,
            (0, Some(period)) => Some(format!("No run will bill the periods from {period} until {from}.")),
            (1, _) if facts.settings.paused.contains(&STARTING_RUNS) => Some(
                "This puts a run in the past. Automatic starts are paused, so it waits for an admin to start it.".into(),
            ),
            (1, _) if new.runs.values().filter(|run| run.started.is_none() && run.starts_at < now).count() > 1 => Some(
                "This puts a run in the past. Several are then due, so they wait for an admin to start them.".into(),
            ),
            (1, _) => Some(
                "This puts a run in the past. It starts by itself, and bills every policy due in it.".into(),
            ),
            (_, _) => {
                Some(format!("This puts {past} runs in the past. They wait for an admin to start them."))
            }
        };
        if let Some(question) = question.filter(|_| !self.confirmed) {
            return Err(Invalid::ConfirmationRequired(question).into());
        }
        let set = (old.plan != new.plan)
            .then(|| RunEvent::CollectionScheduleSet { from, day }.on(&Schedule::subject()));
        let off = dropped
            .iter()
            .map(|&period| RunEvent::CollectionRunUnscheduled {}.on(&RunProgress::subject(period)));
        Decision::record(
            set.into_iter()
                .chain(off)
                .chain(changed.into_iter().map(|(period, run)| scheduled((*period, *run)))),
        )
    }
}
