//! Rows of the book and claims, as the policy system posts them.

use super::limits;
use crate::{
    rails::policy_system::Signatures,
    slice::Office,
    slices::feeds::{FeedKind, Posted},
};
use axum::{Json, Router, extract::Request, http::StatusCode, routing::post};
use engine::Result;
use serde_json::{Value, json};
use std::sync::Arc;

impl Office {
    pub(super) fn feed_routes(&self) -> Result<Router> {
        let signatures = Arc::new(Signatures::of(&self.options.machine)?);
        let route = |kind| {
            let (office, signatures) = (self.clone(), signatures.clone());
            post(async move |request| take(&office, &signatures, kind, request).await)
        };
        Ok(Router::new()
            .route("/webhooks/policies", route(FeedKind::Policies))
            .route("/webhooks/claims", route(FeedKind::Claims)))
    }
}

async fn take(
    office: &Office,
    signatures: &Signatures,
    kind: FeedKind,
    request: Request,
) -> (StatusCode, Json<Value>) {
    let reply = |status, code: &str| (status, Json(json!({ "result": code })));
    let headers = request.headers().clone();
    let body = match limits::body(request).await {
        Ok(body) => body,
        Err(status) => return reply(status, "BodyNotRead"),
    };
    let id = match signatures.verify(&headers, &body) {
        Ok(id) => id,
        Err(refusal) => return reply(StatusCode::UNAUTHORIZED, refusal.into()),
    };
    match office.take_posted(kind, id, &body).await {
        Ok(Posted::Recorded) => reply(StatusCode::OK, "Recorded"),
        Ok(Posted::AlreadyKnown) => reply(StatusCode::OK, "AlreadyKnown"),
        Ok(Posted::KeptAsCase(cause)) => {
            (StatusCode::UNPROCESSABLE_ENTITY, Json(json!({ "result": "UnreadableMessage", "cause": cause })))
        }
        Err(error) => {
            tracing::warn!(%error, "a feed could not be stored");
            reply(StatusCode::SERVICE_UNAVAILABLE, "StoreUnavailable")
        }
    }
}
