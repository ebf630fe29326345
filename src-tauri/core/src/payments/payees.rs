//! Finding the payouts to one account, whatever their policies.

use crate::domain::Person;
use chrono::TimeDelta;
use engine::{Instant, Tag};
use sha2::{Digest, Sha256};

/// The limit is on what one account gets in this time.
pub const LIMIT_PERIOD: TimeDelta = TimeDelta::days(30);

/// An IBAN, or without one whatever else tells where the money goes.
pub fn account_key(payee: &Person) -> &str {
    let stripe = payee.stripe_customer.as_deref();
    payee.iban.as_ref().map(|iban| iban.as_str()).or(stripe).unwrap_or(&payee.holder)
}

/// Carried by each request for a payout, so that those to one account can be found whatever their policies. All
/// accounts in the world share 4,096 groups, so the tag identifies nobody.
pub fn payee_tag(payee: &Person, at: Instant) -> Tag {
    let group = hex::encode(&Sha256::digest(account_key(payee))[..2]);
    Tag::new("payees", &format!("{}:{}", at.timestamp() / LIMIT_PERIOD.num_seconds(), &group[..3]))
}
