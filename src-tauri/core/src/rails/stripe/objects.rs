//! The few fields of Stripe's objects that Owed reads. Events follow the account's API version, not ours, so
//! anything that can be missing is optional.

use crate::domain::SubjectIds;
use engine::Tag;
use serde::Deserialize;

/// Our own marks on an intent, its charges or a refund.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Metadata {
    owed_store: Option<String>,
    owed_id: Option<String>,
    owed_attempt: Option<String>,
}

impl Metadata {
    /// `None` for the objects of other software and other stores.
    pub fn subject(&self, store_id: &str) -> Option<Tag> {
        Tag::from_id(self.owed_id.as_deref()?).filter(|_| self.owed_store.as_deref() == Some(store_id))
    }

    pub fn attempt(&self) -> Option<u32> {
        self.owed_attempt.as_deref()?.parse().ok()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IntentStatus {
    RequiresPaymentMethod,
    RequiresConfirmation,
    RequiresAction,
    Processing,
    Succeeded,
    Canceled,
    #[serde(other)]
    Other,
}

#[derive(Debug, Deserialize)]
pub struct Intent {
    pub id: String,
    pub status: IntentStatus,
    pub amount: i64,
    pub currency: String,
    pub customer: Option<String>,
    pub latest_charge: Option<String>,
    pub last_payment_error: Option<Failure>,
    #[serde(default)]
    pub metadata: Metadata,
}

impl Intent {
    /// Whether it has taken money, or is about to.
    pub fn has_taken_money(&self) -> bool {
        matches!(self.status, IntentStatus::Succeeded | IntentStatus::Processing)
    }

    /// Each try at paying makes a charge of its own.
    pub fn last_try(&self) -> Option<&str> {
        self.latest_charge.as_deref().or_else(|| self.last_payment_error.as_ref()?.charge.as_deref())
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Failure {
    pub r#type: Option<String>,
    pub code: Option<String>,
    pub decline_code: Option<String>,
    pub advice_code: Option<String>,
    /// The parameter that was refused.
    pub param: Option<String>,
    pub charge: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct Charge {
    pub payment_intent: Option<String>,
    pub failure_code: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct Refund {
    pub amount: i64,
    pub status: String,
    pub failure_reason: Option<String>,
    #[serde(default)]
    pub metadata: Metadata,
}

impl Refund {
    pub fn stands(&self) -> bool {
        !matches!(&*self.status, "failed" | "canceled")
    }
}

#[derive(Debug, Deserialize)]
pub struct Dispute {
    pub amount: i64,
    pub status: String,
    pub reason: Option<String>,
    balance_transactions: Vec<Movement>,
}

/// In the currency of the account's balance, which need not be the payment's. So only its sign is used.
#[derive(Debug, Deserialize)]
struct Movement {
    amount: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DisputeStage {
    /// The bank is asking questions and has taken nothing.
    Inquiry,
    /// It has ended, and no money was taken.
    Dropped,
    /// The money is gone, but may come back.
    Open,
    Won,
    Lost,
}

impl Dispute {
    pub fn stage(&self) -> DisputeStage {
        match &*self.status {
            "warning_closed" => DisputeStage::Dropped,
            status if status.starts_with("warning_") => DisputeStage::Inquiry,
            "won" => DisputeStage::Won,
            // A dispute is prevented by giving the money back or by blocking it, and the status does not say which.
            "lost" | "prevented" if self.took_money() => DisputeStage::Lost,
            "lost" | "prevented" => DisputeStage::Dropped,
            _ => DisputeStage::Open,
        }
    }

    fn took_money(&self) -> bool {
        self.balance_transactions.iter().map(|moved| i128::from(moved.amount)).sum::<i128>() < 0
    }
}
