//! Health as a monitor asks for it: `owed check`.

mod ready;

use crate::{
    slice::Office,
    views::health::{Concern, ConcernCode, Level},
};
use engine::{Result, WorkerStatus};
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub ok: bool,
    /// What is overdue or has stopped.
    pub failures: Vec<Concern>,
    /// What waits for people, is paused or is not set up yet.
    pub notes: Vec<Concern>,
    pub workers: Vec<WorkerStatus>,
}

impl Office {
    /// Without `worker_needed`, as where a scheduler runs `owed work --once`, silence alone is no failure.
    pub async fn check(&self, worker_needed: bool) -> Result<Check> {
        use ConcernCode::*;
        let mut health = self.health().await?;
        let alive = health.workers.iter().any(|worker| worker.alive);
        health.concerns.retain(|concern| concern.code != NothingWorking || alive);
        if !alive && worker_needed {
            health
                .concerns
                .insert(0, Concern::new(NothingWorking, "", "No worker is alive. Start `owed work`."));
        }
        let fails = |concern: &Concern| match concern.code {
            AutomationPaused => false,
            _ => matches!(concern.level, Level::Late | Level::Stopped),
        };
        let (failures, notes): (Vec<_>, _) = health.concerns.into_iter().partition(fails);
        Ok(Check { ok: failures.is_empty(), failures, notes, workers: health.workers })
    }
}
