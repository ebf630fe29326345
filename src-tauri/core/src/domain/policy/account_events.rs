//! Charges and credits beside a policy's premiums. They lie on the policy's own subject, so that a run learns of a
//! balance without a further read.

use super::instalment::Cover;
use chrono_tz::Tz;
use engine::{
    BY_ADMIN, BY_STAFF, BY_SUPERVISOR, BY_WORKER, BY_WORKER_OR_STAFF, Date, Family, Kind, Money, Period, Tag,
    day_in_words,
};
use serde::{Deserialize, Serialize};

/// An amount above zero is owed to the insurer, and one below zero to the holder.
#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum AccountEvent {
    /// Cover that was billed now costs this much more.
    CoverRepriced {
        cover: Cover,
        amount: Money,
    },
    /// An admin bills days that no run did.
    CoverCharged {
        cover: Cover,
        amount: Money,
    },
    /// An admin lets go of days that no run billed, or of a difference on days that one did.
    CoverWaived {
        cover: Cover,
        amount: Money,
    },
    ChargeAdded {
        amount: Money,
    },
    CreditAdded {
        amount: Money,
    },
    ReturnFeePassedOn {
        period: Period,
        amount: Money,
    },
    /// This much of the balance is now part of a period's premium.
    BalanceCarried {
        period: Period,
        amount: Money,
    },
    /// Payouts were opened for a credit, or with an amount below zero, withdrawn.
    CreditRefunded {
        amount: Money,
    },
    /// A person closed the case of a credit, as paid another way or written off. Below zero, a write-off is undone.
    CreditClosed {
        amount: Money,
        written_off: bool,
    },
    /// A transfer from the payer. Above zero, it is taken off the policy again.
    ReceiptCredited {
        receipt: Tag,
        amount: Money,
        booked_on: Date,
    },
    /// The little that a receipt fell short of a premium by. Above zero, it is owed again.
    ShortfallWrittenOff {
        receipt: Tag,
        amount: Money,
    },
    /// A person has stated that part of a premium was paid outside Owed.
    PaidElsewhere {
        amount: Money,
        on: Date,
    },
}

impl AccountEvent {
    /// On each of them, so that a report finds those of a period among all its other events.
    pub fn tag() -> Tag {
        Tag::new("account", "entries")
    }

    /// What it adds to the balance that is in no premium or payout yet.
    pub fn cents(&self) -> i64 {
        use AccountEvent::*;
        match self {
            CoverWaived { .. } => 0,
            BalanceCarried { amount, .. } => -amount.cents,
            CoverRepriced { amount, .. }
            | CoverCharged { amount, .. }
            | ChargeAdded { amount }
            | CreditAdded { amount }
            | ReturnFeePassedOn { amount, .. }
            | ReceiptCredited { amount, .. }
            | ShortfallWrittenOff { amount, .. }
            | PaidElsewhere { amount, .. }
            | CreditRefunded { amount }
            | CreditClosed { amount, .. } => amount.cents,
        }
    }
}

impl Family for AccountEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("CoverRepriced", &["policy"], BY_WORKER_OR_STAFF).tagged(&["account"]),
        Kind::new("CoverCharged", &["policy"], BY_ADMIN).tagged(&["account"]),
        Kind::new("CoverWaived", &["policy"], BY_ADMIN).tagged(&["account"]),
        Kind::new("ChargeAdded", &["policy"], BY_STAFF).tagged(&["account"]),
        Kind::new("CreditAdded", &["policy"], BY_SUPERVISOR).tagged(&["account"]),
        Kind::new("ReturnFeePassedOn", &["policy"], BY_WORKER).tagged(&["account"]),
        Kind::new("BalanceCarried", &["policy"], BY_WORKER_OR_STAFF).tagged(&["account"]),
        Kind::new("CreditRefunded", &["policy"], BY_WORKER_OR_STAFF).tagged(&["account"]),
        Kind::new("CreditClosed", &["policy"], BY_WORKER_OR_STAFF).tagged(&["account"]),
        Kind::new("ReceiptCredited", &["policy"], BY_WORKER_OR_STAFF).tagged(&["account"]),
        Kind::new("ShortfallWrittenOff", &["policy"], BY_WORKER_OR_STAFF).tagged(&["account"]),
        Kind::new("PaidElsewhere", &["policy"], BY_STAFF).tagged(&["account"]),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        vec![Self::tag()]
    }

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        use AccountEvent::*;
        let size = |amount: &Money| Money { cents: amount.cents.abs(), ..*amount };
        match self {
            CoverRepriced { cover, amount } => {
                let way = if amount.cents > 0 { "charged" } else { "credited" };
                format!("{} was {way} for the cover {cover}.", size(amount))
            }
            CoverCharged { cover, amount } => {
                format!("{amount} was charged for the cover {cover}, which no run had billed.")
            }
            CoverWaived { cover, amount } => {
                let way = if amount.cents < 0 { "credit" } else { "bill" };
                format!("It was decided not to {way} {} for the cover {cover}.", size(amount))
            }
            ChargeAdded { amount } => format!("A charge of {amount} was added."),
            CreditAdded { amount } => format!("A credit of {} was added.", size(amount)),
            ReturnFeePassedOn { period, amount } => {
                format!("The bank's fee of {amount} for the return of the {period} premium was passed on.")
            }
            BalanceCarried { period, amount } if amount.cents > 0 => {
                format!("{amount} is collected with the {period} premium.")
            }
            BalanceCarried { period, amount } => {
                format!("{} was set against the {period} premium.", size(amount))
            }
            CreditRefunded { amount } if amount.cents > 0 => format!("A credit of {amount} is refunded."),
            CreditRefunded { amount } => {
                format!("{} is a credit again, as its refund did not leave.", size(amount))
            }
            CreditClosed { amount, .. } if amount.cents < 0 => {
                format!(
                    "{} of a credit that was written off pays for cover that is owed again.",
                    size(amount)
                )
            }
            CreditClosed { amount, written_off: true } => format!("A credit of {amount} was written off."),
            CreditClosed { amount, .. } => format!("A credit of {amount} was refunded outside Owed."),
            ReceiptCredited { amount, booked_on, .. } if amount.cents < 0 => {
                format!("{} came in by transfer on {}.", size(amount), day_in_words(*booked_on))
            }
            ReceiptCredited { amount, booked_on, .. } => {
                format!("{amount} of the transfer of {} was taken off the policy.", day_in_words(*booked_on))
            }
            ShortfallWrittenOff { amount, .. } if amount.cents < 0 => {
                format!("The transfer was {} short, which was written off.", size(amount))
            }
            ShortfallWrittenOff { amount, .. } => format!("The shortfall of {amount} is owed again."),
            PaidElsewhere { amount, on } => {
                format!("{} was paid outside Owed on {}.", size(amount), day_in_words(*on))
            }
        }
    }
}
