//! The sections of a period's report, and the lines that everything in them is sorted into.

use crate::{
    domain::Exclusion,
    payments::PREMIUMS,
    slices::{notices::NOTICES, runs::ARRIVALS},
};
use engine::{
    List,
    store::{Lane, State},
};
use serde::{Deserialize, Serialize};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    specta::Type,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case", rename = "ReportSectionKind")]
#[strum(serialize_all = "snake_case")]
pub enum Section {
    Premiums,
    Returns,
    Fees,
    Refunds,
    Payouts,
    Claims,
    Discrepancies,
    Notices,
}

impl Section {
    pub fn names() -> &'static [&'static str] {
        <Self as strum::VariantNames>::VARIANTS
    }

    /// Its title, and what its total is of.
    pub fn in_words(self) -> (&'static str, &'static str) {
        match self {
            Self::Premiums => ("Premiums", "Due"),
            Self::Returns => ("Returns, by where each payment stands now", "Came back"),
            Self::Fees => ("Return fees, by where each payment stands now", "Charged"),
            Self::Refunds => ("Cooling-off refunds, for notices received in the period", "To refund"),
            Self::Payouts => ("Payouts of refunds and pay-backs that fell due in the period", "Due"),
            Self::Claims => ("Claims that fell due in the period", "Due"),
            Self::Discrepancies => ("Money that did not add up", "In question"),
            Self::Notices => ("Notices that last fell due in the period", "To send"),
        }
    }
}

/// In the order of the report.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    specta::Type,
    strum::Display,
    strum::EnumString,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case", rename = "ReportLineKind")]
#[strum(serialize_all = "snake_case")]
pub enum Line {
    Collected,
    Paid,
    Issued,
    Sent,
    Warned,
    Queued,
    InFlight,
    WaitingToRetry,
    Waiting,
    Postponed,
    WithAPerson,
    Held,
    SettledElsewhere,
    Withdrawn,
    WrittenOff,
    NothingToRefund,
    NotBilledYet,
    JoinedLate,
    Dismissed,
    ArrivedLater,
    NotStarted,
    NotDue,
    PaidUp,
    PartlyPaid,
    Lapsed,
    Ended,
    Cancelled,
}

impl Line {
    pub fn names() -> &'static [&'static str] {
        <Self as strum::VariantNames>::VARIANTS
    }

    /// Rows and totals are sorted by this one rule, so a figure and its rows agree.
    pub fn of(list: List, lane: Lane, state: State) -> Self {
        match (list, lane, state) {
            (ARRIVALS, _, State::JoinedLate) => Self::JoinedLate,
            (ARRIVALS, Lane::Closed, _) => Self::Dismissed,
            (ARRIVALS, ..) => Self::NotBilledYet,
            (_, Lane::Attention, _) | (.., State::NeedsAttention | State::AwaitingApproval) => {
                Self::WithAPerson
            }
            (PREMIUMS, _, State::Paid) => Self::Collected,
            (NOTICES, _, State::Done) => Self::Sent,
            (NOTICES, _, State::Waiting) => Self::Warned,
            (.., State::Paid) => Self::Paid,
            (.., State::Done) => Self::Issued,
            (.., State::Open | State::Sending | State::Billing | State::JoinedLate) => Self::Queued,
            (.., State::Unanswered | State::Pending) => Self::InFlight,
            (.., State::Retrying) => Self::WaitingToRetry,
            (.., State::Waiting) => Self::Waiting,
            (.., State::Postponed) => Self::Postponed,
            (.., State::Held) => Self::Held,
            (.., State::SettledElsewhere) => Self::SettledElsewhere,
            (.., State::Withdrawn) => Self::Withdrawn,
            (.., State::WrittenOff) => Self::WrittenOff,
        }
    }

    /// The lines of policies that have no premium in the period are no part of what is due.
    pub fn is_due(self) -> bool {
        self < Self::NotBilledYet
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Collected => "Collected",
            Self::Paid => "Paid",
            Self::Issued => "Issued",
            Self::Sent => "Sent or posted",
            Self::Warned => "Sent, and its deadline is running",
            Self::Queued => "About to be sent",
            Self::InFlight => "In flight",
            Self::WaitingToRetry => "Waiting to retry",
            Self::Waiting => "Waiting for its premium",
            Self::Postponed => "Postponed",
            Self::WithAPerson => "With a person",
            Self::Held => "Held",
            Self::SettledElsewhere => "Settled elsewhere",
            Self::Withdrawn => "Withdrawn",
            Self::WrittenOff => "Written off",
            Self::NothingToRefund => "Nothing to refund",
            Self::NotBilledYet => "Not billed yet",
            Self::JoinedLate => "Not billed: joined late or left out, for an admin to decide",
            Self::Dismissed => "Not billed: joined late or left out, and dismissed",
            Self::ArrivedLater => "Not billed: arrived after the run, with nothing to bill",
            Self::NotStarted => "Not billed: cover starts later",
            Self::NotDue => "Not billed: not due",
            Self::PaidUp => "Not billed: paid up",
            Self::PartlyPaid => "Not billed: partly paid already",
            Self::Lapsed => "Not billed: lapsed",
            Self::Ended => "Not billed: ended",
            Self::Cancelled => "Not billed: cancelled",
        }
    }
}

impl From<Exclusion> for Line {
    fn from(why: Exclusion) -> Self {
        match why {
            Exclusion::NotStarted => Self::NotStarted,
            Exclusion::NotDue => Self::NotDue,
            Exclusion::PaidUp => Self::PaidUp,
            Exclusion::PartlyPaid => Self::PartlyPaid,
            Exclusion::Lapsed => Self::Lapsed,
            Exclusion::Ended => Self::Ended,
            Exclusion::Cancelled => Self::Cancelled,
        }
    }
}
