//! The monthly schedule and its runs.

use super::{
    ids::{PolicyId, SubjectIds},
    policy::Exclusion,
};
use chrono_tz::Tz;
use engine::{
    BY_ADMIN, BY_WORKER_OR_ADMIN, Family, Instant, Kind, Money, Period, Position, Result, Stream, Tag, Tally,
    time_in_words,
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The hour of the day at which a run starts.
pub const RUN_HOUR: u32 = 6;
const PREMIUMS_PER_BATCH: usize = 18_000;

/// What a run, or a part of it, makes of the policies it looks at.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Billing {
    pub billed: Tally,
    pub excluded: BTreeMap<Exclusion, i64>,
}

impl Billing {
    pub fn count(&mut self, policy: Result<Money, Exclusion>) {
        match policy {
            Ok(premium) => self.billed.add(1, premium),
            Err(exclusion) => *self.excluded.entry(exclusion).or_default() += 1,
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.billed.merge(&other.billed);
        other.excluded.iter().for_each(|(why, count)| *self.excluded.entry(*why).or_default() += count);
    }

    pub fn policies(&self) -> i64 {
        self.billed.count + self.excluded.values().sum::<i64>()
    }
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum RunEvent {
    CollectionScheduleSet {
        from: Period,
        day: u32,
    },
    /// A run starts before its premiums are due where the admin has set a lead time.
    CollectionRunScheduled {
        starts_at: Instant,
        due_at: Instant,
    },
    CollectionRunUnscheduled {},
    CollectionRunStarted {
        at: Instant,
        due_at: Instant,
        brought_forward: bool,
    },
    /// Every policy up to and including `through` has been looked at.
    CollectionRunProgressed {
        through: PolicyId,
        part: Billing,
    },
    CollectionRunBilled {},
}

impl Family for RunEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("CollectionScheduleSet", &["schedule"], BY_ADMIN),
        Kind::new("CollectionRunScheduled", &["run"], BY_WORKER_OR_ADMIN),
        Kind::new("CollectionRunUnscheduled", &["run"], BY_ADMIN),
        Kind::new("CollectionRunStarted", &["run"], BY_WORKER_OR_ADMIN),
        Kind::new("CollectionRunProgressed", &["run"], BY_WORKER_OR_ADMIN),
        Kind::new("CollectionRunBilled", &["run"], BY_WORKER_OR_ADMIN),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        match self {
            Self::CollectionRunProgressed { .. } | Self::CollectionRunBilled {} => Vec::new(),
            _ => vec![Schedule::tag()],
        }
    }

    fn sentence(&self, subject: &Tag, zone: Tz) -> String {
        let run = format!("The {} run", subject.name());
        match self {
            Self::CollectionScheduleSet { from, day } => {
                format!("Runs were set for day {day} of each month from {from}.")
            }
            Self::CollectionRunScheduled { starts_at, .. } => {
                format!("{run} was scheduled for {}.", time_in_words(zone, *starts_at))
            }
            Self::CollectionRunUnscheduled {} => format!("{run} was taken off the schedule."),
            Self::CollectionRunStarted { brought_forward: true, .. } => {
                format!("{run} was brought forward and started.")
            }
            Self::CollectionRunStarted { .. } => format!("{run} started."),
            Self::CollectionRunProgressed { part, .. } => {
                format!(
                    "{} of {} policies were billed, for {}.",
                    part.billed.count,
                    part.policies(),
                    part.billed.amounts()
                )
            }
            Self::CollectionRunBilled {} => format!("{run} has billed all its policies."),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScheduledRun {
    pub starts_at: Instant,
    pub due_at: Instant,
    /// The run bills the policies issued before this position. Later ones are arrivals.
    pub started: Option<Position>,
}

/// Every run, from the events tagged [`Schedule::tag`].
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    /// The first period and the day of the month. A new store has none.
    pub plan: Option<(Period, u32)>,
    pub runs: BTreeMap<Period, ScheduledRun>,
    /// Where it last changed which periods get a run, or 0.
    pub replanned: Position,
}

impl Schedule {
    pub fn tag() -> Tag {
        Tag::from("runs")
    }

    pub fn subject() -> Tag {
        Tag::from("schedule")
    }

    pub fn fold(stream: &Stream) -> Result<Self> {
        let mut schedule = Self::default();
        for member in stream.of::<RunEvent>() {
            let (event, happened) = member?;
            match (happened, event.subject.period()) {
                (&RunEvent::CollectionScheduleSet { from, day }, _) => {
                    if schedule.plan.replace((from, day)).is_some_and(|(before, _)| from < before) {
                        schedule.replanned = event.position;
                    }
                }
                (&RunEvent::CollectionRunScheduled { starts_at, due_at }, Some(period)) => {
                    schedule.runs.insert(period, ScheduledRun { starts_at, due_at, started: None });
                }
                (RunEvent::CollectionRunUnscheduled {}, Some(period)) => {
                    schedule.runs.remove(&period);
                    schedule.replanned = event.position;
                }
                (&RunEvent::CollectionRunStarted { due_at, .. }, Some(period)) => {
                    schedule
                        .runs
                        .entry(period)
                        .and_modify(|run| (run.due_at, run.started) = (due_at, Some(event.position)));
                }
                (RunEvent::CollectionRunProgressed { .. } | RunEvent::CollectionRunBilled {}, _)
                | (_, None) => {}
            }
        }
        Ok(schedule)
    }

    /// The period from which on every run is still to come. `None` while there is no schedule.
    pub fn first_ahead(&self) -> Option<Period> {
        self.started().next_back().map(|latest| latest.plus(1)).max(self.plan.map(|(from, _)| from))
    }

    /// The periods in which a policy can have a premium.
    pub fn started(&self) -> impl DoubleEndedIterator<Item = Period> {
        self.runs.iter().filter(|(_, run)| run.started.is_some()).map(|(period, _)| *period)
    }

    /// How many policies to read at once with all their premiums, so that memory does not grow with the store's age.
    pub fn policies_per_batch(&self, most: usize) -> usize {
        (PREMIUMS_PER_BATCH / self.started().count().max(1)).clamp(1, most)
    }
}

/// How far one run has got with its policies, from the events of its subject.
#[derive(Clone, Debug, Default)]
pub struct RunProgress {
    pub through: Option<PolicyId>,
    pub billing: Billing,
    pub finished: bool,
}

impl RunProgress {
    pub fn subject(period: Period) -> Tag {
        Tag::new("run", &period.to_string())
    }

    pub fn fold(stream: &Stream) -> Result<Self> {
        let mut progress = Self::default();
        for member in stream.of::<RunEvent>() {
            match member?.1 {
                RunEvent::CollectionRunProgressed { through, part } => {
                    progress.through = Some(through.clone());
                    progress.billing.merge(part);
                }
                RunEvent::CollectionRunBilled {} => progress.finished = true,
                _ => {}
            }
        }
        Ok(progress)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_shrink_as_a_store_ages() {
        let run =
            || ScheduledRun { starts_at: Instant::UNIX_EPOCH, due_at: Instant::UNIX_EPOCH, started: Some(1) };
        let after = |months| {
            let runs = (0..months).map(|month| (Period::new(2027, 1).plus(month), run())).collect();
            Schedule { runs, ..Schedule::default() }.policies_per_batch(4000)
        };
        assert_eq!([0, 4, 12, 120].map(after), [4000, 4000, 1500, 150]);
    }
}
