//! The providers and the bank, their plans for the future, and the truth about what money has moved.

mod bank;
mod gateway;
mod stripe;

use super::{Flaw, restore::Step};
use crate::{
    payments::{Message, Order},
    rails,
};
use chrono::TimeDelta;
use engine::{Instant, RailName};
use fastrand::Rng;
use std::{collections::BTreeMap, path::Path};

pub const HOUR: i64 = 60;
pub const DAY: i64 = 24 * HOUR;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// It may yet move, or has moved and is being disputed.
    Undecided,
    Moved,
    /// It failed, or came back.
    Gone,
}

#[derive(Clone, Debug)]
pub struct Payment {
    /// The id of the collection or payout.
    pub key: String,
    pub cents: i64,
    pub iban: Option<String>,
    pub standing: Fate,
}

pub enum Happening {
    AtTheProvider(Box<dyn FnOnce(&mut Outside) + Send>),
    Webhook(RailName, Message),
    /// Something lies ready that the processor of this queue has to fetch.
    News(String),
    Errand,
    /// Somebody comes back to the desk to finish what they began.
    FollowUp,
    Recovery(Step),
}

pub enum Mishap {
    Down,
    CallLost,
    ReplyLost,
    CallDoubled,
}

pub struct Outside {
    pub dice: Rng,
    pub now: Instant,
    pub flaw: Option<Flaw>,
    /// How often things go wrong. Zero once the faults have stopped.
    pub trouble_percent: u32,
    pub bank: bank::Bank,
    /// Their ids, each as often as it was taken.
    pub mails_taken: Vec<String>,
    /// The ids of mails that were taken and have come back since.
    pub bounces: Vec<String>,
    gateway: Option<gateway::Hub>,
    stripe: Option<stripe::Account>,
    down_until: BTreeMap<RailName, Instant>,
    agenda: BTreeMap<(Instant, u64), Happening>,
    planned: u64,
}

impl Outside {
    pub fn new(mut dice: Rng, now: Instant, rails: &[RailName], data_dir: &Path, flaw: Option<Flaw>) -> Self {
        Self {
            now,
            flaw,
            trouble_percent: dice.choice([10, 25, 40]).unwrap(),
            bank: bank::Bank::new(data_dir),
            mails_taken: Vec::new(),
            bounces: Vec::new(),
            gateway: rails.contains(&rails::gateway::NAME).then(|| {
                gateway::Hub::new(
                    dice.u32(..4) > 0,
                    dice.u32(..4) == 0 || flaw == Some(Flaw::NoRefundCeiling),
                )
            }),
            stripe: rails.contains(&rails::stripe::NAME).then(stripe::Account::new),
            down_until: BTreeMap::new(),
            agenda: BTreeMap::new(),
            planned: 0,
            dice,
        }
    }

    pub fn environment(&self) -> Vec<(&'static str, String)> {
        let gateway = self.gateway.iter().flat_map(|hub| hub.fake.environment());
        gateway.chain(self.stripe.iter().flat_map(|account| account.fake.environment())).collect()
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.dice.u32(..100) < percent
    }

    pub fn goes_wrong(&mut self) -> bool {
        self.chance(self.trouble_percent)
    }

    pub fn one_of<T>(&mut self, choices: impl IntoIterator<Item = T, IntoIter: ExactSizeIterator>) -> T {
        self.dice.choice(choices).expect("there is a choice")
    }

    pub fn plan(&mut self, in_minutes: i64, happening: Happening) {
        self.planned += 1;
        self.agenda.insert((self.now + TimeDelta::minutes(in_minutes), self.planned), happening);
    }

    fn within(&mut self, minutes: i64, deed: impl FnOnce(&mut Self) + Send + 'static) {
        let delay = self.dice.i64(0..=minutes);
        self.plan(delay, Happening::AtTheProvider(Box::new(deed)));
    }

    /// When the copies of one message arrive: mostly one and soon, else several or days late, and so out of order.
    fn delays(&mut self) -> Vec<i64> {
        let copies = if self.goes_wrong() { self.dice.usize(2..=3) } else { 1 };
        let mut delay = |_| {
            let most = if self.goes_wrong() { self.one_of([3 * HOUR, 2 * DAY, 12 * DAY]) } else { 0 };
            self.dice.i64(0..=most)
        };
        (0..copies).map(&mut delay).collect()
    }

    fn post(&mut self, rail: RailName, message: Message) {
        for (copy, delay) in self.delays().into_iter().enumerate() {
            let suffix = if self.flaw == Some(Flaw::NoMessageId) { copy.to_string() } else { String::new() };
            self.plan(
                delay,
                Happening::Webhook(rail, Message { id: message.id.clone() + &suffix, ..message.clone() }),
            );
        }
    }

    pub fn next_planned(&self) -> Option<Instant> {
        self.agenda.first_key_value().map(|((at, _), _)| *at)
    }

    pub fn take_due(&mut self) -> Option<Happening> {
        self.agenda.first_entry().filter(|first| first.key().0 <= self.now).map(|first| first.remove())
    }

    pub fn move_clock(&mut self, to: Instant) {
        self.stripe.iter().for_each(|account| account.fake.advance(to - self.now));
        self.now = to;
    }

    pub fn is_down(&self, rail: RailName) -> bool {
        self.trouble_percent > 0 && self.down_until.get(&rail).is_some_and(|until| *until > self.now)
    }

    /// What happens to a call on its way. SEPA has no calls: its files are what goes astray.
    pub fn mishap(&mut self, rail: RailName) -> Option<Mishap> {
        if rail == rails::sepa::NAME || !(self.is_down(rail) || self.goes_wrong()) {
            return None;
        }
        if !self.is_down(rail) && self.chance(10) {
            let minutes = self.one_of([HOUR, DAY, 5 * DAY]);
            self.down_until.insert(rail, self.now + TimeDelta::minutes(minutes));
            self.plan(minutes, Happening::AtTheProvider(Box::new(|_| ())));
        }
        Some(match self.is_down(rail) {
            true => Mishap::Down,
            false => {
                self.one_of([Mishap::CallLost, Mishap::ReplyLost, Mishap::ReplyLost, Mishap::CallDoubled])
            }
        })
    }

    pub fn before_send(&mut self, rail: RailName, order: &Order) {
        match rail {
            rails::gateway::NAME => self.choose_gateway_reply(),
            rails::stripe::NAME => self.choose_stripe_reply(order),
            _ => {}
        }
    }

    pub fn after_send(&mut self, rail: RailName, order: &Order) {
        match rail {
            rails::gateway::NAME => self.follow_up_at_gateway(),
            rails::stripe::NAME => self.follow_up_at_stripe(order),
            _ => {}
        }
    }

    /// Every payment that any provider or the bank has ever tried.
    pub fn payments(&self) -> Vec<Payment> {
        let mut payments = self.bank.payments.clone();
        payments.extend(self.gateway.iter().flat_map(gateway::Hub::payments));
        payments.extend(self.stripe.iter().flat_map(stripe::Account::payments));
        payments
    }
}
