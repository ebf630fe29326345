//! The setting of the demo's history: its three people, its clock and its calendar.

use crate::slice::{
    action::{Act, Action},
    office::{Office, Progress},
};
use chrono::{Datelike, TimeDelta};
use engine::{Date, Instant, Period, Result, Role, Tag, Worker, Zone, local_day, local_time};

/// Before the first of the three runs, whatever the lengths of the months.
pub fn opening(now: Instant) -> Instant {
    now - TimeDelta::days(102)
}

pub struct Stage<'a> {
    pub admin: Office,
    pub supervisor: Office,
    pub staff: Office,
    pub zone: Zone,
    /// Where the history ends.
    pub now: Instant,
    pub today: Date,
    /// The period whose run was due two days ago and has not started. The three before it have run.
    pub overdue: Period,
    pub run_day: u32,
    worker: Worker,
    progress: Progress<'a>,
}

impl<'a> Stage<'a> {
    pub async fn new(office: &Office, now: Instant, progress: Progress<'a>) -> Result<Self> {
        let (admin, zone) = (office.played_by(Role::Admin), office.zone().await?);
        let today = local_day(zone, now);
        let missed = today - TimeDelta::days(2);
        Ok(Self {
            supervisor: office.played_by(Role::Supervisor),
            staff: office.played_by(Role::Staff),
            zone,
            now,
            today,
            overdue: Period::of(missed),
            run_day: missed.day(),
            worker: admin.worker()?,
            admin,
            progress,
        })
    }

    pub fn run_at(&self, period: Period) -> Instant {
        local_time(self.zone, period.day(self.run_day), 6)
    }

    pub fn hours_ago(&self, hours: i64) -> Instant {
        self.now - TimeDelta::hours(hours)
    }

    /// Moves the clock on, and lets the processors do all that is due by then.
    pub async fn until(&self, at: Instant) -> Result<()> {
        let (clock, opening) = (&self.admin.options().clock, opening(self.now));
        let at = clock.fixed_at().map_or(at, |current| current.max(at));
        clock.set(at);
        (self.progress)((at - opening).num_days() as u64, Some((self.now - opening).num_days() as u64));
        self.work().await
    }

    pub async fn work(&self) -> Result<()> {
        self.worker.once(&Default::default()).await
    }

    pub async fn act(&self, who: &Office, subject: &Tag, action: Action, reason: &str) -> Result<()> {
        who.act(Act { subject, seen: None, action: &action, reason }).await
    }
}
