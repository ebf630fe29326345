//! An insurer's own payment hub, which keeps at most one live payment per key. docs/gateway.md has the contract.

pub mod settings;
mod webhook;
mod wire;

use super::http::{
    address::{Address, RailRefusal},
    batch::{CallSlots, answers},
    client::{Client, NoReply, bearer, call, not_tried},
    signature::SigningKey,
};
use crate::{
    domain::{CollectsFrom, InRehearsals, RailTerms, Report, SubjectIds},
    machine::Machine,
    payments::{
        Answer, Direction, Message, MessageRefusal, Moment, Order, Pace, Rail, RailDescription, Translation,
    },
};
use async_trait::async_trait;
use engine::{Error, Instant, RailName, Result, Settings};
use reqwest::{Method, header::HeaderMap};
use settings::{GATEWAY_CONCURRENCY, GATEWAY_TIMEOUT, GATEWAY_TOKEN, GATEWAY_URL, GATEWAY_WEBHOOK_SECRET};
use std::{sync::Arc, time::Duration};

pub const NAME: RailName = RailName::new("gateway");

pub static RAIL: RailDescription = RailDescription {
    name: NAME,
    in_words: "the gateway",
    in_a_book: "",
    in_rehearsals: InRehearsals::IfSetUp,
    terms: RailTerms {
        collects_from: CollectsFrom::Account,
        only_refunds: false,
        needs_advance_notice: false,
        resend_is_safe: true,
        can_be_asked: true,
        prepares: false,
        rejection_outranks_booking: false,
        business_days_normal: 0,
        pending_days_max: 3,
        look_up_minutes: 60,
        refund_wait_business_days: 0,
        return_window_days: 397,
        debit: None,
    },
    lead_days: |_| 0,
    // A hub may know the account by the policy, so it is for the hub to reject a payment without an IBAN.
    objection: |_, _, _| None,
    files: None,
    connect: |machine, settings| Ok(Gateway::configured(machine, settings)?.map(|rail| Arc::new(rail) as _)),
    settings: &[],
    needs: None,
    machine_settings: settings::ALL,
};

/// Calls that one connection makes for a batch. Two batches fit in a lease if a call takes under seven seconds.
const CALLS_PER_SLOT: usize = 8;
const FIRST_BATCH_MAX: usize = 16;

pub struct Gateway {
    client: Client,
    has_token: bool,
    signing_key: Option<SigningKey>,
    concurrency: usize,
    lanes: CallSlots,
}

impl Gateway {
    /// `None` if the machine names no gateway.
    pub fn configured(machine: &Machine, settings: &Settings) -> Result<Option<Self>> {
        let Some(address) = machine.text(&GATEWAY_URL) else { return Ok(None) };
        let address = Address::parse(&GATEWAY_URL, address)?;
        if settings.rehearsal && !address.is_loopback() {
            return Err(RailRefusal::LiveRailInRehearsal("OWED_GATEWAY_URL must be on this machine").into());
        }
        let token = machine.secret(&GATEWAY_TOKEN);
        let timeout = Duration::from_secs(machine.number(&GATEWAY_TIMEOUT).into());
        let concurrency = machine.number(&GATEWAY_CONCURRENCY) as usize;
        Ok(Some(Self {
            client: Client::new(address, bearer(&GATEWAY_TOKEN, token.as_ref())?, timeout)?,
            has_token: token.is_some(),
            signing_key: super::http::standard_webhooks::key(machine, &GATEWAY_WEBHOOK_SECRET)?,
            concurrency,
            lanes: CallSlots::new(concurrency),
        }))
    }

    async fn post(&self, order: &Order) -> Result<Report, Answer> {
        if !order.lease.holds() {
            return Err(not_tried("not_sent"));
        }
        let request = self
            .client
            .request(Method::POST, &[path(order.direction)])
            .header("Idempotency-Key", order.subject.id().into_bytes())
            .json(&wire::Request::from(order));
        let reply = call(request).await?;
        if reply.status == 404
            && self.has_token
            && self.status_for_a_wrong_token().await.is_ok_and(|it| it == 404)
        {
            return Err(not_tried("wrong_address"));
        }
        wire::read(&reply, order.attempt)?.ok_or(Answer::Unknown)
    }

    fn connection_check(&self) -> reqwest::RequestBuilder {
        self.client.request(Method::GET, &["charges", "connection-check"])
    }

    /// Any web server answers 404, so only the refusal of another token shows that the hub has seen ours.
    async fn status_for_a_wrong_token(&self) -> Result<u16, NoReply> {
        Ok(call(self.connection_check().bearer_auth("connection-check")).await?.status)
    }

    async fn get(&self, order: &Order) -> Result<Report, Answer> {
        let reply =
            call(self.client.request(Method::GET, &[path(order.direction), &order.subject.id()])).await?;
        if reply.status == 404 {
            return Err(Answer::NoTrace);
        }
        wire::read(&reply, order.attempt)?.ok_or(Answer::NoTrace)
    }
}

fn path(direction: Direction) -> &'static str {
    match direction {
        Direction::Collect => "charges",
        Direction::PayOut => "payouts",
    }
}

#[async_trait]
impl Rail for Gateway {
    fn name(&self) -> RailName {
        NAME
    }

    fn has_secrets(&self) -> bool {
        self.has_token
    }

    /// The second batch keeps the connections busy while the first one's answers are stored.
    fn pace(&self, _: &Settings) -> Pace {
        let batch = self.concurrency * CALLS_PER_SLOT;
        Pace { first_batch: batch.min(FIRST_BATCH_MAX), batch, batches_at_once: 2 }
    }

    async fn send(&self, orders: &[Order], _: &Moment) -> Vec<Answer> {
        answers(self.lanes.each(orders, |order| self.post(order)).await)
    }

    async fn look_up(&self, orders: &[Order], _: &Moment) -> Vec<Answer> {
        answers(self.lanes.each(orders, |order| self.get(order)).await)
    }

    async fn check(&self, _: &Moment) -> Result<()> {
        let cause = match call(self.connection_check()).await.map(|reply| reply.status) {
            Ok(404) if !self.has_token => return Ok(()),
            Ok(404) => match self.status_for_a_wrong_token().await {
                Ok(401 | 403) => return Ok(()),
                Ok(_) => {
                    "it does not refuse a wrong token, so this may not be its address (OWED_GATEWAY_URL)"
                        .into()
                }
                Err(fault) => fault.to_string(),
            },
            Ok(401 | 403) if self.has_token => "it refused the token (OWED_GATEWAY_TOKEN)".into(),
            Ok(401 | 403) => "it needs a token, and this machine has none (OWED_GATEWAY_TOKEN)".into(),
            Ok(status) => format!("it answered {status} for a key that it cannot know, where 404 is right"),
            Err(fault) => fault.to_string(),
        };
        Err(Error::unavailable("RailUnavailable", format!("the gateway cannot be used: {cause}")))
    }

    fn authenticate(
        &self,
        headers: &HeaderMap,
        body: &[u8],
        now: Instant,
    ) -> Result<Message, MessageRefusal> {
        let key = self.signing_key.as_ref().ok_or(MessageRefusal::BadSignature)?;
        webhook::authenticate(key, headers, body, now)
    }

    async fn translate(&self, body: &str, _: &Moment) -> Result<Vec<Translation>> {
        Ok(vec![webhook::translate(body)?])
    }
}
