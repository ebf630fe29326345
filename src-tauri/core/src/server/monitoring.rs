//! `/healthz` and `/metrics`.

use crate::{machine::METRICS_TOKEN, slice::Office, views::metrics};
use axum::{
    Json, Router,
    extract::ConnectInfo,
    http::{HeaderMap, StatusCode, header},
    response::IntoResponse,
    routing::{MethodRouter, get},
};
use engine::{Result, off_thread};
use secrecy::{ExposeSecret, SecretString};
use serde_json::json;
use sha2::{Digest, Sha256};
use std::{
    net::SocketAddr,
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::sync::Mutex;

/// Anyone who can reach the webhooks can ask, so an answer serves all callers for this long.
const ANSWER_LASTS: Duration = Duration::from_secs(1);
/// A worker that has just started is given this long to write its first heartbeat, before it answers that it has not.
const STARTING: Duration = Duration::from_secs(3);

struct LastAnswer<T>(Mutex<Option<(Instant, T)>>);

impl<T: Clone> LastAnswer<T> {
    fn none() -> Arc<Self> {
        Arc::new(Self(Mutex::new(None)))
    }

    async fn or(&self, ask: impl Future<Output = T>) -> T {
        let mut last = self.0.lock().await;
        match &*last {
            Some((at, answer)) if at.elapsed() < ANSWER_LASTS => answer.clone(),
            _ => {
                let answer = ask.await;
                last.insert((Instant::now(), answer)).1.clone()
            }
        }
    }
}

impl Office {
    pub(super) async fn monitoring_routes(&self) -> Result<Router> {
        let machine = self.options.machine.clone();
        let token = off_thread(move || Ok(machine.secret(&METRICS_TOKEN))).await?;
        Ok(Router::new().route("/healthz", self.healthz()).route("/metrics", self.metrics_route(token)))
    }

    /// The code of what has stopped the work, if anything has.
    async fn stoppage(&self, started: Instant) -> Option<&'static str> {
        loop {
            let code = match self.health_of_this_worker().await {
                Ok(health) => health.stoppage().map(|concern| concern.code.into()),
                Err(error) => Some(error.code),
            };
            if code.is_none() || started.elapsed() >= STARTING {
                return code;
            }
            tokio::time::sleep(STARTING / 30).await;
        }
    }

    /// Says nothing of the business.
    fn healthz(&self) -> MethodRouter {
        let (office, last, started) = (self.clone(), LastAnswer::none(), Instant::now());
        get(async move || match last.or(office.stoppage(started)).await {
            Some(code) => (StatusCode::SERVICE_UNAVAILABLE, Json(json!({ "status": code }))),
            None => (StatusCode::OK, Json(json!({ "status": "ok" }))),
        })
    }

    fn metrics_route(&self, token: Option<SecretString>) -> MethodRouter {
        let (office, last) = (self.clone(), LastAnswer::none());
        get(async move |ConnectInfo(caller): ConnectInfo<SocketAddr>, headers: HeaderMap| {
            if !may_see_metrics(token.as_ref(), caller, &headers) {
                let refusal = "Set OWED_METRICS_TOKEN on this worker, and send it as a bearer token.\n";
                return (StatusCode::FORBIDDEN, refusal).into_response();
            }
            let measure = async {
                let measured = async { office.metrics(&office.health_of_this_worker().await?).await };
                measured.await.unwrap_or_else(|_| metrics::of_a_lost_store())
            };
            ([(header::CONTENT_TYPE, "text/plain; version=0.0.4; charset=utf-8")], last.or(measure).await)
                .into_response()
        })
    }
}

/// The sums are the insurer's own business, and this port takes webhooks from anywhere.
fn may_see_metrics(token: Option<&SecretString>, caller: SocketAddr, headers: &HeaderMap) -> bool {
    let Some(token) = token else {
        let is_relayed =
            ["forwarded", "x-forwarded-for", "x-real-ip", "via"].iter().any(|it| headers.contains_key(*it));
        return caller.ip().to_canonical().is_loopback() && !is_relayed;
    };
    // Digests are compared, so that the time this takes says nothing of the token.
    let wanted = Sha256::digest(format!("Bearer {}", token.expose_secret()));
    headers.get(header::AUTHORIZATION).is_some_and(|given| Sha256::digest(given.as_bytes()) == wanted)
}
