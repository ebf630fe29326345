//! Paced calls to Stripe, and what each kind of reply says about whether the request ran.

use super::{
    objects::{Charge, Dispute, Failure, Intent, Refund},
    pacer::Pacer,
};
use crate::{
    domain::Explained,
    payments::{Answer, Lease},
    rails::http::client::{Client, Reply, call_up_to},
};
use engine::{Error, Reason, Result};
use reqwest::{Method, RequestBuilder};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::Value;
use std::time::Duration;

/// Before each repeat of a request, under the same key.
const WAITS_MILLISECONDS: [u64; 3] = [500, 1000, 2000];

/// For one payment, of which many are asked about at once.
const REPLY_BYTES_MAX: usize = 1 << 20;
/// For a page of a hundred from the whole account, which one caller reads at a time.
const PAGE_BYTES_MAX: usize = 16 << 20;
/// The pages of a list about one payment or customer, and of one about the whole account.
const OWN_PAGES_MAX: usize = 10;
const PAGES_MAX: usize = 1000;

pub type Fields<'a> = [(&'a str, &'a str)];

pub struct Api {
    pub client: Client,
    pub pacer: Pacer,
    pub has_key: bool,
}

#[derive(Debug)]
pub enum Fault {
    /// Stripe understood the request and said no.
    Refused(Box<Failure>),
    NotTried(Reason),
    Unknown,
}

impl Fault {
    fn not_tried(code: &str) -> Self {
        Self::NotTried(Reason::new(code))
    }

    pub fn has_code(&self, code: &str) -> bool {
        matches!(self, Self::Refused(failure) if failure.code.as_deref() == Some(code))
    }

    /// For a call that moves no money, where even an unknown outcome means that nothing was tried.
    pub fn given_back(self) -> Answer {
        Answer::NotTried(self.reason())
    }

    pub fn reason(self) -> Reason {
        match self {
            Self::NotTried(reason) => reason,
            Self::Refused(failure) => failure.meaning().0,
            Self::Unknown => Reason::new("rail_unavailable"),
        }
    }
}

/// Stripe's own message is left out: it can quote the key or a customer's details.
impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let reason = fault.reason();
        Self::unavailable(
            "RailUnavailable",
            format!("Stripe cannot be used: {}. {}", reason.in_words(), reason.cause().advice),
        )
    }
}

#[derive(Deserialize)]
struct Refusal {
    error: Failure,
}

#[derive(Deserialize)]
pub struct Page {
    pub data: Vec<Value>,
    has_more: bool,
}

impl Page {
    /// Where the next older page starts.
    pub fn next(&self) -> Option<String> {
        self.data.last().filter(|_| self.has_more)?["id"].as_str().map(Into::into)
    }
}

