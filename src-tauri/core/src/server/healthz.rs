//! `/healthz`: whether this worker can work.

use crate::slice::{Office, Operation};
use axum::{
    Json,
    http::StatusCode,
    routing::{MethodRouter, get},
};
use engine::{Error, Result};
use serde_json::json;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::{sync::Mutex, time::timeout};

/// Anyone who can reach the webhooks can ask, so an answer serves all callers for this long.
const ANSWER_LASTS: Duration = Duration::from_secs(1);

const STORE_PATIENCE: Duration = Duration::from_secs(5);

impl Office {
    async fn can_work(&self) -> Result<()> {
        let silent = |_| Error::unavailable("StoreUnavailable", "the database does not answer");
        let health = timeout(STORE_PATIENCE, self.health()).await.map_err(silent)??;
        self.allow(Operation::Work)?;
        health.is_working().then_some(()).ok_or_else(|| Error::unavailable("AutomationFailing", ""))
    }

    /// Says nothing of the business, and late rows do not fail it: restarting this worker would not cure them.
    pub(crate) fn healthz(&self) -> MethodRouter {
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
