//! What a worker says of itself in the store: what it can work, and what fails. It is timed by the database's clock,
//! never a rehearsal's.

use crate::{Automation, Instant, RailName, store::Heartbeat};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

/// The heartbeat of a running worker, which it removes when it stops.
pub(super) const RUNNING: &str = "worker/";
/// The heartbeat that a machine's last single pass has left.
pub(super) const PASSED: &str = "pass/";

/// Three missed beats, and time for the fourth to wait its turn at a busy store.
pub(super) const SILENCE_MAX: TimeDelta = TimeDelta::seconds(45);
/// Machines that a scheduler starts do not all pass at the same time.
const PASS_COUNTS_FOR: TimeDelta = TimeDelta::minutes(15);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Trouble {
    /// `None` for what holds up the whole machine.
    pub automation: Option<Automation>,
    pub why: String,
}

#[derive(Clone, Debug, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct WorkerStatus {
    pub login: String,
    pub host: String,
    /// `owed` or `owed-desktop`.
    pub program: String,
    pub version: String,
    /// The rails whose rows it works.
    pub rails: Vec<RailName>,
    pub failures: Vec<Trouble>,
    /// Work that is waiting, and that this machine is not set up for.
    pub left_to_others: Vec<Trouble>,
    /// In real time, also on a rehearsal store.
    pub last_seen: Instant,
    pub alive: bool,
}

impl WorkerStatus {
    /// The running workers, live ones first. `now` is the database's real time.
    pub fn all(heartbeats: &[Heartbeat], now: Instant) -> Vec<Self> {
        let mut all = Self::read(heartbeats, RUNNING, now);
        all.sort_by_key(|beat| (!beat.alive, beat.host.clone()));
        all
    }

    /// Whoever has worked the lists last, in one pass or for good. What they said holds until somebody says better.
    pub fn latest(heartbeats: &[Heartbeat], now: Instant) -> Vec<Self> {
        let kinds = [(RUNNING, SILENCE_MAX), (PASSED, PASS_COUNTS_FOR)];
        let said = kinds.map(|(prefix, lasts)| (Self::read(heartbeats, prefix, now), lasts));
        let times = said.iter().flat_map(|(all, _)| all).map(|it| it.last_seen);
        let Some(latest) = times.min_by_key(|at| (now - *at).abs()) else { return Vec::new() };
        let recent = |(all, lasts): (Vec<Self>, TimeDelta)| {
            all.into_iter().filter(move |it| (latest - it.last_seen).abs() <= lasts)
        };
        said.into_iter().flat_map(recent).collect()
    }

    fn read(heartbeats: &[Heartbeat], prefix: &str, now: Instant) -> Vec<Self> {
        let read = |heartbeat: &Heartbeat| {
            let beat: Self = serde_json::from_str(&heartbeat.detail).ok()?;
            // A beat from a clock that was ahead is no sign of life.
            Some(Self { alive: (now - beat.last_seen).abs() <= SILENCE_MAX, ..beat })
        };
        heartbeats.iter().filter(|heartbeat| heartbeat.name.starts_with(prefix)).filter_map(read).collect()
    }
}