impl Api {
    fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        self.client.request(method, &[&["v1"], path].concat())
    }

    /// No try starts once the lease has lapsed.
    pub async fn post<T: DeserializeOwned>(
        &self,
        path: &[&str],
        key: &str,
        fields: &Fields<'_>,
        lease: &Lease,
    ) -> Result<T, Fault> {
        let request = || self.request(Method::POST, path).header("Idempotency-Key", key).form(fields);
        self.exchange(endpoint("POST", path), request, Some(lease), REPLY_BYTES_MAX).await
    }

    async fn get<T: DeserializeOwned>(&self, path: &[&str], query: &Fields<'_>) -> Result<T, Fault> {
        let bytes_max = if is_of_the_account(query) { PAGE_BYTES_MAX } else { REPLY_BYTES_MAX };
        self.exchange(endpoint("GET", path), || self.request(Method::GET, path).query(query), None, bytes_max)
            .await
    }

    pub async fn intent(&self, id: &str) -> Result<Intent, Fault> {
        self.get(&["payment_intents", id], &[]).await
    }

    pub async fn charge(&self, id: &str) -> Result<Charge, Fault> {
        self.get(&["charges", id], &[]).await
    }

    pub async fn refunds(&self, intent: &str) -> Result<Vec<Refund>, Fault> {
        self.list("refunds", &[("payment_intent", intent)]).await
    }

    pub async fn disputes(&self, intent: &str) -> Result<Vec<Dispute>, Fault> {
        self.list("disputes", &[("payment_intent", intent)]).await
    }

    pub async fn page(&self, list: &str, filter: &Fields<'_>, after: Option<&str>) -> Result<Page, Fault> {
        let mut query = [filter, &[("limit", "100")]].concat();
        query.extend(after.map(|id| ("starting_after", id)));
        self.get(&[list], &query).await
    }

    /// Every page of a list that is known to be short, newest first.
    pub async fn list<T: DeserializeOwned>(&self, list: &str, filter: &Fields<'_>) -> Result<Vec<T>, Fault> {
        let (mut objects, mut after) = (Vec::new(), None);
        for _ in 0..if is_of_the_account(filter) { PAGES_MAX } else { OWN_PAGES_MAX } {
            let page = self.page(list, filter, after.as_deref()).await?;
            let next = page.next();
            objects.extend(page.data);
            if next.is_none() || next == after {
                return serde_json::from_value(objects.into()).map_err(|_| Fault::Unknown);
            }
            after = next;
        }
        Err(Fault::Unknown)
    }

    async fn exchange<T: DeserializeOwned>(
        &self,
        endpoint: String,
        request: impl Fn() -> RequestBuilder,
        lease: Option<&Lease>,
        bytes_max: usize,
    ) -> Result<T, Fault> {
        if !self.has_key {
            return Err(Fault::not_tried("bad_credentials"));
        }
        let (mut waits, mut may_have_run) =
            (WAITS_MILLISECONDS.into_iter().map(Duration::from_millis), false);
        let fault = loop {
            self.pacer.turn(&endpoint).await;
            if lease.is_some_and(|lease| !lease.holds()) {
                break Fault::not_tried("not_sent");
            }
            let reply = match call_up_to(request(), bytes_max).await.map_err(Answer::from) {
                Ok(reply) => reply,
                Err(Answer::NotTried(reason)) => break Fault::NotTried(reason),
                Err(_) => break Fault::Unknown,
            };
            tracing::debug!(endpoint, reply.status, request = ?reply.headers.get("request-id"), "Stripe answered");
            let fault = match read(&reply) {
                Ok(object) => return Ok(object),
                Err(fault) => fault,
            };
            may_have_run |= matches!(fault, Fault::Unknown);
            match waits.next().filter(|_| asks_for_repeat(&reply)) {
                Some(wait) if reply.headers.contains_key("stripe-rate-limited-reason") => {
                    self.pacer.back_off(wait)
                }
                Some(wait) => tokio::time::sleep(wait).await,
                None => break fault,
            }
        };
        Err(if may_have_run && matches!(fault, Fault::NotTried(_)) { Fault::Unknown } else { fault })
    }
}

/// Only lists of the whole account are asked for by time.
fn is_of_the_account(query: &Fields<'_>) -> bool {
    query.iter().any(|(name, _)| name.starts_with("created["))
}

/// The path without its id, which is what Stripe's limits count by.
fn endpoint(method: &str, path: &[&str]) -> String {
    let segments = path.iter().enumerate().map(|(index, segment)| if index == 1 { ":id" } else { segment });
    format!("{method} {}", segments.collect::<Vec<_>>().join("/"))
}

fn read<T: DeserializeOwned>(reply: &Reply) -> Result<T, Fault> {
    match (reply.status, reply.json::<Refusal>()) {
        (200, _) => reply.json().ok_or(Fault::Unknown),
        (401 | 403, _) => Err(Fault::not_tried("bad_credentials")),
        (429, _) => Err(Fault::not_tried("rate_limited")),
        (400 | 402 | 404, Some(Refusal { error }))
            if error.r#type.as_deref() != Some("idempotency_error") =>
        {
            Err(Fault::Refused(error.into()))
        }
        _ => Err(Fault::Unknown),
    }
}

fn asks_for_repeat(reply: &Reply) -> bool {
    reply
        .headers
        .get("stripe-should-retry")
        .map_or(matches!(reply.status, 409 | 429), |advice| advice == "true")
}
