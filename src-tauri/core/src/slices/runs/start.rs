//! `StartCollectionRun`: once, and not early. The clock and an admin send the same command.

use super::{
    RunRefusal, STARTING_RUNS,
    schedule::{missing_runs, planned, scheduled},
};
use crate::domain::{
    LEAD_DAYS, PolicyFacts, RUN_HOUR, Record, RunEvent, RunProgress, ScheduledRun, run_lead_days,
};
use engine::{
    Command, Context, Decision, Event, Facts, Family, Instant, Period, Result, add_business_days,
    business_days_after, local_time, time_in_words,
};
use std::sync::Arc;

/// When a run starts by itself: on schedule, or sooner where the bank needs its debits before the due date.
/// Premiums on other rails still wait until they are due.
pub fn opens_at(context: &Context, run: &ScheduledRun) -> Instant {
    let settings = &context.settings;
    match run_lead_days(settings, &context.rails) {
        0 => run.starts_at,
        days => {
            let day = add_business_days(settings.day(run.due_at), -days);
            local_time(settings.zone, day, RUN_HOUR).min(run.starts_at)
        }
    }
}

/// Starts the coming run ahead of its row, once the bank needs its debits. A missed run goes first.
pub(super) fn start_in_time_for_the_bank(facts: &Facts) -> Result<Decision> {
    match facts.schedule()?.runs.into_iter().find(|(_, run)| run.started.is_none()) {
        Some((period, run)) if (opens_at(facts, &run)..run.starts_at).contains(&facts.now) => {
            StartCollectionRun { period, how: Start::Automatic }.decide(facts)
        }
        _ => Decision::nothing(),
    }
}

pub enum Start {
    Automatic,
    ByHand,
    /// By hand, even if it is not due, for this reason.
    BringForward(String),
}

pub struct StartCollectionRun {
    pub period: Period,
    pub how: Start,
}

impl Command for StartCollectionRun {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let (now, settings) = (facts.now, &facts.settings);
        let mut schedule = facts.schedule()?;
        let missing = missing_runs(&schedule, settings, now);
        schedule.runs.extend(missing.iter().copied());
        let not_due = |run: ScheduledRun| {
            RunRefusal::CollectionRunNotDueYet(time_in_words(settings.zone, opens_at(facts, &run)))
        };
        let run = match (schedule.runs.get(&self.period), schedule.plan, &self.how) {
            (Some(run), ..) => *run,
            (None, Some((_, day)), Start::ByHand)
                if schedule.runs.keys().all(|known| *known < self.period) =>
            {
                return Err(not_due(planned(settings, self.period, day)).into());
            }
            (None, ..) => return Err(RunRefusal::CollectionRunNotScheduled.into()),
        };
        let early = run.starts_at > now && matches!(self.how, Start::BringForward(_));
        let due = schedule.runs.values().filter(|run| run.started.is_none() && run.starts_at <= now).count();
        let reason = match &self.how {
            _ if run.started.is_some() => return Err(RunRefusal::CollectionRunAlreadyStarted.into()),
            Start::BringForward(reason) => Some(Record::note(reason)?),
            _ if opens_at(facts, &run) > now => return Err(not_due(run).into()),
            Start::Automatic if settings.paused.contains(&STARTING_RUNS) => {
                return Err(RunRefusal::AutomaticStartsPaused.into());
            }
            Start::Automatic if due > 1 => return Err(RunRefusal::SeveralRunsMissed.into()),
            Start::Automatic | Start::ByHand => None,
        };

        let soonest = business_days_after(settings.zone, now, settings.number(&LEAD_DAYS));
        let due_at = if early { run.due_at.min(soonest) } else { run.due_at };
        let mut started = RunEvent::CollectionRunStarted { at: now, due_at, brought_forward: early }
            .on(&RunProgress::subject(self.period));
        started.record = reason.map(|note| Arc::new(note) as _);
        schedule.runs.insert(self.period, ScheduledRun { started: Some(0), ..run });
        let mut events: Vec<Event> = missing.into_iter().map(scheduled).collect();
        events.push(started);
        events.extend(missing_runs(&schedule, settings, now).into_iter().map(scheduled));
        Decision::record(events)
    }
}
