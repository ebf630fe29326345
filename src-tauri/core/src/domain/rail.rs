//! The ways money moves, what each can be relied on for, and what a rail can say about an attempt.

use super::{money::Money, reason::Reason};
use serde::{Deserialize, Serialize};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    specta::Type,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum RailName {
    Gateway,
    Sepa,
    Stripe,
    Rehearsal,
}

/// What a rail declares about itself. Decisions need it on machines that cannot reach the rail.
#[derive(Clone, Copy, Debug)]
pub struct RailTerms {
    /// The rail keeps at most one standing payment per thing owed, so an unanswered attempt may be sent again.
    pub resend_is_safe: bool,
    /// It can say what it knows of a payment that the store has forgotten.
    pub can_be_asked: bool,
    /// Nothing leaves until a preparation is stored, so a request without one was never sent.
    pub prepares: bool,
    /// The bank books a rejected payment with its batch and takes it back, so the rejection outranks the booking.
    pub rejection_outranks_booking: bool,
    /// Business days from the due date until the money has normally arrived.
    pub business_days_normal: i64,
    /// Days that an attempt may stay pending before it goes to a person.
    pub pending_days_max: i64,
    /// Minutes between look-ups of a pending attempt.
    pub look_up_minutes: i64,
    /// Business days after a collection during which it is not refunded, as it may still come back.
    pub refund_wait_business_days: i64,
    /// Days during which the payer can still take a collection back.
    pub return_window_days: i64,
    /// Where a rail takes both cards and debits, the figures above are a card's.
    pub debit: Option<DebitTerms>,
}

/// The id of a saved payment method does not say what it is. A debit shows itself by being answered later.
#[derive(Clone, Copy, Debug)]
pub struct DebitTerms {
    pub business_days_normal: i64,
    pub refund_wait_business_days: i64,
}

impl RailName {
    pub fn terms(self) -> RailTerms {
        let gateway = RailTerms {
            resend_is_safe: true,
            can_be_asked: true,
            prepares: false,
            rejection_outranks_booking: false,
            business_days_normal: 0,
            pending_days_max: 3,
            look_up_minutes: 60,
            refund_wait_business_days: 0,
            return_window_days: 397,
            debit: None,
        };
        match self {
            Self::Gateway | Self::Rehearsal => gateway,
            Self::Sepa => RailTerms {
                resend_is_safe: false,
                can_be_asked: false,
                prepares: true,
                rejection_outranks_booking: true,
                business_days_normal: 3,
                pending_days_max: 10,
                look_up_minutes: 10 * 24 * 60,
                refund_wait_business_days: 5,
                ..gateway
            },
            Self::Stripe => RailTerms {
                prepares: true,
                pending_days_max: 21,
                look_up_minutes: 12 * 60,
                debit: Some(DebitTerms { business_days_normal: 6, refund_wait_business_days: 7 }),
                ..gateway
            },
        }
    }

    /// How a sentence names it.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Gateway => "the gateway",
            Self::Sepa => "SEPA",
            Self::Stripe => "Stripe",
            Self::Rehearsal => "the rehearsal rail",
        }
    }
}

/// Whether trying again can cure a failure, and how soon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Retry {
    /// A technical fault.
    InHours,
    /// Lack of funds.
    InDays,
    /// The bank gave no reason: one more try, days later, and then a person.
    Once,
    Never,
}

/// What became of an attempt, in our words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Paid,
    /// Taken, with the answer still to come.
    Pending,
    Failed(Reason, Retry),
    /// Paid and then taken back, perhaps with a fee.
    Returned(Reason, Retry, Option<Money>),
    /// The rail's answer leaves open whether money moved, as a duplicate reject does. A person must find out.
    Doubtful(Reason),
    /// Somebody stopped the payment at the rail. Even after a failure, that overrules a planned retry.
    Cancelled(Reason),
    /// A return was undone, as when a dispute is won. Only a rail's present state may say so, never a mere message.
    Reinstated,
    /// The payment stands, less the report's amount: all that has now gone back at the rail, which may be nothing.
    PartlyReturned,
    /// The payment stands, but a person must look at it, as when the bank is asking about it.
    Questioned(Reason),
}

/// A rail's word on one attempt, whether it came as a reply, a look-up, a webhook or a bank file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Report {
    /// `None` when the rail did not say which.
    pub attempt: Option<u32>,
    pub verdict: Verdict,
    /// What the rail says it moved, in the minor units of the attempt's currency.
    pub amount_cents: Option<i64>,
}
