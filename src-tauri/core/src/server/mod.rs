//! The HTTP server for webhooks. Each is durable before its reply, and those that arrive together share a commit.

mod feeds;

use crate::{
    payments::{Message, Rail},
    slice::{Office, Operation},
    slices::inbox::{self, Receipt},
};
use axum::{
    Json, Router,
    body::Bytes,
    extract::DefaultBodyLimit,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
    routing::{MethodRouter, get, post},
};
use engine::{Error, Executor, Result};
use serde_json::json;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::{
    net::TcpListener,
    sync::{Mutex, mpsc, oneshot},
    time::timeout,
};
use tokio_util::sync::CancellationToken;

const BODY_BYTES_MAX: usize = 1 << 20;
const MESSAGES_PER_COMMIT: usize = 256;
/// How long a stop waits for callers that keep their request open.
const LAST_REPLIES: Duration = Duration::from_secs(5);

type Delivery = (Message, oneshot::Sender<Result<Receipt>>);

impl Office {
    /// Serves `POST /webhooks/<rail>` for each rail of this machine, and `/healthz`, until told to stop.
    pub async fn serve(&self, listener: TcpListener, stop: &CancellationToken) -> Result<()> {
        self.allow(Operation::Work)?;
        let mut router = Router::new().route("/healthz", self.healthz()).merge(self.feed_routes()?);
        for rail in self.rails.iter().cloned() {
            let (door, deliveries) = mpsc::channel(MESSAGES_PER_COMMIT * 4);
            tokio::spawn(take_in(self.executor.clone(), rail.clone(), deliveries));
            let path = format!("/webhooks/{}", rail.name());
            router = router.route(&path, post(move |headers, body| deliver(rail, door, headers, body)));
        }
        let router = router.layer(DefaultBodyLimit::max(BODY_BYTES_MAX));
        let serving = axum::serve(listener, router).with_graceful_shutdown(stop.clone().cancelled_owned());
        let impatience = async {
            stop.cancelled().await;
            tokio::time::sleep(LAST_REPLIES).await;
        };
        tokio::select! {
            served = serving => served.map_err(|cause| Error::unavailable("ListenerFailed", cause)),
            () = impatience => Ok(()),
        }
    }
}

async fn deliver(
    rail: Arc<dyn Rail>,
    door: mpsc::Sender<Delivery>,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let reply = |status: StatusCode, code: &str| (status, Json(json!({ "result": code }))).into_response();
    // The sender signs with the real time, whatever a rehearsal's clock says.
    let message = match rail.authenticate(&headers, &body, chrono::Utc::now()) {
        Ok(message) => message,
        Err(refusal) => return reply(StatusCode::UNAUTHORIZED, refusal.into()),
    };
    let (receipt_to, receipt) = oneshot::channel();
    _ = door.send((message, receipt_to)).await;
    match receipt.await {
        Ok(Ok(Receipt::Recorded | Receipt::Stored)) => reply(StatusCode::OK, "Recorded"),
        Ok(Ok(Receipt::AlreadyKnown)) => reply(StatusCode::OK, "AlreadyKnown"),
        Ok(Ok(Receipt::KeptAsCase(code))) if rail.repeats_refused_webhooks() => reply(StatusCode::OK, &code),
        Ok(Ok(Receipt::KeptAsCase(code))) => reply(StatusCode::UNPROCESSABLE_ENTITY, &code),
        Ok(Err(_)) | Err(_) => reply(StatusCode::SERVICE_UNAVAILABLE, "StoreUnavailable"),
    }
}

async fn take_in(executor: Executor, rail: Arc<dyn Rail>, mut deliveries: mpsc::Receiver<Delivery>) {
    let mut waiting = Vec::new();
    while deliveries.recv_many(&mut waiting, MESSAGES_PER_COMMIT).await > 0 {
        let (messages, callers): (Vec<Message>, Vec<_>) = waiting.drain(..).unzip();
        let (executor, rail) = (executor.clone(), rail.clone());
        // In a task of its own, so that a panic only costs these callers a retry and the server keeps running.
        match tokio::spawn(async move { inbox::take_in(&executor, &*rail, &messages).await }).await {
            Ok(Ok(receipts)) => {
                callers.into_iter().zip(receipts).for_each(|(caller, receipt)| _ = caller.send(receipt))
            }
            Ok(Err(error)) => tracing::warn!(%error, "webhooks could not be stored"),
            Err(error) => tracing::error!(%error, "webhooks could not be taken in"),
        }
    }
}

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
    fn healthz(&self) -> MethodRouter {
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
