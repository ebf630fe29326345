//! What the insurer's account did: each movement once, and the statements whose balances they add up to.

use super::lines::{Mention, View};
use chrono_tz::Tz;
use engine::{
    BY_WORKER, BY_WORKER_OR_STAFF, Currency, Date, Family, Instant, Kind, Money, Period, Tag, day_in_words,
};
use serde::{Deserialize, Serialize};

pub const DAY: &str = "bankday";
pub const DEBIT: &str = "bankdebit";
pub const RECEIPT: &str = "receipt";
const ACCOUNT: &str = "bankaccount";

/// One IBAN can hold several currencies, each with its own balance.
pub fn account_subject(account: &str, currency: Currency) -> Tag {
    Tag::new(ACCOUNT, &format!("{account}-{currency}"))
}

/// Carried by every statement.
pub fn statements() -> Tag {
    Tag::from("bank:statements")
}

/// Carried by each receipt that the bank booked in a period.
pub fn received_in(period: Period) -> Tag {
    Tag::new("received", &period.to_string())
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Balance {
    pub on: Date,
    /// Below zero when the account is overdrawn.
    pub amount: Money,
}

/// What a file says about the account as a whole. Banks leave out any of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Statement {
    pub account: String,
    pub currency: Currency,
    /// The bank's last word on its days, unlike a report during the day or a notification.
    pub is_final: bool,
    pub number: Option<i64>,
    pub opening: Option<Balance>,
    pub closing: Option<Balance>,
    /// The earliest booking day of its entries.
    pub first_day: Option<Date>,
}

impl Statement {
    /// `statement 12 of 6 Jan 2027`
    pub fn in_words(&self) -> String {
        let kind = if self.is_final { "statement" } else { "report" };
        let number = self.number.map(|number| format!(" {number}")).unwrap_or_default();
        let day = self.last_day().map(|day| format!(" of {}", day_in_words(day))).unwrap_or_default();
        format!("{kind}{number}{day}")
    }

    pub fn last_day(&self) -> Option<Date> {
        self.closing.map(|it| it.on).or(self.first_day).or(self.opening.map(|it| it.on))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MovementKind {
    /// Our own debits and payouts and their returns, with any fees that are part of them.
    Payments,
    /// Any other credit.
    Receipt,
    /// Any other debit.
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Adjustment {
    /// What the account held before the earliest statement.
    Opening,
    /// What a missing statement must have booked, once a person has given up on it.
    Gap,
}

/// An amount above zero is money coming in. Each adds to those before it, so a correction has the other sign.
#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum BookEvent {
    /// The first on a receipt or debit has what the bank wrote as its record.
    BankMovementBooked {
        account: String,
        booked_on: Date,
        amount: Money,
        kind: MovementKind,
        import: Tag,
        at: Instant,
    },
    BankBalanceAdjusted {
        account: String,
        on: Date,
        amount: Money,
        why: Adjustment,
    },
    BankStatementRecorded {
        statement: Statement,
        import: Tag,
    },
    /// What one file adds to what is known of a day's lines. `opening_cents` tells statements of one day apart.
    BankLinesSeen {
        view: View,
        opening_cents: Option<i64>,
        lines: Vec<Mention>,
    },
    /// The sum of a day's movements, kept on the account so that balances are checked without reading every day.
    BankDayMoved {
        on: Date,
        amount: Money,
    },
}

impl Family for BookEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("BankMovementBooked", &[DAY, DEBIT, RECEIPT], BY_WORKER),
        Kind::new("BankBalanceAdjusted", &[ACCOUNT], BY_WORKER_OR_STAFF),
        Kind::new("BankStatementRecorded", &[ACCOUNT], BY_WORKER),
        Kind::new("BankLinesSeen", &[DAY], BY_WORKER),
        Kind::new("BankDayMoved", &[ACCOUNT], BY_WORKER),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        match *self {
            Self::BankStatementRecorded { .. } => vec![statements()],
            Self::BankMovementBooked { kind: MovementKind::Receipt, booked_on, .. } => {
                vec![received_in(Period::of(booked_on))]
            }
            _ => Vec::new(),
        }
    }

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::BankMovementBooked { booked_on, amount, kind, .. } => {
                let (day, size) = (day_in_words(*booked_on), Money { cents: amount.cents.abs(), ..*amount });
                match (kind, amount.cents > 0) {
                    (MovementKind::Payments, true) => format!("Our payments brought in {size} on {day}."),
                    (MovementKind::Payments, false) => format!("Our payments took out {size} on {day}."),
                    (MovementKind::Receipt, true) => format!("The bank booked {size} coming in on {day}."),
                    (MovementKind::Other, false) => {
                        format!("The bank booked {size} going out on {day}, which is other business.")
                    }
                    _ => format!(
                        "Another file from the bank shows {size} of it in detail, where it now counts."
                    ),
                }
            }
            Self::BankBalanceAdjusted { on, amount, why: Adjustment::Opening, .. } => {
                format!("{amount} was taken as the account's opening balance on {}.", day_in_words(*on))
            }
            Self::BankBalanceAdjusted { on, amount, .. } => {
                format!("{amount} was booked on {} in place of a missing statement.", day_in_words(*on))
            }
            Self::BankStatementRecorded { statement, .. } => {
                format!("The bank's {} was recorded.", statement.in_words())
            }
            Self::BankLinesSeen { lines, .. } => format!("A file showed lines of this day: {}.", lines.len()),
            Self::BankDayMoved { on, amount } => {
                format!("The account moved by {amount} on {}.", day_in_words(*on))
            }
        }
    }
}
