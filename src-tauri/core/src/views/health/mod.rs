//! Whether everything that should be happening is. The level is "all clear" only if no check here finds a concern.
//!
//! To add one, give it a code and a level, and push it in an `examine`. At the level `Stopped` it fails `owed check` and
//! `/healthz`, ends the pings and sends an alert.

mod automations;
mod feeds;
mod rails;
mod safety;
mod work;

pub use automations::AutomationState;
pub use rails::RailState;

use super::figure::Buckets;
use automations::AutomationHealth;
use engine::{
    Error, Facts, Instant, Result, WorkerStatus,
    store::{Filter, Heartbeat},
};
use rails::RailHealth;
use serde::Serialize;

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, specta::Type, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Level {
    AllClear,
    /// People have something to decide.
    Waiting,
    Late,
    NotSetUp,
    /// Something that should be working is not.
    Stopped,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type, strum::Display, strum::IntoStaticStr,
)]
pub enum ConcernCode {
    StoreUnwritable,
    MachineFailing,
    ClockWentBack,
    StoreWentBack,
    BackupFailing,
    NothingWorking,
    AutomationStalled,
    AutomationFailing,
    AutomationPaused,
    RailOutage,
    RailMissing,
    RailsMisconfigured,
    NoRail,
    NoDefaultRail,
    NoPolicies,
    NoSchedule,
    SeveralRunsMissed,
    RunOverdue,
    RowsLate,
    NoStatement,
    FeedLate,
    JoinedLate,
    CasesWaiting,
}

impl ConcernCode {
    pub fn level(self) -> Level {
        use ConcernCode::*;
        match self {
            StoreUnwritable | MachineFailing | ClockWentBack | StoreWentBack | BackupFailing
            | NothingWorking | AutomationStalled | AutomationFailing | AutomationPaused | RailOutage
            | RailMissing | RailsMisconfigured | SeveralRunsMissed => Level::Stopped,
            NoRail | NoDefaultRail | NoPolicies | NoSchedule => Level::NotSetUp,
            RunOverdue | RowsLate | NoStatement | FeedLate => Level::Late,
            JoinedLate | CasesWaiting => Level::Waiting,
        }
    }
}

/// Where a person goes to see or mend it.
#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Place {
    Rows { filter: Filter },
    Runs,
    Import,
    Settings,
    Recovery,
    Feeds,
}

#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Concern {
    pub code: ConcernCode,
    pub level: Level,
    /// The automation, rail, list or period. With the code, it names a concern for as long as it lasts.
    pub about: String,
    /// Holds no personal data.
    pub text: String,
    pub place: Option<Place>,
}

impl Concern {
    pub fn new(code: ConcernCode, about: impl ToString, text: impl Into<String>) -> Self {
        Self { code, level: code.level(), about: about.to_string(), text: text.into(), place: None }
    }

    /// The one test of health. Lateness alone is no stoppage, and neither is a pause that an admin chose.
    pub fn stops_work(&self) -> bool {
        self.level == Level::Stopped && self.code != ConcernCode::AutomationPaused
    }

    fn at(self, place: Place) -> Self {
        Self { place: Some(place), ..self }
    }
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Health {
    /// That of the worst concern.
    pub level: Level,
    pub checked_at: Instant,
    /// The worst first.
    pub concerns: Vec<Concern>,
    pub automations: Vec<AutomationHealth>,
    pub rails: Vec<RailHealth>,
    pub workers: Vec<WorkerStatus>,
}

impl Health {
    /// The first reason why work that is due is not being done.
    pub fn stoppage(&self) -> Option<&Concern> {
        self.concerns.iter().find(|concern| concern.stops_work())
    }

    pub fn is_working(&self) -> bool {
        self.stoppage().is_none()
    }
}

/// What health is read from, besides the events.
#[derive(Clone, Copy)]
pub struct Signs<'a> {
    pub buckets: Buckets<'a>,
    pub heartbeats: &'a [Heartbeat],
    /// The database's time, which a rehearsal does not move.
    pub real_now: Instant,
    /// Why this machine's rails could not be set up.
    pub rails_problem: Option<&'a Error>,
    /// The store lacks this machine's high-water mark.
    pub gone_back: bool,
    /// What those who last worked the lists say of themselves.
    pub latest_workers: &'a [WorkerStatus],
    /// Why this process, if it is a worker, has not lately written to the store.
    pub failure_to_write: Option<&'a Error>,
    /// The latest time that a commit bears, if the clock has not reached it.
    pub recorded_ahead: Option<Instant>,
}

impl<'a> Signs<'a> {
    pub fn heartbeat(&self, name: &str) -> Option<&'a Heartbeat> {
        self.heartbeats.iter().find(|heartbeat| heartbeat.name == name)
    }
}

pub fn health(facts: &Facts, signs: Signs) -> Result<Health> {
    let mut concerns = Vec::new();
    safety::examine(facts, signs, &mut concerns);
    let automations = automations::examine(facts, signs, &mut concerns);
    let rails = rails::examine(facts, signs, &mut concerns);
    work::examine(facts, signs.buckets, &mut concerns)?;
    concerns.extend(feeds::examine(facts, signs)?);
    concerns.sort_by_key(|concern| std::cmp::Reverse(concern.level));
    let level = concerns.first().map_or(Level::AllClear, |worst| worst.level);
    let workers = WorkerStatus::all(signs.heartbeats, signs.real_now);
    Ok(Health { level, checked_at: facts.now, concerns, automations, rails, workers })
}

/// `1 row is`, `2 rows are`
fn counted(count: i64, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}
