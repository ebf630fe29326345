//! The gateway's side of the contract.

use super::{Books, Call, Kind, Payment, Reply, Status, TOKEN};
use crate::server::hang_up;
use axum::{
    Json, Router,
    extract::{Path, State},
    http::{HeaderMap, StatusCode},
    response::{Html, IntoResponse, Response},
    routing::{get, post},
};
use serde::Deserialize;
use serde_json::{Value, json};
use std::sync::{Arc, LazyLock, Mutex};

type Shared = Arc<Mutex<Books>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Request {
    policy_id: String,
    attempt: u32,
    amount_cents: i64,
    currency: String,
    holder: String,
    iban: Option<String>,
}

enum Ending {
    Reply(Response),
    HangUp,
    Silence,
}

pub(super) fn router(books: Shared) -> Router {
    let mut router = Router::new();
    for (path, kind) in [("/charges", Kind::Charge), ("/payouts", Kind::Payout)] {
        let pay = async move |State(books), headers: HeaderMap, Json(body): Json<Value>| {
            let key = headers.get("idempotency-key").map(|key| String::from_utf8_lossy(key.as_bytes()));
            let call = Call { kind, key: key.unwrap_or_default().into(), body: Some(body) };
            answer(books, headers, call).await
        };
        let look_up = async move |State(books), Path(key), headers: HeaderMap| {
            answer(books, headers, Call { kind, key, body: None }).await
        };
        router = router.route(path, post(pay)).route(&format!("{path}/{{key}}"), get(look_up));
    }
    router.with_state(books)
}

async fn answer(shared: Shared, headers: HeaderMap, call: Call) -> Response {
    let (ending, latency) = {
        let mut books = shared.lock().unwrap();
        books.in_flight += 1;
        books.in_flight_most = books.in_flight_most.max(books.in_flight);
        (books.take(&headers, call), books.latency)
    };
    let in_flight = InFlight(shared);
    if !latency.is_zero() {
        tokio::time::sleep(latency).await;
    }
    drop(in_flight);
    match ending {
        Ending::Reply(response) => response,
        Ending::HangUp => hang_up(),
        Ending::Silence => std::future::pending().await,
    }
}

/// Counts a call as over even when its caller is killed.
struct InFlight(Shared);

impl Drop for InFlight {
    fn drop(&mut self) {
        self.0.lock().unwrap().in_flight -= 1;
    }
}

impl Books {
    fn take(&mut self, headers: &HeaderMap, call: Call) -> Ending {
        self.calls.push(call.clone());
        if let Some(status) = self.outage_status {
            return http(status);
        }
        if headers.get("authorization").is_none_or(|given| *given != format!("Bearer {TOKEN}")) {
            return http(401);
        }
        let Some(body) = call.body else {
            let latest = self.attempts.get(&call.key).and_then(|attempts| attempts.last());
            return latest.filter(|payment| payment.kind == call.kind).map_or(http(404), report);
        };
        self.pay(call.kind, &call.key, body).unwrap_or_else(|breach| {
            self.breaches.push(format!("{}: {breach}", call.key));
            http(400)
        })
    }

    fn pay(&mut self, kind: Kind, key: &str, body: Value) -> Result<Ending, String> {
        let Request { policy_id, attempt, amount_cents, currency, holder, iban } =
            serde_json::from_value(body).map_err(|cause| cause.to_string())?;
        if key.is_empty() || attempt == 0 || amount_cents <= 0 || currency.len() != 3 {
            return Err("the key, attempt, amount or currency is not valid".into());
        }
        let (key, status) = (key.to_owned(), Status::Pending);
        let mut payment =
            Payment { kind, key, policy_id, attempt, amount_cents, currency, holder, iban, status };
        if let Some(latest) = self.attempts.get(&payment.key).and_then(|attempts| attempts.last()) {
            if attempt < latest.attempt || kind != latest.kind {
                return Err(format!("attempt {attempt} follows attempt {}", latest.attempt));
            }
            if attempt == latest.attempt && *latest != (Payment { status: latest.status, ..payment.clone() })
            {
                return Err(format!("attempt {attempt} came again with other details"));
            }
            if attempt == latest.attempt || matches!(latest.status, Status::Succeeded | Status::Pending) {
                return Ok(report(latest));
            }
        }
        let script = self.scripts.get_mut(&(kind, payment.policy_id.clone()));
        let reply = script.and_then(|script| script.pop_front()).or(self.unscripted);
        let ending;
        (payment.status, ending) = match reply.unwrap_or(Reply::Is(Status::Succeeded)) {
            Reply::NeverArrives => return Ok(Ending::HangUp),
            Reply::Http(status) => return Ok(http(status)),
            Reply::Is(status) => (status, report(&Payment { status, ..payment.clone() })),
            Reply::Misstates(amount_cents) => {
                let status = Status::Succeeded;
                (status, report(&Payment { status, amount_cents, ..payment.clone() }))
            }
            Reply::Lost(status) => (status, Ending::HangUp),
            Reply::Hangs(status) => (status, Ending::Silence),
            Reply::Bloated(status) => {
                static BLOAT: LazyLock<Vec<u8>> = LazyLock::new(|| vec![b' '; 17 << 20]);
                (status, Ending::Reply(BLOAT.as_slice().into_response()))
            }
            Reply::Garbled(status) => (status, Ending::Reply(Html("<h1>Welcome</h1>").into_response())),
        };
        self.attempts.entry(payment.key.clone()).or_default().push(payment);
        Ok(ending)
    }
}

fn http(status: u16) -> Ending {
    Ending::Reply(StatusCode::from_u16(status).unwrap().into_response())
}

fn report(payment: &Payment) -> Ending {
    let (status, failure_code) = payment.status.on_the_wire();
    let mut body =
        json!({"status": status, "attempt": payment.attempt, "amount_cents": payment.amount_cents});
    if let Some(code) = failure_code {
        body["failure_code"] = code.into();
    }
    Ending::Reply(Json(body).into_response())
}
