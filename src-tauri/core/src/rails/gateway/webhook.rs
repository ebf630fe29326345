//! The gateway's webhooks, signed as Standard Webhooks.

use super::wire::verdict;
use crate::{
    domain::{Report, SubjectIds, Verdict},
    payments::{About, Message, MessageRefusal, Translation},
    rails::http::{signature::SigningKey, standard_webhooks},
};
use engine::{Instant, Result, Tag};
use reqwest::header::HeaderMap;
use serde::Deserialize;

#[derive(Deserialize)]
struct Identified {
    id: String,
}

#[derive(Deserialize)]
struct Body {
    r#type: String,
    idempotency_key: Option<String>,
    attempt: Option<u32>,
    amount_cents: Option<i64>,
    failure_code: Option<String>,
}

pub fn authenticate(
    key: &SigningKey,
    headers: &HeaderMap,
    body: &[u8],
    now: Instant,
) -> Result<Message, MessageRefusal> {
    let delivery = standard_webhooks::verify(key, headers, body, now)?;
    let own_id = serde_json::from_slice(body).ok().map(|Identified { id }| id).filter(|id| !id.is_empty());
    Ok(Message { id: own_id.unwrap_or_else(|| delivery.into()), body: String::from_utf8_lossy(body).into() })
}

pub fn translate(body: &str) -> Result<Translation, MessageRefusal> {
    let body: Body = serde_json::from_str(body).map_err(|_| MessageRefusal::UnknownProviderEvent)?;
    let (kind, status) = match body.r#type.split_once('.') {
        Some(("charge", status)) => ("collection", status),
        Some(("payout", status)) => ("payout", status),
        _ => return Err(MessageRefusal::UnknownProviderEvent),
    };
    let verdict = verdict(status, body.failure_code.as_deref())
        .filter(|verdict| *verdict != Verdict::Pending)
        .ok_or(MessageRefusal::UnknownProviderEvent)?;
    let subject = body.idempotency_key.as_deref().and_then(Tag::from_id).filter(|tag| tag.kind() == kind);
    Ok(Translation {
        about: About::Subject(subject.ok_or(MessageRefusal::UnknownCollection)?),
        report: Report { attempt: body.attempt, verdict, amount_cents: body.amount_cents },
    })
}
