//! Saved cards and SEPA debits through Stripe. docs/stripe.md says how each case is handled.

mod account;
mod api;
mod codes;
mod collect;
mod events;
mod marks;
mod objects;
mod pacer;
mod poll;
mod refund;
mod review;
pub mod settings;

use super::http::{
    address::{Address, RailRefusal},
    batch::{CallSlots, answers},
    client::{Client, bearer},
    signature::SigningKey,
};
use crate::{
    domain::{CollectsFrom, DebitTerms, InRehearsals, Person, RailTerms, Report, Verdict},
    machine::{Machine, Source},
    payments::{
        Answer, Direction, Fetched, Message, MessageRefusal, Moment, Order, Pace, Preparation, Rail,
        RailDescription, Trace, Translation,
    },
};
use account::{Account, MISSING, UNKNOWN_TO_PROVIDER, wrong_account};
use api::{Api, Fault};
use async_trait::async_trait;
use collect::Collecting;
use engine::{Error, Instant, Money, RailName, Reason, Result, Settings};
use pacer::Pacer;
use poll::Poller;
use refund::Refunding;
use reqwest::header::{HeaderMap, HeaderValue};
use secrecy::ExposeSecret;
use settings::{STRIPE_KEY, STRIPE_RATE, STRIPE_URL, STRIPE_WEBHOOK_SECRET};
use std::{sync::Arc, time::Duration};

pub const NAME: RailName = RailName::new("stripe");

pub static RAIL: RailDescription = RailDescription {
    name: NAME,
    in_words: "Stripe",
    in_a_book: "",
    in_rehearsals: InRehearsals::IfSetUp,
    terms: RailTerms {
        collects_from: CollectsFrom::SavedMethod,
        only_refunds: true,
        needs_advance_notice: false,
        resend_is_safe: true,
        can_be_asked: true,
        prepares: true,
        rejection_outranks_booking: false,
        business_days_normal: 0,
        pending_days_max: 21,
        look_up_minutes: 12 * 60,
        refund_wait_business_days: 0,
        return_window_days: 397,
        debit: Some(DebitTerms { business_days_normal: 6, refund_wait_business_days: 7 }),
    },
    lead_days: |_| 0,
    objection,
    files: None,
    connect: |machine, settings| Ok(Stripe::configured(machine, settings)?.map(|rail| Arc::new(rail) as _)),
    settings: &[],
    needs: None,
    machine_settings: settings::ALL,
};

const OWN_ADDRESS: &str = "https://api.stripe.com";
const API_VERSION: &str = "2026-12-16.endive";
const TIMEOUT: Duration = Duration::from_secs(40);
const CENTS_MAX: i64 = 99_999_999;
/// Stripe's amounts in these do not count in the minor unit of ISO 4217, or are not known to.
const CURRENCIES_REFUSED: [&str; 5] = ["ISK", "UGX", "MGA", "IQD", "LYD"];

pub struct Stripe {
    api: Api,
    account: Account,
    store_id: String,
    live: bool,
    signing_key: Option<SigningKey>,
    poller: Poller,
    requests_per_second: usize,
    /// Apart, so that one batch's confirmations never queue behind another's preparations.
    preparing: CallSlots,
    sending: CallSlots,
    looking_up: CallSlots,
}

impl Stripe {
    /// `None` if the machine has no key.
    pub fn configured(machine: &Machine, settings: &Settings) -> Result<Option<Self>> {
        if machine.source(&STRIPE_KEY) == Source::Unset {
            return Ok(None);
        }
        let key = machine.secret(&STRIPE_KEY);
        key.iter().try_for_each(|key| check_mode(key.expose_secret(), settings.rehearsal))?;
        let address = Address::parse(&STRIPE_URL, machine.text(&STRIPE_URL).unwrap_or(OWN_ADDRESS))?;
        let mut headers = bearer(&STRIPE_KEY, key.as_ref())?;
        headers.insert("stripe-version", HeaderValue::from_static(API_VERSION));
        let rate = machine.number(&STRIPE_RATE);
        // Enough to keep up the pace while a call takes two seconds.
        let lanes = || CallSlots::new((2 * rate as usize).min(128));
        Ok(Some(Self {
            api: Api {
                client: Client::new(address, headers, TIMEOUT)?,
                pacer: Pacer::new(rate, !settings.rehearsal),
                has_key: key.is_some(),
            },
            account: Account::default(),
            store_id: settings.store_id.clone(),
            live: !settings.rehearsal,
            signing_key: machine
                .secret(&STRIPE_WEBHOOK_SECRET)
                .and_then(|secret| SigningKey::new(secret.expose_secret().as_bytes())),
            poller: Poller::default(),
            requests_per_second: rate as usize,
            preparing: lanes(),
            sending: lanes(),
            looking_up: lanes(),
        }))
    }

    fn collecting<'a>(&'a self, order: &'a Order) -> Collecting<'a> {
        Collecting { api: &self.api, store_id: &self.store_id, order }
    }

    fn refunding<'a>(&'a self, order: &'a Order) -> Refunding<'a> {
        Refunding { api: &self.api, store_id: &self.store_id, order }
    }
}

