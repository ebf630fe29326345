//! A Stripe account with declines, slow debits, disputes and failed refunds. Owed hears of them by polling.

use super::{DAY, Fate, Happening, Outside, Payment};
use crate::{
    domain::SubjectIds,
    payments::{Direction, Order},
};
use owed_testkit::stripe::{Endpoint, FakeStripe, Fault, Outcome};
use serde_json::Value;
use std::collections::BTreeMap;

pub struct Account {
    pub fake: FakeStripe,
    /// For each intent or refund that is being followed, where its money stands if it is disputed.
    followed: BTreeMap<String, Option<Fate>>,
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

impl Account {
    pub fn new() -> Self {
        Self { fake: FakeStripe::start(), followed: BTreeMap::new() }
    }

    pub fn payments(&self) -> impl Iterator<Item = Payment> {
        self.fake.intents().into_iter().chain(self.fake.refunds()).map(|object| Payment {
            key: text(&object["metadata"]["owed_id"]),
            cents: object["amount"].as_i64().unwrap(),
            iban: None,
            standing: match &*text(&object["status"]) {
                "succeeded" => {
                    self.followed.get(&text(&object["id"])).copied().flatten().unwrap_or(Fate::Moved)
                }
                "processing" | "pending" => Fate::Undecided,
                _ => Fate::Gone,
            },
        })
    }
}

impl Outside {
    fn account(&mut self) -> &mut Account {
        self.stripe.as_mut().expect("this year has Stripe")
    }

    fn stripe_has_news(&mut self) {
        self.plan(6, Happening::News("inbox/stripe".into()));
    }

    fn end_at_stripe(&mut self, codes: &[&'static str]) -> Outcome {
        if self.goes_wrong() {
            Outcome::Declines(self.one_of(codes.iter().copied()), None)
        } else {
            Outcome::Pays
        }
    }

    pub(super) fn choose_stripe_reply(&mut self, order: &Order) {
        let outcome =
            self.end_at_stripe(&["insufficient_funds", "processing_error", "expired_card", "stolen_card"]);
        if order.direction == Direction::Collect && outcome != Outcome::Pays {
            self.account().fake.script(order.person.stripe_payment_method.as_deref().unwrap(), [outcome]);
        }
        if self.goes_wrong() {
            let endpoint =
                self.one_of([Endpoint::Create, Endpoint::Confirm, Endpoint::Refund, Endpoint::ReadIntent]);
            let took_effect = self.chance(50);
            let fault =
                self.one_of([Fault::LostReply, Fault::NeverArrives, Fault::ServerError { took_effect }]);
            self.account().fake.fault(endpoint, [fault]);
        }
    }

    pub(super) fn follow_up_at_stripe(&mut self, order: &Order) {
        self.stripe_has_news();
        let key = order.subject.id();
        let objects = match order.direction {
            Direction::Collect => self.account().fake.intents(),
            Direction::PayOut => self.account().fake.refunds(),
        };
        let Some(object) = objects.into_iter().rfind(|object| object["metadata"]["owed_id"] == key) else {
            return;
        };
        let (id, status) = (text(&object["id"]), text(&object["status"]));
        let one_try = format!("{id} {}", object["latest_charge"]);
        if self.account().followed.insert(one_try, None).is_some() {
            return;
        }
        match (order.direction, &*status) {
            (Direction::PayOut, _) => {
                let end = if self.goes_wrong() { "failed" } else { "succeeded" };
                self.account().fake.settle_refund(end);
            }
            (_, "processing") => self.within(25 * DAY, move |outside| {
                let outcome = outside.end_at_stripe(&[
                    "insufficient_funds",
                    "account_closed",
                    "generic_could_not_process",
                ]);
                outside.account().fake.settle(&key, outcome);
                outside.stripe_has_news();
                if outcome == Outcome::Pays {
                    outside.perhaps_dispute(key, id, false);
                }
            }),
            (_, "succeeded") => self.perhaps_dispute(key, id, true),
            _ => {}
        }
    }

    /// A card's dispute can be won. A debit's is lost from the start.
    fn perhaps_dispute(&mut self, key: String, intent: String, card: bool) {
        if !(self.goes_wrong() && self.chance(50)) {
            return;
        }
        self.within(40 * DAY, move |outside| {
            if !card {
                return outside.dispute(&key, &intent, "lost", "insufficient_funds", Fate::Gone);
            }
            outside.dispute(&key, &intent, "needs_response", "fraudulent", Fate::Undecided);
            outside.within(30 * DAY, move |outside| {
                let (status, standing) = outside.one_of([("won", Fate::Moved), ("lost", Fate::Gone)]);
                outside.dispute(&key, &intent, status, "fraudulent", standing);
            });
        });
    }

    fn dispute(&mut self, key: &str, intent: &str, status: &str, reason: &str, standing: Fate) {
        self.account().fake.dispute(key, status, reason);
        self.account().followed.insert(intent.into(), Some(standing));
        self.stripe_has_news();
    }
}
