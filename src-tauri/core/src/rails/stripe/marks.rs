//! How an attempt is named at Stripe, and Stripe's objects in our store.

use super::objects::Intent;
use crate::{domain::SubjectIds, payments::Order};
use engine::Tag;
use sha2::{Digest, Sha256};

/// The idempotency keys and metadata of one attempt. Both name the store, so that two stores can share an account.
pub struct Marks<'a> {
    store_id: &'a str,
    id: String,
    attempt: String,
    stem: String,
}

impl<'a> Marks<'a> {
    pub fn new(store_id: &'a str, order: &Order) -> Self {
        let stem = format!("{}{}", key_prefix(store_id, &order.subject), order.attempt);
        Self { store_id, id: order.subject.id(), attempt: order.attempt.to_string(), stem }
    }

    pub fn key(&self, step: &str) -> String {
        format!("{}-{step}", self.stem)
    }

    /// On an intent, the attempt is the one that created it.
    pub fn metadata(&self) -> [(&str, &str); 3] {
        [
            ("metadata[owed_store]", self.store_id),
            ("metadata[owed_id]", &self.id),
            ("metadata[owed_attempt]", &self.attempt),
        ]
    }
}

/// A digest stands for the id, which may be too long for a key or hold any character.
fn key_prefix(store_id: &str, subject: &Tag) -> String {
    format!("owed-{store_id}-{}-", hex::encode(&Sha256::digest(subject.id())[..16]))
}

/// The attempt whose confirmation went out under a key that an event echoes.
pub fn attempt_confirmed(store_id: &str, subject: &Tag, key: &str) -> Option<u32> {
    key.strip_prefix(&key_prefix(store_id, subject))?.strip_suffix("-confirm")?.parse().ok()
}

/// What is stored before an attempt is sent: `pi_1`, or `pi_1 after ch_2` for an intent that has been tried before.
/// While that charge is still the intent's latest, the failure that it shows is not this attempt's.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub intent: &'a str,
    pub earlier_try: Option<&'a str>,
}

const AFTER: &str = " after ";

impl<'a> Reference<'a> {
    pub fn write(intent: &Intent) -> String {
        intent.last_try().map_or_else(|| intent.id.clone(), |charge| [&intent.id, AFTER, charge].concat())
    }

    pub fn read(text: &'a str) -> Self {
        let (intent, earlier_try) =
            text.split_once(AFTER).map_or((text, None), |(intent, rest)| (intent, Some(rest)));
        Self { intent, earlier_try }
    }
}
