//! Backs off from a rail that is down, and probes it with a few rows, so that an outage uses up no attempts.

use crate::{
    domain::NO_PROVIDER_RESULT,
    payments::rail::{Answer, Pace},
};
use chrono::TimeDelta;
use easy_ext::ext;
use engine::{Automation, BatchLimits, Instant, Map, RailName, Reason, Tag};

/// This many unknown outcomes in a row count as an outage of the rail.
const UNKNOWN_STREAK: usize = 20;
/// This many in a row are reported as one. The rail is still tried, since only their look-ups can show more.
const SUSPECT_STREAK: usize = 3;
const PROBE_ROWS: usize = 4;
const BACK_OFF_FIRST: TimeDelta = TimeDelta::seconds(2);
const BACK_OFF_MOST: TimeDelta = TimeDelta::minutes(5);

/// A wait that ends by the store's clock or the machine's, since a rehearsal can stop or move the first.
#[derive(Clone, Copy, Debug)]
struct Pause {
    from: Instant,
    began: std::time::Instant,
    length: TimeDelta,
}

impl Pause {
    fn new(from: Instant, length: TimeDelta) -> Self {
        Self { from, began: std::time::Instant::now(), length }
    }

    fn is_over(&self, now: Instant) -> bool {
        now >= self.from + self.length || self.began.elapsed() >= self.length.to_std().unwrap_or_default()
    }
}

#[derive(Debug, Default)]
pub struct RailHealth {
    outage: Option<(Reason, Pause)>,
    unknown_streak: usize,
    /// The largest batch that the rail has answered since it was last down.
    proven: usize,
    /// Rows that could not be looked up. They stay due, and must not be the only rows that probes ever try.
    passed_over: Map<Tag, Pause>,
}

impl RailHealth {
    pub fn limits(&self, pace: Pace, now: Instant) -> BatchLimits {
        let starts_slowly = pace.first_batch < pace.batch;
        match &self.outage {
            Some((_, pause)) if !pause.is_over(now) => BatchLimits { batch: 0, batches_at_once: 1 },
            Some(_) if starts_slowly => {
                BatchLimits { batch: PROBE_ROWS.min(pace.first_batch), batches_at_once: 1 }
            }
            _ if starts_slowly && self.proven == 0 => {
                BatchLimits { batch: pace.first_batch, batches_at_once: 1 }
            }
            _ => BatchLimits {
                batch: (self.proven * 2).clamp(pace.first_batch, pace.batch),
                batches_at_once: pace.batches_at_once,
            },
        }
    }

    pub fn outage(&self) -> Option<&Reason> {
        self.outage.as_ref().map(|(reason, _)| reason)
    }

    /// An outage, or what looks like one where there are too few rows to be sure.
    pub fn trouble(&self) -> Option<Reason> {
        let is_silent = self.unknown_streak >= SUSPECT_STREAK;
        self.outage().cloned().or(is_silent.then(|| Reason::new(NO_PROVIDER_RESULT)))
    }

    /// A worker before this one has found the rail silent, which holds until it answers.
    pub fn suspect(&mut self) {
        self.unknown_streak = self.unknown_streak.max(SUSPECT_STREAK);
    }

    pub fn observe(&mut self, answers: &[Answer], now: Instant) {
        let count = |kind: fn(&Answer) -> bool| answers.iter().filter(|answer| kind(answer)).count();
        let (reported, unknown) =
            (count(|a| matches!(a, Answer::Reported(_))), count(|a| *a == Answer::Unknown));
        let untried = answers
            .iter()
            .find_map(|answer| if let Answer::NotTried(why) = answer { Some(why) } else { None });
        self.unknown_streak = if reported > 0 { 0 } else { self.unknown_streak + unknown };
        let down = match untried {
            _ if reported > 0 => None,
            Some(why) => Some(why.clone()),
            None if self.unknown_streak < UNKNOWN_STREAK => None,
            None if unknown > 0 => Some(Reason::new(NO_PROVIDER_RESULT)),
            // "No trace" shows that look-ups work, which says nothing of requests.
            None => return,
        };
        let last_pause = self.outage.as_ref().map(|(_, pause)| pause.length);
        let length = last_pause.map_or(BACK_OFF_FIRST, |length| BACK_OFF_MOST.min(length * 2));
        self.outage = down.map(|reason| (reason, Pause::new(now, length)));
        self.proven = match untried {
            _ if self.outage.is_some() => 0,
            Some(_) => reported,
            None => self.proven.max(answers.len() - unknown),
        };
    }

    pub fn pass_over(&mut self, subjects: impl Iterator<Item = Tag>, now: Instant) {
        self.passed_over.retain(|_, pause| !pause.is_over(now));
        self.passed_over.extend(subjects.map(|subject| (subject, Pause::new(now, BACK_OFF_MOST * 2))));
    }

    pub fn passes_over(&self, subject: &Tag, now: Instant) -> bool {
        self.passed_over.get(subject).is_some_and(|pause| !pause.is_over(now))
    }
}

/// The names of the heartbeats that workers keep for a rail.
#[ext(RailHeartbeats)]
pub impl RailName {
    /// The heartbeat by which a worker tells a team that it can reach this rail.
    fn offered_heartbeat(self) -> String {
        format!("rail/{self}")
    }

    /// The heartbeat that says when this rail last answered.
    fn worked_heartbeat(self) -> String {
        format!("rail-worked/{self}")
    }

    /// The heartbeat whose detail is the reason code while this rail is down for an automation, and empty otherwise.
    fn outage_heartbeat(self, automation: Automation) -> String {
        format!("rail-outage/{self}/{automation}")
    }

    /// The heartbeat that says for which restore this rail has been asked about everything.
    fn reconciled_heartbeat(self, automation: Automation) -> String {
        format!("rail-surveyed/{self}/{automation}")
    }
}
