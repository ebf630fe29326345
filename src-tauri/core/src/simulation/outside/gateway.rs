//! A payment hub whose payments fail, hang and come back, and whose webhooks are late, doubled or lost.

use super::{DAY, Fate, HOUR, Outside, Payment};
use crate::{payments::Message, rails};
use owed_testkit::gateway::{FakeGateway, Reply, Status};
use serde_json::Value;
use std::collections::BTreeSet;

const FAILURES: [Status; 4] = [
    Status::Failed("technical_error"),
    Status::Failed("technical_error"),
    Status::Failed("insufficient_funds"),
    Status::Rejected("account_closed"),
];

pub struct Hub {
    pub fake: FakeGateway,
    /// The contract lets a hub leave the attempt out of its webhooks.
    names_attempts: bool,
    /// Many of its payments stay pending until a person has them.
    slow: bool,
    followed: BTreeSet<(String, u32)>,
}

impl Hub {
    pub fn new(names_attempts: bool, slow: bool) -> Self {
        Self { fake: FakeGateway::start(), names_attempts, slow, followed: BTreeSet::new() }
    }

    pub fn payments(&self) -> impl Iterator<Item = Payment> {
        self.fake.attempts().into_iter().map(|payment| Payment {
            // Without what a rail that has lost its idempotency key puts between two tildes.
            key: payment.key.split('~').step_by(2).collect(),
            cents: payment.amount_cents,
            iban: payment.iban,
            standing: match payment.status {
                Status::Succeeded => Fate::Moved,
                Status::Pending => Fate::Undecided,
                _ => Fate::Gone,
            },
        })
    }
}

impl Outside {
    fn hub(&mut self) -> &mut Hub {
        self.gateway.as_mut().expect("this year has a gateway")
    }

    fn end_at_gateway(&mut self) -> Status {
        if self.goes_wrong() { self.one_of(FAILURES) } else { Status::Succeeded }
    }

    pub(super) fn choose_gateway_reply(&mut self) {
        let pending_percent = if self.hub().slow { 50 } else { 20 };
        let status = if self.chance(pending_percent) { Status::Pending } else { self.end_at_gateway() };
        let reply = match self.goes_wrong() && self.chance(30) {
            true => {
                self.one_of([Reply::Lost(status), Reply::Garbled(status), Reply::Http(500), Reply::Http(503)])
            }
            false => Reply::Is(status),
        };
        self.hub().fake.reply_to_all(reply);
    }

    pub(super) fn follow_up_at_gateway(&mut self) {
        for payment in self.hub().fake.attempts() {
            if !self.hub().followed.insert((payment.key.clone(), payment.attempt)) {
                continue;
            } else if payment.status == Status::Pending {
                let most =
                    if self.hub().slow { 30 * DAY } else { self.one_of([0, 2 * HOUR, 2 * DAY, 12 * DAY]) };
                self.within(most, move |outside| {
                    let status = outside.end_at_gateway();
                    outside.settle_at_gateway(payment.key, status, 80);
                });
            } else {
                self.settle_at_gateway(payment.key, payment.status, 25);
            }
        }
    }

    fn settle_at_gateway(&mut self, key: String, status: Status, told_percent: u32) {
        let mut body: Value = serde_json::from_str(&self.hub().fake.settle(&key, status).body).unwrap();
        let names_attempts = self.hub().names_attempts;
        if !names_attempts {
            body["attempt"] = Value::Null;
        }
        if self.chance(told_percent) || !names_attempts {
            self.post(
                rails::gateway::NAME,
                Message { id: body["id"].as_str().unwrap().into(), body: body.to_string() },
            );
        }
        if status == Status::Succeeded && self.goes_wrong() && self.chance(50) {
            let (most, code) =
                (self.one_of([HOUR, 3 * DAY, 50 * DAY]), self.one_of(["insufficient_funds", "disputed"]));
            // Only its webhook can tell of a return, so the hub repeats that until it is taken.
            self.within(most, move |outside| outside.settle_at_gateway(key, Status::Returned(code), 100));
        }
    }
}
