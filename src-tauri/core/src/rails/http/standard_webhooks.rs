//! The Standard Webhooks signature, for messages in both directions.

use super::signature::SigningKey;
use crate::{
    machine::{Machine, MachineSetting},
    payments::MessageRefusal,
};
use base64::{Engine, engine::general_purpose::STANDARD_PAD_INDIFFERENT as BASE64};
use engine::{Instant, Result};
use reqwest::header::HeaderMap;
use secrecy::ExposeSecret;

/// `None` if the machine has no such secret. May wait for the keychain.
pub fn key(machine: &Machine, setting: &MachineSetting) -> Result<Option<SigningKey>> {
    let Some(secret) = machine.secret(setting) else { return Ok(None) };
    let text = secret.expose_secret();
    let bytes = BASE64.decode(text.strip_prefix("whsec_").unwrap_or(text)).unwrap_or_default();
    SigningKey::new(&bytes).map(Some).ok_or_else(|| setting.refuse("must be whsec_ and then a key in base64"))
}

/// Gives the message's id.
pub fn verify<'a>(
    key: &SigningKey,
    headers: &'a HeaderMap,
    body: &[u8],
    now: Instant,
) -> Result<&'a str, MessageRefusal> {
    let header = |name| {
        let text = headers.get(name).and_then(|value| str::from_utf8(value.as_bytes()).ok());
        text.filter(|text| !text.is_empty()).ok_or(MessageRefusal::BadSignature)
    };
    let (id, timestamp) = (header("webhook-id")?, header("webhook-timestamp")?);
    let signatures = header("webhook-signature")?
        .split(' ')
        .filter_map(|entry| BASE64.decode(entry.strip_prefix("v1,")?).ok());
    key.verify(timestamp, &[id.as_bytes(), timestamp.as_bytes(), body], signatures, now).map(|()| id)
}

pub fn headers(key: &SigningKey, id: &str, body: &str, now: Instant) -> [(&'static str, String); 3] {
    let timestamp = now.timestamp().to_string();
    let signature = BASE64.encode(key.sign(&[id, &timestamp, body].map(str::as_bytes)));
    [
        ("webhook-id", id.into()),
        ("webhook-timestamp", timestamp),
        ("webhook-signature", format!("v1,{signature}")),
    ]
}
