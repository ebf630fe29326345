//! Nothing is sent to a payment method after a final answer about it, for any policy, until a person retries it.

use super::{Entry, Verdict, number, require, text};
use serde_json::Value;
use std::collections::BTreeMap;

const FINAL: [&str; 6] =
    ["account_closed", "invalid_iban", "no_mandate", "holder_deceased", "card_unusable", "debit_unusable"];

/// What a request would draw on: its account, and on SEPA also its mandate.
fn methods(rail: &str, person: &Value) -> Vec<String> {
    let iban = text(&person["iban"]);
    match rail {
        "stripe" => vec![text(&person["stripePaymentMethod"])],
        "sepa" => vec![iban.clone(), format!("{} on {iban}", text(&person["mandateId"]))],
        _ => vec![iban],
    }
}

#[derive(Default)]
pub struct Methods {
    /// Each person on record, under the position of their event.
    people: BTreeMap<i64, Value>,
    holders: BTreeMap<String, Value>,
    /// What each attempt of a premium drew on.
    attempts: BTreeMap<(String, i64), Vec<String>>,
    /// With the attempt that got the answer.
    stopped: BTreeMap<String, (String, i64)>,
}

impl Methods {
    pub fn read(&mut self, entry: &Entry) -> Verdict {
        let Entry { id, name, data, person, .. } = entry;
        if !person.is_null() {
            self.people.insert(entry.position, person.clone());
            self.holders.extend(name.starts_with("Policy").then(|| (id.clone(), person.clone())));
        }
        let attempt = (id.clone(), number(&data["attempt"]));
        match name.as_str() {
            "PremiumCollectionRequested" | "PremiumCollectionRecovered" => {
                let drawn_on = methods(&text(&data["rail"]), &self.people[&number(&data["account"])]);
                let stopped = drawn_on.iter().any(|method| self.stopped.contains_key(method));
                require(!stopped || name.ends_with("Recovered"), id, "was sent to a stopped payment method")?;
                self.attempts.insert(attempt, drawn_on);
            }
            "PremiumCollectionAttemptFailed" | "PremiumReturned" => {
                let (code, drawn_on) = (text(&data["reason"]["code"]), &self.attempts[&attempt]);
                let method = drawn_on.last().filter(|_| FINAL.contains(&&*code));
                self.stopped.extend(method.map(|method| (method.clone(), attempt)));
            }
            // The payment stands after all.
            "PremiumCollected" => self.stopped.retain(|_, answered| *answered != attempt),
            // A correction comes first, so a retry with one frees nothing but the new method.
            "PremiumCollectionRetried" if entry.by.is_some() && entry.has_note => {
                for method in self.of(&id["collection-".len()..id.len() - 8]) {
                    self.stopped.remove(&method);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn of(&self, policy: &str) -> Vec<String> {
        ["sepa", "stripe"].iter().flat_map(|rail| methods(rail, &self.holders[policy])).collect()
    }

    /// Whether two policies have an account, a mandate or a card in common.
    pub fn are_shared(&self, policy: &str, other: &str) -> bool {
        let (one, other) = (&self.holders[policy], &self.holders[other]);
        ["iban", "mandateId", "stripePaymentMethod"].iter().any(|field| one[field] == other[field])
    }
}