fn check_mode(key: &str, rehearsal: bool) -> Result<()> {
    match (key.get(..8), rehearsal) {
        (Some("sk_test_" | "rk_test_"), true) | (Some("sk_live_" | "rk_live_"), false) => Ok(()),
        (Some("sk_test_" | "rk_test_"), false) => Err(RailRefusal::TestKeyInLiveStore.into()),
        (Some("sk_live_" | "rk_live_"), true) => {
            Err(RailRefusal::LiveRailInRehearsal("OWED_STRIPE_KEY is a live key, and must be a test key")
                .into())
        }
        _ => Err(STRIPE_KEY.refuse("must be a secret or restricted key, such as sk_live_… or rk_test_…")),
    }
}

fn objection(direction: Direction, person: &Person, amount: Money) -> Option<Reason> {
    let saved = person.stripe_customer.is_some() && person.stripe_payment_method.is_some();
    if direction == Direction::Collect && !saved {
        return Some(Reason::new("no_payment_method"));
    }
    let refused = amount.cents > CENTS_MAX || CURRENCIES_REFUSED.contains(&amount.currency.code());
    refused.then(|| Reason::new("amount_not_supported"))
}

fn report(order: &Order, verdict: Verdict, amount_cents: Option<i64>) -> Report {
    Report { attempt: Some(order.attempt), verdict, amount_cents }
}

/// For a failed read of an intent that we made. If Stripe denies having it, the key now belongs to another account,
/// and what became of the payment cannot be known from here.
fn unanswered(order: &Order, fault: Fault) -> Answer {
    match fault {
        Fault::NotTried(reason) => Answer::NotTried(reason),
        fault if fault.has_code(MISSING) => {
            Answer::Reported(report(order, Verdict::Doubtful(Reason::new(UNKNOWN_TO_PROVIDER)), None))
        }
        Fault::Refused(_) | Fault::Unknown => Answer::Unknown,
    }
}

#[async_trait]
impl Rail for Stripe {
    fn name(&self) -> RailName {
        NAME
    }

    fn has_secrets(&self) -> bool {
        self.api.has_key
    }

    /// Two seconds of one endpoint a batch. With four under way, one is always preparing and one confirming, and
    /// even a sandbox gets through all four in under 30 seconds.
    fn pace(&self, _: &Settings) -> Pace {
        let batch = (2 * self.requests_per_second).min(500);
        Pace { first_batch: batch.div_ceil(4).min(25), batch, batches_at_once: 4 }
    }

    async fn prepare(&self, orders: &[Order], _: &Moment) -> Preparation {
        let references = self.preparing.each(orders, |order| async move {
            match order.direction {
                Direction::Collect => {
                    self.collecting(order).prepare().await.inspect(|_| self.account.has_something_of_ours())
                }
                Direction::PayOut => self.refunding(order).prepare(),
            }
        });
        Preparation { references: self.account.sift(orders, references.await), container: Vec::new() }
    }

    async fn send(&self, orders: &[Order], _: &Moment) -> Vec<Answer> {
        let outcomes = self.sending.each(orders, |order| async move {
            match order.direction {
                Direction::Collect => self.collecting(order).send().await,
                Direction::PayOut => self.refunding(order).send().await,
            }
        });
        answers(self.account.sift(orders, outcomes.await))
    }

    async fn look_up(&self, orders: &[Order], _: &Moment) -> Vec<Answer> {
        let outcomes = self.looking_up.each(orders, |order| async move {
            match order.direction {
                Direction::Collect => self.collecting(order).look_up().await,
                Direction::PayOut => self.refunding(order).look_up().await,
            }
        });
        answers(self.account.sift(orders, outcomes.await))
    }

    async fn trace(&self, orders: &[Order], _: &Moment) -> Vec<Trace> {
        let outcomes = self.looking_up.each(orders, |order| async move {
            let traced = match order.direction {
                Direction::Collect => self.collecting(order).trace().await,
                Direction::PayOut => self.refunding(order).trace().await,
            };
            traced.map_err(|fault| unanswered(order, fault))
        });
        let outcomes = self.account.sift(orders, outcomes.await);
        outcomes.into_iter().map(|traced| traced.unwrap_or_else(Trace::from)).collect()
    }

    fn authenticate(
        &self,
        headers: &HeaderMap,
        body: &[u8],
        now: Instant,
    ) -> Result<Message, MessageRefusal> {
        events::verify(self.signing_key.as_ref().ok_or(MessageRefusal::BadSignature)?, headers, body, now)?;
        Ok(self.delivered(body))
    }

    fn repeats_refused_webhooks(&self) -> bool {
        true
    }

    async fn fetch(&self, cursor: Option<&str>, moment: &Moment) -> Result<Option<Fetched>> {
        Ok(self.poll(cursor, moment.now).await)
    }

    async fn translate(&self, body: &str, _: &Moment) -> Result<Vec<Translation>> {
        self.meaning(body).await
    }

    /// A restricted key can lack any one of these.
    async fn check(&self, _: &Moment) -> Result<()> {
        for list in ["payment_intents", "refunds", "disputes", "events"] {
            self.api.page(list, &[], None).await.map_err(Error::from)?;
        }
        Ok(())
    }

    /// Asks for their payments, which needs no right to read customers.
    async fn check_payers(&self, payers: &[Arc<Person>]) -> Result<()> {
        let customers = Vec::from_iter(payers.iter().filter_map(|payer| payer.stripe_customer.as_deref()));
        for &customer in &customers {
            match self.api.page("payment_intents", &[("customer", customer)], None).await {
                Err(fault) if fault.has_code(MISSING) => {}
                answered => return answered.map(drop).map_err(Error::from),
            }
        }
        if customers.is_empty() { Ok(()) } else { Err(Fault::NotTried(wrong_account()).into()) }
    }
}
