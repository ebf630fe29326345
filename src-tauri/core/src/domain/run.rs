//! The monthly schedule, its runs, and instalments that arrive after their run.

use super::{
    calendar::{Instant, Period, time_in_words},
    error::Result,
    event::{BY_ADMIN, BY_STAFF, BY_WORKER_OR_ADMIN, BY_WORKER_OR_STAFF, Event, Family, Kind, Stream},
    ids::{PolicyId, Position, Tag},
    money::{Money, Tally},
    policy::{Exclusion, Policy},
};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The hour of the day at which a run starts.
pub const RUN_HOUR: u32 = 6;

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
                (&RunEvent::CollectionScheduleSet { from, day }, _) => schedule.plan = Some((from, day)),
                (&RunEvent::CollectionRunScheduled { starts_at, due_at }, Some(period)) => {
                    schedule.runs.insert(period, ScheduledRun { starts_at, due_at, started: None });
                }
                (RunEvent::CollectionRunUnscheduled {}, Some(period)) => _ = schedule.runs.remove(&period),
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

    /// What a policy that is issued now has missed: its instalment in the latest run, and those in earlier runs
    /// if it started after the first of them.
    pub fn arrivals(&self, policy: &Policy, at: Instant) -> Vec<Event> {
        let (Some(first), Some(latest)) = (self.started().next(), self.started().next_back()) else {
            return Vec::new();
        };
        let (start, amount) = (Period::of(policy.terms.starts_on), policy.terms.premium());
        let arrival = |period| match policy.instalment(period, &[]) {
            Ok(_) if start == latest => Some(ArrivalEvent::FirstPremiumOwed { amount, at }),
            Ok(_) => Some(ArrivalEvent::PolicyJoinedLate { amount, at }),
            Err(_) => policy
                .unpaid_rest(period, &[])
                .map(|(_, amount)| ArrivalEvent::PolicyJoinedLate { amount, at }),
        };
        let missed = self.started().filter(|&period| period == latest || start >= first);
        missed.filter_map(|period| Some(arrival(period)?.on(&policy.id.collection(period)))).collect()
    }

    /// The periods in which a policy can have a premium.
    pub fn started(&self) -> impl DoubleEndedIterator<Item = Period> {
        self.runs.iter().filter(|(_, run)| run.started.is_some()).map(|(period, _)| *period)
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

/// On the subject of the collection that the instalment would be.
#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum ArrivalEvent {
    /// A new policy whose first instalment belongs to the latest run. It is billed at once.
    FirstPremiumOwed { amount: Money, at: Instant },
    /// An older policy, which may have been billed elsewhere. An admin decides.
    PolicyJoinedLate { amount: Money, at: Instant },
    /// Some or all of it may be owed although its run did not bill it, for this reason. An admin decides.
    InstalmentLeftOut { why: Exclusion, amount: Money, at: Instant },
    /// Its run could not work the policy. The instalment gets a row of its own, so that the run can go on.
    BillingFailed { at: Instant },
    /// An admin's decision, or with an exclusion, the finding that it is no longer owed.
    ArrivalNotBilled { exclusion: Option<Exclusion> },
}

impl Family for ArrivalEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("FirstPremiumOwed", &["collection"], BY_STAFF),
        Kind::new("PolicyJoinedLate", &["collection"], BY_STAFF),
        Kind::new("InstalmentLeftOut", &["collection"], BY_WORKER_OR_STAFF).tagged(&["left-out"]),
        Kind::new("BillingFailed", &["collection"], BY_WORKER_OR_ADMIN),
        Kind::new("ArrivalNotBilled", &["collection"], BY_WORKER_OR_STAFF),
    ];

    fn tags(&self, subject: &Tag) -> Vec<Tag> {
        let period = subject.period().filter(|_| matches!(self, Self::InstalmentLeftOut { .. }));
        period.map(super::month_tags::left_out).into_iter().collect()
    }

    fn sentence(&self, subject: &Tag, _: Tz) -> String {
        let period = subject.period().map(|period| period.to_string()).unwrap_or_default();
        match self {
            Self::FirstPremiumOwed { .. } => {
                format!("Its first instalment belongs to the {period} run, and is billed now.")
            }
            Self::PolicyJoinedLate { amount, .. } => {
                format!("It arrived after the {period} run. An admin decides whether to bill that {amount}.")
            }
            Self::InstalmentLeftOut { why: Exclusion::PartlyPaid, amount, .. } => {
                format!(
                    "The {period} instalment is paid in part. An admin decides whether to bill {amount} for the rest."
                )
            }
            Self::InstalmentLeftOut { why: Exclusion::NotDue, .. } => {
                format!(
                    "A restore lost a change to its instalments. An admin decides whether to bill {period}."
                )
            }
            Self::InstalmentLeftOut { why, amount, .. } => {
                format!(
                    "It was {why} when the {period} run came. An admin decides whether to bill that {amount}."
                )
            }
            Self::BillingFailed { .. } => {
                format!("The {period} run could not bill it, and Owed tries again.")
            }
            Self::ArrivalNotBilled { exclusion: Some(why) } => {
                format!("The {period} instalment is not billed: {}.", why.to_string().replace('_', " "))
            }
            Self::ArrivalNotBilled { .. } => format!("It was decided not to bill the {period} instalment."),
        }
    }
}

impl ArrivalEvent {
    pub fn awaits_an_admin(&self) -> bool {
        matches!(self, Self::PolicyJoinedLate { .. } | Self::InstalmentLeftOut { .. })
    }

    /// The latest word on an arrival, unless it has become a premium since.
    pub fn latest<'a>(stream: &Stream<'a>) -> Result<Option<&'a Self>> {
        let billed = stream.of::<super::transfer::TransferEvent>().next().is_some();
        Ok(stream.of::<Self>().filter(|_| !billed).last().transpose()?.map(|(_, happened)| happened))
    }
}
