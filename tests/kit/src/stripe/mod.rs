//! A strict stand-in for the part of Stripe's API that Owed uses, with a clock and fault switches.
//!
//! Any payment method named `pm_card…` is a card that pays, and any named `pm_debit…` a SEPA debit that stays
//! `processing` until a test settles it. Payments are found by the id that Owed gave them.

mod account;
mod endpoints;
mod front;

use crate::{
    server::Server,
    webhook::{Webhook, hmac_sha256},
};
use account::Account;
use front::Front;
use reqwest::header::HeaderMap;
use serde_json::{Value, json};
use std::{
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

pub const TEST_KEY: &str = "sk_test_example";
pub const LIVE_KEY: &str = "sk_live_example";
pub const WEBHOOK_SECRET: &str = "whsec_example";
pub const API_VERSION: &str = "2026-12-16.endive";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Endpoint {
    Create,
    Confirm,
    Cancel,
    Refund,
    ReadIntent,
    ReadCharge,
    ListIntents,
    ListRefunds,
    ListDisputes,
    ListEvents,
}

/// What a payment method does when it is next charged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Pays,
    /// A card's decline code or a debit's failure code, and an advice code.
    Declines(&'static str, Option<&'static str>),
}

/// What goes wrong with one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The request runs, and the connection is cut before the reply.
    LostReply,
    /// The request runs, and its reply waits for [`FakeStripe::release`]. Meanwhile its key is in use.
    HeldReply,
    NeverArrives,
    /// A 500 that is stored under the key, whether or not the request took effect.
    ServerError {
        took_effect: bool,
    },
    /// This status, with nothing run and nothing stored.
    Http(u16),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub endpoint: Endpoint,
    pub key: Option<String>,
    /// 0 for a call that never arrived.
    pub status: u16,
    pub replayed: bool,
}

#[derive(Default)]
struct State {
    front: Front,
    account: Account,
}

pub struct FakeStripe {
    state: Arc<Mutex<State>>,
    server: Server,
}

impl FakeStripe {
    /// A sandbox without a rate limit. Needs no runtime, and serves until it is dropped.
    pub fn start() -> Self {
        let state = Arc::default();
        Self { server: Server::start(front::router(Arc::clone(&state))), state }
    }

    pub fn live(self) -> Self {
        self.state().account.live = true;
        self
    }

    /// Somebody else's account: it takes the key, and has none of our customers.
    pub fn of_a_stranger(self) -> Self {
        self.state().account.has_no_customers = true;
        self
    }

    /// Stripe's own limits: 25 requests a second to an endpoint, and in all 25 in a sandbox or 100 live.
    pub fn rate_limited(self) -> Self {
        self.state().front.rate_limited = true;
        self
    }

    /// The variables that point Owed at this account.
    pub fn environment(&self) -> Vec<(&'static str, String)> {
        let state = self.state();
        vec![
            ("OWED_STRIPE_URL", self.server.url()),
            ("OWED_STRIPE_KEY", state.account.key().into()),
            ("OWED_STRIPE_WEBHOOK_SECRET", WEBHOOK_SECRET.into()),
            ("OWED_STRIPE_REQUESTS_PER_SECOND", if state.front.rate_limited { "" } else { "1000" }.into()),
        ]
    }

    /// Moves the clock by which keys expire and events age.
    pub fn advance(&self, time: chrono::TimeDelta) {
        self.state().account.clock_offset_seconds += time.num_seconds();
    }

    pub fn script(&self, method: &str, outcomes: impl IntoIterator<Item = Outcome>) {
        self.state().account.scripts.entry(method.into()).or_default().extend(outcomes);
    }

    /// Queues faults for the next calls to an endpoint.
    pub fn fault(&self, endpoint: Endpoint, faults: impl IntoIterator<Item = Fault>) {
        self.state().front.faults.entry(endpoint).or_default().extend(faults);
    }

    pub fn release(&self) {
        self.state().front.held.clear();
    }

    pub fn set_latency(&self, latency: Duration) {
        self.state().front.latency = latency;
    }

    pub fn set_reachable(&self, reachable: bool) {
        self.server.set_reachable(reachable);
    }

