//! Webhooks to and from the insurer's policy system.

use super::http::{
    address::{Address, RailRefusal},
    client::{Client, NoReply, call},
    signature::SigningKey,
    standard_webhooks,
};
use crate::{
    machine::{FEED_SIGNING_SECRET, FEED_URL, FEED_WEBHOOK_SECRET, Machine},
    payments::{MessageRefusal, Receiver},
};
use async_trait::async_trait;
use engine::{Error, Result, Settings};
use reqwest::{Method, header::HeaderMap};
use std::{sync::Arc, time::Duration};
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(15);

/// Tells the policy system's webhooks from anybody else's.
pub struct Signatures(Option<SigningKey>);

impl Signatures {
    pub fn of(machine: &Machine) -> Result<Self> {
        standard_webhooks::key(machine, &FEED_WEBHOOK_SECRET).map(Self)
    }

    pub fn are_set_up(&self) -> bool {
        self.0.is_some()
    }

    /// Gives the message's id. The sender signs with the real time, whatever a rehearsal's clock says.
    pub fn verify<'a>(&self, headers: &'a HeaderMap, body: &[u8]) -> Result<&'a str, MessageRefusal> {
        let key = self.0.as_ref().ok_or(MessageRefusal::BadSignature)?;
        standard_webhooks::verify(key, headers, body, chrono::Utc::now())
    }
}

struct Endpoint {
    client: Client,
    url: Url,
    key: SigningKey,
}

/// `None` if this machine has no address for it. The demo tells nobody.
pub fn receiver(machine: &Machine, settings: &Settings) -> Result<Option<Arc<dyn Receiver>>> {
    let Some(text) = machine.text(&FEED_URL).filter(|_| !settings.demo) else { return Ok(None) };
    let address = Address::parse(&FEED_URL, text)?;
    if settings.rehearsal && !address.is_loopback() {
        return Err(RailRefusal::LiveRailInRehearsal("OWED_FEED_URL must be on this machine").into());
    }
    let key = standard_webhooks::key(machine, &FEED_SIGNING_SECRET)?
        .ok_or_else(|| FEED_SIGNING_SECRET.refuse("must be set, since Owed signs what it sends"))?;
    let url = text.parse().expect("it was parsed as an address");
    Ok(Some(Arc::new(Endpoint { client: Client::new(address, HeaderMap::new(), TIMEOUT)?, url, key })))
}

#[async_trait]
impl Receiver for Endpoint {
    async fn deliver(&self, id: &str, body: &str) -> Result<()> {
        let post = self.client.request_to(Method::POST, self.url.clone());
        let signed = standard_webhooks::headers(&self.key, id, body, chrono::Utc::now())
            .into_iter()
            .fold(post, |post, (name, value)| post.header(name, value));
        let cause = match call(signed.header("content-type", "application/json").body(body.to_owned())).await
        {
            Ok(reply) if (200..300).contains(&reply.status) => return Ok(()),
            Ok(reply) => format!("the policy system answered {}", reply.status),
            Err(NoReply::NeverLeft(_)) => "the policy system could not be reached".into(),
            Err(NoReply::MayHaveArrived(_)) => "the policy system gave no usable reply in time".into(),
        };
        Err(Error::unavailable("ReceiverFailed", cause))
    }
}
