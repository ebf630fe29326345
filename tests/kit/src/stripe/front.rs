//! What a request meets before its endpoint: the key, the rate limiter, faults and the idempotency layer.

use super::{
    API_VERSION, Call, Endpoint, Fault, State,
    account::{Account, Reply, invalid},
    endpoints::Request,
};
use crate::server::hang_up;
use axum::{
    Form, Json, Router,
    http::{HeaderMap, Method, StatusCode, Uri},
    response::{IntoResponse, Response},
};
use serde_json::json;
use std::{
    collections::{HashMap, HashSet, VecDeque},
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

const KEY_SECONDS_KEPT: i64 = 24 * 3600;

#[derive(Default)]
pub struct Front {
    pub rate_limited: bool,
    pub latency: Duration,
    pub faults: HashMap<Endpoint, VecDeque<Fault>>,
    /// The keys of requests whose reply is being held.
    pub held: HashSet<String>,
    pub calls: Vec<Call>,
    pub breaches: Vec<String>,
    stored: HashMap<String, Stored>,
    last_second: VecDeque<(Instant, Endpoint)>,
}

struct Stored {
    at: i64,
    request: Request,
    reply: Reply,
}

struct Handled {
    reply: Reply,
    replayed: bool,
    fault: Option<Fault>,
}

impl From<Reply> for Handled {
    fn from(reply: Reply) -> Self {
        Self { reply, replayed: false, fault: None }
    }
}

pub(super) fn router(state: Arc<Mutex<State>>) -> Router {
    Router::new().fallback(async move |method: Method, uri: Uri, headers: HeaderMap, Form(fields)| {
        answer(state, Request::route(method.as_str(), uri.path(), fields), headers).await
    })
}

async fn answer(state: Arc<Mutex<State>>, request: Option<Request>, headers: HeaderMap) -> Response {
    let key = headers.get("idempotency-key").and_then(|key| key.to_str().ok());
    let (Handled { reply: (status, body), replayed, fault }, latency) = {
        let State { front, account } = &mut *state.lock().unwrap();
        let handled = match well_formed(request, key, &headers) {
            Ok(request) => {
                let handled = front.handle(account, &request, key, &headers);
                let (status, replayed) = (handled.reply.0, handled.replayed);
                front.calls.push(Call {
                    endpoint: request.endpoint,
                    key: key.map(Into::into),
                    status,
                    replayed,
                });
                handled
            }
            Err(breach) => {
                front.breaches.push(breach);
                invalid(400, "parameter_unknown").into()
            }
        };
        (handled, front.latency)
    };
    if !latency.is_zero() {
        tokio::time::sleep(latency).await;
    }
    if matches!(fault, Some(Fault::LostReply | Fault::NeverArrives)) {
        hang_up();
    }
    while fault == Some(Fault::HeldReply)
        && state.lock().unwrap().front.held.contains(key.unwrap_or_default())
    {
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
    let mut response = (StatusCode::from_u16(status).unwrap(), Json(body)).into_response();
    let extra = [
        (replayed, "idempotent-replayed", "true"),
        (status == 429, "stripe-rate-limited-reason", "endpoint-rate"),
    ];
    for (_, name, value) in extra.into_iter().filter(|header| header.0) {
        response.headers_mut().insert(name, value.parse().unwrap());
    }
    response
}

fn well_formed(request: Option<Request>, key: Option<&str>, headers: &HeaderMap) -> Result<Request, String> {
    let request = request.ok_or("no such endpoint")?;
    let changes = matches!(
        request.endpoint,
        Endpoint::Create | Endpoint::Confirm | Endpoint::Cancel | Endpoint::Refund
    );
    if headers.get("stripe-version").is_none_or(|version| version != API_VERSION) {
        return Err("the API version is not pinned".into());
    }
    if changes != key.is_some_and(|key| (1..=255).contains(&key.len())) {
        return Err(format!("{:?} came with the key {key:?}", request.endpoint));
    }
    request.check().map(|()| request)
}

impl Front {
    fn handle(
        &mut self,
        account: &mut Account,
        request: &Request,
        key: Option<&str>,
        headers: &HeaderMap,
    ) -> Handled {
        if headers.get("authorization").is_none_or(|given| *given != format!("Bearer {}", account.key())) {
            return invalid(401, "api_key_invalid").into();
        }
        if self.rate_limited && !self.admits(request.endpoint, if account.live { 100 } else { 25 }) {
            return invalid(429, "rate_limit").into();
        }
        if key.is_some_and(|key| self.held.contains(key)) {
            return invalid(409, "idempotency_key_in_use").into();
        }
        let stored = key.and_then(|key| self.stored.get(key));
        if let Some(stored) = stored.filter(|stored| account.now() - stored.at < KEY_SECONDS_KEPT) {
            if stored.request != *request {
                return (400, json!({"error": {"type": "idempotency_error"}})).into();
            }
            return Handled { replayed: true, ..stored.reply.clone().into() };
        }
        let fault = self.faults.get_mut(&request.endpoint).and_then(VecDeque::pop_front);
        account.request_key = key.map(Into::into);
        let mut run = || request.run(account).map_or_else(|refusal| refusal, |object| (200, object));
        let reply = match fault {
            Some(Fault::NeverArrives) => return Handled { fault, ..(0, json!({})).into() },
            Some(Fault::Http(status)) => return (status, json!({"error": {"type": "api_error"}})).into(),
            Some(Fault::ServerError { took_effect }) => {
                took_effect.then(run);
                (500, json!({"error": {"type": "api_error"}}))
            }
            Some(Fault::LostReply | Fault::HeldReply) | None => run(),
        };
        if let Some(key) = key {
            self.stored.insert(
                key.into(),
                Stored { at: account.now(), request: request.clone(), reply: reply.clone() },
            );
        }
        if fault == Some(Fault::HeldReply) {
            self.held.insert(key.unwrap_or_default().into());
        }
        Handled { fault, ..reply.into() }
    }

    fn admits(&mut self, endpoint: Endpoint, total_max: usize) -> bool {
        self.last_second.retain(|(at, _)| at.elapsed() < Duration::from_secs(1));
        let to_endpoint = self.last_second.iter().filter(|call| call.1 == endpoint).count();
        let admitted = self.last_second.len() < total_max && to_endpoint < 25;
        self.last_second.extend(admitted.then(|| (Instant::now(), endpoint)));
        admitted
    }
}