    /// Lists give at most this many a page, whatever was asked for.
    pub fn set_page_size(&self, size: usize) {
        self.state().account.page_size = Some(size);
    }

    /// From now on each fact is told by two events with different ids.
    pub fn double_events(&self) {
        self.state().account.doubles_events = true;
    }

    /// Ends a debit that is `processing`.
    pub fn settle(&self, owed_id: &str, outcome: Outcome) {
        self.with_intent(owed_id, |account, intent| account.conclude(intent, outcome));
    }

    /// Opens the payment's dispute, or moves it on.
    pub fn dispute(&self, owed_id: &str, status: &str, reason: &str) {
        let case_type = if status.starts_with("warning_") { "inquiry" } else { "chargeback" };
        self.with_intent(owed_id, |account, intent| account.dispute(intent, status, case_type, reason));
    }

    /// `case_type` is `block` or `resolution`.
    pub fn prevent_dispute(&self, owed_id: &str, case_type: &str) {
        self.with_intent(owed_id, |account, intent| {
            account.dispute(intent, "prevented", case_type, "general")
        });
    }

    pub fn delete_customer(&self, id: &str) {
        self.state().account.deleted_customers.push(id.into());
    }

    pub fn cancel_in_dashboard(&self, owed_id: &str) {
        self.with_intent(owed_id, |account, intent| account.cancel(intent).unwrap());
    }

    pub fn refund_in_dashboard(&self, owed_id: &str, amount: Option<i64>) {
        self.with_intent(owed_id, |account, intent| account.refund(intent, amount, json!({})).unwrap());
    }

    /// Gives the latest refund another status.
    pub fn settle_refund(&self, status: &str) {
        self.state().account.settle_refund(status);
    }

    /// A payment that other software on the account collected.
    pub fn pay_other_software(&self) {
        let account = &mut self.state().account;
        let intent =
            account.create(1000, "eur", "cus_other", json!({"owed_id": "other"}), vec!["card".into()]);
        account.confirm(intent, "pm_card_other").unwrap();
    }

    pub fn intents(&self) -> Vec<Value> {
        self.state().account.intents.clone()
    }

    /// Charges that took money, including any that were later disputed or refunded.
    pub fn charged(&self) -> Vec<Value> {
        self.state()
            .account
            .charges
            .iter()
            .filter(|charge| charge["status"] == "succeeded")
            .cloned()
            .collect()
    }

    pub fn refunds(&self) -> Vec<Value> {
        self.state().account.refunds.clone()
    }

    pub fn calls(&self, endpoint: Endpoint) -> Vec<Call> {
        self.state().front.calls.iter().filter(|call| call.endpoint == endpoint).cloned().collect()
    }

    /// Every event so far, oldest first and signed now, for the test to deliver, repeat, reorder or lose.
    pub fn webhooks(&self) -> Vec<Webhook> {
        let now = chrono::Utc::now().timestamp();
        self.state()
            .account
            .events
            .iter()
            .map(|event| sign(WEBHOOK_SECRET, now, &event.to_string()))
            .collect()
    }

    fn with_intent<T>(&self, owed_id: &str, change: impl FnOnce(&mut Account, usize) -> T) {
        let account = &mut self.state().account;
        let intent = account.intents.iter().rposition(|intent| intent["metadata"]["owed_id"] == owed_id);
        account.request_key = None;
        change(account, intent.unwrap_or_else(|| panic!("Stripe has no intent for {owed_id}")));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap()
    }
}

/// A request that Stripe would not understand fails the test, whatever the test itself looks at.
impl Drop for FakeStripe {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.state().front.breaches, [""; 0], "requests broke Stripe's rules");
        }
    }
}

pub fn sign(secret: &str, unix_seconds: i64, body: &str) -> Webhook {
    let signature = hex::encode(hmac_sha256(secret.as_bytes(), &format!("{unix_seconds}.{body}")));
    let mut headers = HeaderMap::new();
    headers.insert("stripe-signature", format!("t={unix_seconds},v1={signature}").parse().unwrap());
    Webhook { path: "/webhooks/stripe", headers, body: body.into() }
}
