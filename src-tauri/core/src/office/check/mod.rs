//! Health as a monitor asks for it: `owed check` for the store, and `/healthz` for one worker.

mod ready;

use super::{Office, Operation};
use crate::{
    automation::Heartbeat,
    domain::error::{Error, Result},
    slices::health::{Concern, ConcernCode, Level},
};
use axum::{
    Json,
    http::StatusCode,
    routing::{MethodRouter, get},
};
use serde::Serialize;
use serde_json::json;
use std::{sync::Arc, time::Duration};
use tokio::{
    sync::Mutex,
    time::{Instant, timeout},
};

/// Anyone who can reach the webhooks can ask, so an answer serves all callers for this long.
const ANSWER_LASTS: Duration = Duration::from_secs(1);
const STORE_PATIENCE: Duration = Duration::from_secs(5);

#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub ok: bool,
    /// What is overdue or has stopped.
    pub failures: Vec<Concern>,
    /// What waits for people, is paused or is not set up yet.
    pub notes: Vec<Concern>,
    pub workers: Vec<Heartbeat>,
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

    async fn can_work(&self) -> Result<()> {
        let silent = |_| Error::unavailable("StoreUnavailable", "the database does not answer");
        let health = timeout(STORE_PATIENCE, self.health()).await.map_err(silent)??;
        self.allow(Operation::Work)?;
        health.is_working().then_some(()).ok_or_else(|| Error::unavailable("AutomationFailing", ""))
    }

    /// Says nothing of the business, and late rows do not fail it: restarting this worker would not cure them.
    pub(super) fn healthz(&self) -> MethodRouter {
        let (office, last) = (self.clone(), Arc::new(Mutex::new(None::<(Instant, Result<()>)>)));
        get(async move || {
            let mut last = last.lock().await;
            if last.as_ref().is_none_or(|(at, _)| at.elapsed() >= ANSWER_LASTS) {
                let outcome = office.can_work().await;
                *last = Some((Instant::now(), outcome));
            }
            match &*last {
                Some((_, Err(error))) => {
                    (StatusCode::SERVICE_UNAVAILABLE, Json(json!({ "status": error.code })))
                }
                _ => (StatusCode::OK, Json(json!({ "status": "ok" }))),
            }
        })
    }
}
