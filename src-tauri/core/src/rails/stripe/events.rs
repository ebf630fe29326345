//! Stripe's events, whether delivered or fetched: which are ours, what is stored of them and what they mean.
//!
//! Events repeat and come in any order. An intent's event is believed only where it says something final about one
//! try; an event about a dispute or a refund is just a prompt to ask how things stand.

use super::{
    Stripe,
    account::MISSING,
    collect,
    marks::attempt_confirmed,
    objects::{Intent, Metadata},
};
use crate::{
    domain::{Report, Verdict},
    payments::{About, Message, MessageRefusal, Translation},
    rails::http::signature::SigningKey,
};
use engine::{Instant, Result, Tag};
use reqwest::header::HeaderMap;
use serde::Deserialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

pub const INTENT_TYPES: [&str; 4] = [
    "payment_intent.succeeded",
    "payment_intent.payment_failed",
    "payment_intent.canceled",
    "payment_intent.requires_action",
];

pub const REVIEW_TYPES: [&str; 9] = [
    "charge.dispute.created",
    "charge.dispute.updated",
    "charge.dispute.closed",
    "charge.dispute.funds_withdrawn",
    "charge.dispute.funds_reinstated",
    "charge.refunded",
    "refund.created",
    "refund.updated",
    "refund.failed",
];

/// These repeat what a reply or one of the above says.
const REDUNDANT_TYPES: [&str; 7] = [
    "payment_intent.created",
    "payment_intent.processing",
    "charge.succeeded",
    "charge.failed",
    "charge.pending",
    "charge.updated",
    "charge.refund.updated",
];

/// The rest of an object can hold a client secret, or the names and addresses of other software's customers.
const FIELDS_STORED: [&str; 9] =
    ["id", "object", "status", "amount", "currency", "reason", "payment_intent", "charge", "latest_charge"];
const FAILURE_FIELDS_STORED: [&str; 5] = ["type", "code", "decline_code", "advice_code", "charge"];
const ENVELOPE_FIELDS_STORED: [&str; 6] = ["id", "type", "created", "livemode", "api_version", "request"];

enum Concern {
    None,
    Intent(Tag),
    /// Only Stripe can say whose payment it is about.
    Review,
    /// Ours, and of a type that we do not know.
    Unknown,
}

pub fn verify(
    key: &SigningKey,
    headers: &HeaderMap,
    body: &[u8],
    now: Instant,
) -> Result<(), MessageRefusal> {
    let header = headers.get("stripe-signature").and_then(|value| value.to_str().ok()).unwrap_or_default();
    let values = |scheme| header.split(',').filter_map(move |entry| entry.trim().strip_prefix(scheme));
    let timestamp = values("t=").next().unwrap_or_default();
    key.verify(
        timestamp,
        &[timestamp.as_bytes(), body],
        values("v1=").filter_map(|v| hex::decode(v).ok()),
        now,
    )
}

fn only(object: &Value, fields: &[&str]) -> Value {
    fields.iter().filter_map(|field| Some((*field, object.get(field)?.clone()))).collect()
}

impl Stripe {
    fn owner(&self, event: &Value) -> Option<Tag> {
        Metadata::deserialize(&event["data"]["object"]["metadata"]).ok()?.subject(&self.store_id)
    }

    /// The intent that an event is about, if this store made it.
    pub(super) fn own_intent<'e>(&self, event: &'e Value) -> Option<&'e str> {
        event["data"]["object"]["id"].as_str().filter(|_| matches!(self.concern(event), Concern::Intent(_)))
    }

    fn concern(&self, event: &Value) -> Concern {
        let Some(kind) = event["type"].as_str() else { return Concern::Unknown };
        match self.owner(event) {
            _ if event["livemode"] == !self.live || REDUNDANT_TYPES.contains(&kind) => Concern::None,
            _ if REVIEW_TYPES.contains(&kind) => Concern::Review,
            None => Concern::None,
            Some(subject) if INTENT_TYPES.contains(&kind) => Concern::Intent(subject),
            Some(_) => Concern::Unknown,
        }
    }

    /// A signed body is stored whatever it holds.
    pub(super) fn delivered(&self, body: &[u8]) -> Message {
        let event = serde_json::from_slice(body).ok();
        event.and_then(|event| self.message(&event)).unwrap_or_else(|| Message {
            id: hex::encode(Sha256::digest(body)),
            body: String::from_utf8_lossy(body).into(),
        })
    }

    /// `None` for an event that is plainly none of our business.
    pub(super) fn fetched(&self, event: &Value) -> Option<Message> {
        self.message(event).filter(|_| !matches!(self.concern(event), Concern::None))
    }

    fn message(&self, event: &Value) -> Option<Message> {
        let (id, whole) = (event["id"].as_str()?, &event["data"]["object"]);
        let mut object = only(whole, &FIELDS_STORED);
        if self.owner(event).is_some() {
            object["metadata"] = whole["metadata"].clone();
        }
        if whole["last_payment_error"].is_object() {
            object["last_payment_error"] = only(&whole["last_payment_error"], &FAILURE_FIELDS_STORED);
        }
        let mut stored = only(event, &ENVELOPE_FIELDS_STORED);
        stored["data"] = json!({ "object": object });
        Some(Message { id: id.into(), body: stored.to_string() })
    }

    pub(super) async fn meaning(&self, body: &str) -> Result<Vec<Translation>> {
        let event: Value = serde_json::from_str(body).map_err(|_| MessageRefusal::UnknownProviderEvent)?;
        let object = &event["data"]["object"];
        match self.concern(&event) {
            Concern::None => Ok(Vec::new()),
            Concern::Unknown => Err(MessageRefusal::UnknownProviderEvent.into()),
            Concern::Intent(subject) => {
                let intent = Intent::deserialize(object).map_err(|_| MessageRefusal::UnknownProviderEvent)?;
                self.of_intent(subject, intent, event["request"]["idempotency_key"].as_str()).await
            }
            Concern::Review => {
                let charge = &object[if object["object"] == "charge" { "id" } else { "charge" }];
                match self.review(object["payment_intent"].as_str(), charge.as_str()).await {
                    Err(fault) if fault.has_code(MISSING) => Ok(Vec::new()),
                    reviewed => Ok(reviewed?),
                }
            }
        }
    }

    /// A failure belongs to one try of several. Without our key it names no attempt, which prompts a look-up.
    async fn of_intent(&self, subject: Tag, intent: Intent, key: Option<&str>) -> Result<Vec<Translation>> {
        let Some(verdict) = collect::verdict(&self.api, &intent).await? else { return Ok(Vec::new()) };
        let (attempt, about) = match verdict {
            Verdict::Failed(..) => (
                key.and_then(|key| attempt_confirmed(&self.store_id, &subject, key)),
                About::Subject(subject),
            ),
            _ => (None, About::Object(subject, intent.id)),
        };
        Ok(vec![Translation {
            about,
            report: Report { attempt, verdict, amount_cents: Some(intent.amount) },
        }])
    }
}
