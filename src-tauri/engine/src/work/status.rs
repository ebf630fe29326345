//! A running worker writes a heartbeat every few seconds, timed by the database's clock and never a rehearsal's.

use crate::{Executor, Instant, RailName, Result, store::Heartbeat};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use std::time::Duration;
use tokio::time::{sleep, timeout};

const PREFIX: &str = "worker/";
const BEAT: Duration = Duration::from_secs(10);
/// Three missed beats, and time for the fourth to wait its turn at a busy store.
const SILENCE_MAX: TimeDelta = TimeDelta::seconds(45);
/// How long a dead worker stays listed while others are alive.
const REMEMBERED: TimeDelta = TimeDelta::hours(1);
const FAREWELL_PATIENCE: Duration = Duration::from_secs(3);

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
    /// In real time, also on a rehearsal store.
    pub last_seen: Instant,
    pub alive: bool,
}

impl WorkerStatus {
    /// Live workers first. `now` is the database's real time.
    pub fn all(heartbeats: &[Heartbeat], now: Instant) -> Vec<Self> {
        let read = |heartbeat: &Heartbeat| {
            let beat: Self = serde_json::from_str(&heartbeat.detail).ok()?;
            Some(Self { alive: now - beat.last_seen <= SILENCE_MAX, ..beat })
        };
        let mut all: Vec<Self> = heartbeats
            .iter()
            .filter(|heartbeat| heartbeat.name.starts_with(PREFIX))
            .filter_map(read)
            .collect();
        all.sort_by_key(|beat| (!beat.alive, beat.host.clone()));
        all
    }
}

/// Writes heartbeats for as long as `work` runs. A worker that stops cleanly removes its heartbeat.
pub(super) async fn beating(executor: &Executor, work: impl Future) {
    let name = format!("{PREFIX}{:016x}", fastrand::u64(..));
    let beats = async {
        loop {
            // The processors report a lost database.
            let pause = if beat(executor, &name).await.is_ok() { BEAT } else { BEAT / 5 };
            sleep(pause).await;
        }
    };
    tokio::select! {
        _ = work => {}
        () = beats => {}
    }
    _ = timeout(FAREWELL_PATIENCE, executor.store.remove_heartbeat(&name)).await;
}

async fn beat(executor: &Executor, name: &str) -> Result<()> {
    let (at, context) = (executor.store.store_status().await?.now, executor.context().await?);
    context.require_worker()?;
    let program = std::env::current_exe().ok();
    let beat = WorkerStatus {
        login: context.actor.name.clone(),
        host: whoami::hostname().unwrap_or_default(),
        program: program.as_deref().and_then(|path| path.file_stem()?.to_str()).unwrap_or("owed").into(),
        version: env!("CARGO_PKG_VERSION").into(),
        rails: executor
            .rails
            .iter()
            .filter(|rail| rail.is_worked && (rail.is_ready)(&context.settings))
            .map(|rail| rail.name)
            .collect(),
        last_seen: at,
        alive: true,
    };
    let detail = serde_json::to_string(&beat).expect("a heartbeat is plain data");
    executor.store.leave_heartbeat(name, at, &detail).await?;
    executor.store.prune_heartbeats(PREFIX, at - REMEMBERED).await
}
