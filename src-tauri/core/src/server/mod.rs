//! The HTTP server for webhooks. Each is durable before its reply, and those that arrive together share a commit.

mod feeds;
mod limits;
mod monitoring;

use crate::{
    payments::{Message, Rail},
    slice::{Office, Operation},
    slices::inbox::{self, Receipt},
};
use axum::{
    Json,
    extract::Request,
    http::StatusCode,
    response::{IntoResponse, Response},
    routing::post,
};
use engine::{Executor, Result};
use serde_json::json;
use std::sync::Arc;
use tokio::{
    net::TcpListener,
    sync::{mpsc, oneshot},
};
use tokio_util::sync::CancellationToken;

const MESSAGES_PER_COMMIT: usize = 256;

type Delivery = (Message, oneshot::Sender<Result<Receipt>>);

impl Office {
    /// Serves `POST /webhooks/<rail>` for each rail of this machine, `/healthz` and `/metrics`, until told to stop.
    pub async fn serve(&self, listener: TcpListener, stop: &CancellationToken) -> Result<()> {
        self.allow(Operation::Work)?;
        let mut router = self.monitoring_routes().await?.merge(self.feed_routes()?);
        for rail in self.rails.iter().cloned() {
            let (door, deliveries) = mpsc::channel(MESSAGES_PER_COMMIT * 4);
            tokio::spawn(take_in(self.executor.clone(), rail.clone(), deliveries));
            let path = format!("/webhooks/{}", rail.name());
            router = router.route(&path, post(move |request| deliver(rail, door, request)));
        }
        limits::serve(listener, router, stop).await;
        Ok(())
    }
}

async fn deliver(rail: Arc<dyn Rail>, door: mpsc::Sender<Delivery>, request: Request) -> Response {
    let reply = |status: StatusCode, code: &str| (status, Json(json!({ "result": code }))).into_response();
    let headers = request.headers().clone();
    let body = match limits::body(request).await {
        Ok(body) => body,
        Err(status) => return status.into_response(),
    };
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
