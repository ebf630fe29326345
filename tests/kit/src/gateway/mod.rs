//! A strict stand-in for an insurer's payment hub. It pays everything at once unless a script says otherwise.

mod routes;

use crate::{
    server::Server,
    webhook::{Webhook, hmac_sha256},
};
use base64::{Engine, engine::general_purpose::STANDARD};
use reqwest::header::HeaderMap;
use serde_json::{Value, json};
use std::{
    collections::{BTreeMap, HashMap, VecDeque},
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

pub const TOKEN: &str = "example-gateway-token";
/// The base64 of `example-webhook-secret-1`.
pub const WEBHOOK_SECRET: &str = "whsec_ZXhhbXBsZS13ZWJob29rLXNlY3JldC0x";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Charge,
    Payout,
}

/// Where an attempt stands, with its failure code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Succeeded,
    Pending,
    Failed(&'static str),
    Rejected(&'static str),
    Returned(&'static str),
}

/// What happens to one new attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    Is(Status),
    /// The attempt is made, and the connection is cut before the reply.
    Lost(Status),
    /// The attempt is made, and the reply never comes.
    Hangs(Status),
    /// The attempt is made, and the reply is a 200 with a web page.
    Garbled(Status),
    /// The attempt is made, and the reply is a 200 of 17 MB.
    Bloated(Status),
    /// The attempt succeeds, and the reply gives this as its amount.
    Misstates(i64),
    /// Nothing is done, and the connection is cut.
    NeverArrives,
    /// Nothing is done, and this HTTP status comes back.
    Http(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outage {
    NoConnection,
    /// Every call gets this HTTP status.
    Http(u16),
}

/// A request as it arrived, whatever became of it.
#[derive(Clone, Debug)]
pub struct Call {
    pub kind: Kind,
    pub key: String,
    /// `None` for a look-up.
    pub body: Option<Value>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Payment {
    pub kind: Kind,
    pub key: String,
    pub policy_id: String,
    pub attempt: u32,
    pub amount_cents: i64,
    pub currency: String,
    pub holder: String,
    pub iban: Option<String>,
    pub status: Status,
}

#[derive(Default)]
struct Books {
    attempts: BTreeMap<String, Vec<Payment>>,
    scripts: HashMap<(Kind, String), VecDeque<Reply>>,
    unscripted: Option<Reply>,
    calls: Vec<Call>,
    breaches: Vec<String>,
    outage_status: Option<u16>,
    latency: Duration,
    in_flight: usize,
    in_flight_most: usize,
}

pub struct FakeGateway {
    books: Arc<Mutex<Books>>,
    server: Server,
}

impl FakeGateway {
    /// Needs no runtime, and serves until it is dropped.
    pub fn start() -> Self {
        let books = Arc::default();
        Self { server: Server::start(routes::router(Arc::clone(&books))), books }
    }

    pub fn url(&self) -> String {
        self.server.url()
    }

    /// The variables that point Owed at this gateway.
    pub fn environment(&self) -> Vec<(&'static str, String)> {
        vec![
            ("OWED_GATEWAY_URL", self.url()),
            ("OWED_GATEWAY_TOKEN", TOKEN.into()),
            ("OWED_GATEWAY_WEBHOOK_SECRET", WEBHOOK_SECRET.into()),
        ]
    }

    /// Queues replies for a policy's next new attempts. A repeat that the gateway answers from its books takes none.
    pub fn script(&self, kind: Kind, policy_id: &str, replies: impl IntoIterator<Item = Reply>) {
        self.books().scripts.entry((kind, policy_id.into())).or_default().extend(replies);
    }

    /// The reply to attempts that have no script.
    pub fn reply_to_all(&self, reply: Reply) {
        self.books().unscripted = Some(reply);
    }

    /// Money moves when a call arrives; the reply follows this much later.
    pub fn set_latency(&self, latency: Duration) {
        self.books().latency = latency;
    }

    pub fn set_outage(&self, outage: Option<Outage>) {
        self.books().outage_status = match outage {
            Some(Outage::Http(status)) => Some(status),
            Some(Outage::NoConnection) | None => None,
        };
        self.server.set_reachable(outage != Some(Outage::NoConnection));
    }

    /// Settles or returns a key's latest attempt. The webhook that says so is the test's to deliver or lose.
    pub fn settle(&self, key: &str, status: Status) -> Webhook {
        let mut books = self.books();
        let payment = books.attempts.get_mut(key).and_then(|attempts| attempts.last_mut());
        let payment = payment.unwrap_or_else(|| panic!("the gateway has no trace of {key}"));
        payment.status = status;
        let (word, failure_code) = status.on_the_wire();
        let kind = if payment.kind == Kind::Charge { "charge" } else { "payout" };
        let digest = hex::encode(&hmac_sha256(b"", key)[..8]);
        webhook(&json!({
            "id": format!("evt_{digest}_{}_{word}", payment.attempt),
            "type": format!("{kind}.{word}"),
            "idempotency_key": key,
            "attempt": payment.attempt,
            "amount_cents": payment.amount_cents,
            "failure_code": failure_code,
        }))
    }

    pub fn calls(&self) -> Vec<Call> {
        self.books().calls.clone()
    }

    pub fn call_count(&self) -> usize {
        self.books().calls.len()
    }

    /// How many POSTs arrived under a key.
    pub fn posts(&self, key: &str) -> usize {
        self.books().calls.iter().filter(|call| call.key == key && call.body.is_some()).count()
    }

    /// Every attempt that was made, in order of key and then of attempt.
    pub fn attempts(&self) -> Vec<Payment> {
        self.books().attempts.values().flatten().cloned().collect()
    }

    /// Money that moved and has not come back.
    pub fn moved(&self, kind: Kind) -> Vec<Payment> {
        let stands = |payment: &Payment| payment.kind == kind && payment.status == Status::Succeeded;
        self.attempts().into_iter().filter(stands).collect()
    }

    pub fn most_calls_at_once(&self) -> usize {
        self.books().in_flight_most
    }

    fn books(&self) -> MutexGuard<'_, Books> {
        self.books.lock().unwrap()
    }
}

/// A request that broke the contract fails the test, whatever the test itself looks at.
impl Drop for FakeGateway {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.books().breaches, [""; 0], "requests broke the gateway's contract");
        }
    }
}

impl Status {
    fn on_the_wire(self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::Succeeded => ("succeeded", None),
            Self::Pending => ("pending", None),
            Self::Failed(code) => ("failed", Some(code)),
            Self::Rejected(code) => ("rejected", Some(code)),
            Self::Returned(code) => ("returned", Some(code)),
        }
    }
}

/// Signs a body now, under its own id.
pub fn webhook(body: &Value) -> Webhook {
    let id = body["id"].as_str().unwrap_or("msg_without_id");
    sign(WEBHOOK_SECRET, id, chrono::Utc::now().timestamp(), &body.to_string())
}

pub fn sign(secret: &str, id: &str, unix_seconds: i64, body: &str) -> Webhook {
    let key = STANDARD.decode(secret.trim_start_matches("whsec_")).unwrap();
    let signature = STANDARD.encode(hmac_sha256(&key, &format!("{id}.{unix_seconds}.{body}")));
    let mut headers = HeaderMap::new();
    headers.insert("webhook-id", id.parse().unwrap());
    headers.insert("webhook-timestamp", unix_seconds.into());
    headers.insert("webhook-signature", format!("v1,{signature}").parse().unwrap());
    Webhook { path: "/webhooks/gateway", headers, body: body.into() }
}
