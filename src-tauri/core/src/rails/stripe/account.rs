//! Whether the key belongs to the account that has this store's customers.
//!
//! Stripe answers `resource_missing` both for a customer who was deleted and for every customer of another account.
//! The first is a case. The second is an outage: it is no holder's fault, and ends when the key is put right.

use crate::{
    domain::{PolicyId, Verdict},
    payments::{Answer, Order},
};
use engine::{Reason, Result};
use parking_lot::Mutex;
use std::collections::BTreeSet;

pub const MISSING: &str = "resource_missing";
pub const UNKNOWN_TO_PROVIDER: &str = "unknown_to_provider";

/// If this many policies are missing and none is found, the key is taken to be for the wrong account.
const MISSING_STREAK: usize = 3;

pub fn wrong_account() -> Reason {
    Reason::new("wrong_provider_account")
}

enum Evidence {
    /// Only these policies have been asked for, and all were missing.
    Missing(BTreeSet<PolicyId>),
    /// The account lacks a payment that this store has made, so it is not ours.
    Foreign,
    /// It has a customer or payment of this store. A rail keeps its key, so this is final.
    Ours,
}

pub struct Account(Mutex<Evidence>);

impl Default for Account {
    fn default() -> Self {
        Self(Mutex::new(Evidence::Missing(BTreeSet::new())))
    }
}

impl Account {
    pub fn is_ours(&self) -> bool {
        matches!(*self.0.lock(), Evidence::Ours)
    }

    pub fn is_foreign(&self) -> bool {
        matches!(*self.0.lock(), Evidence::Foreign)
    }

    pub fn has_something_of_ours(&self) {
        *self.0.lock() = Evidence::Ours;
    }

    pub fn lacks_our_payment(&self) {
        let mut evidence = self.0.lock();
        if !matches!(*evidence, Evidence::Ours) {
            *evidence = Evidence::Foreign;
        }
    }

    /// Looks at a batch's outcomes. If the account may be the wrong one, "missing" attempts are given back uncounted.
    pub fn sift<T>(&self, orders: &[Order], mut outcomes: Vec<Result<T, Answer>>) -> Vec<Result<T, Answer>> {
        let missing = orders.iter().zip(&outcomes).filter(|(_, outcome)| is_missing(outcome));
        let doubted = match &mut *self.0.lock() {
            Evidence::Ours => false,
            Evidence::Foreign => true,
            Evidence::Missing(policies) => {
                policies.extend(missing.map(|(order, _)| order.policy.clone()));
                policies.len() >= MISSING_STREAK
            }
        };
        for outcome in outcomes.iter_mut().filter(|outcome| doubted && is_missing(outcome)) {
            *outcome = Err(Answer::NotTried(wrong_account()));
        }
        outcomes
    }
}

fn is_missing<T>(outcome: &Result<T, Answer>) -> bool {
    let Err(Answer::Reported(report)) = outcome else { return false };
    match &report.verdict {
        Verdict::Failed(reason, _) => reason.rail_code.as_deref() == Some(MISSING),
        Verdict::Doubtful(reason) => reason.code == UNKNOWN_TO_PROVIDER,
        _ => false,
    }
}
