//! The sections of a period's report, and the lines that everything in them is sorted into.

use crate::{
    domain::Exclusion,
    payments::PREMIUMS,
    registry,
    slices::{notices::NOTICES, runs::ARRIVALS},
};
use engine::{
    List, Name,
    store::{Lane, State},
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Section {
    Premiums,
    Returns,
    Fees,
    Refunds,
    Payouts,
    Claims,
    Discrepancies,
    Accounts,
    Credits,
    Differences,
    /// That which a slice declares for this list.
    #[serde(untagged)]
    #[strum(to_string = "{0}")]
    Of(List),
}

impl Section {
    pub fn all() -> Vec<Self> {
        use Section::*;
        let of_money = [Premiums, Returns, Fees, Refunds, Payouts, Claims, Discrepancies];
        // Programs may go by the place of the sections that 0.1.0 had, so later ones stand at the end.
        let mut declared = Vec::from_iter(registry::reports().map(|it| Of(it.list)));
        declared.sort_by_key(|section| *section != Of(NOTICES));
        of_money.into_iter().chain(declared).chain([Accounts, Credits, Differences]).collect()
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
            Self::Accounts => ("Charges and credits entered in the period", "Net change"),
            Self::Credits => ("Credits to refund that arose in the period", "To refund"),
            Self::Differences => ("Differences listed in the period, beside its premiums", "Listed"),
            Self::Of(list) => registry::report(list).map(|it| (it.title, it.total_label)).unwrap_or_default(),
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
    strum::Display,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Line {
    Collected,
    Paid,
    Issued,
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
    Settled,
    ToDecide,
    Decided,
    ChargedForTerms,
    ChargedForCover,
    ChargesAdded,
    FeesPassedOn,
    CreditedForTerms,
    CreditsAdded,
    Transfers,
    Shortfalls,
    PaidElsewhere,
    AddedToPremiums,
    SetOff,
    Refunded,
    RefundedElsewhere,
    CreditsWrittenOff,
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
    CoverWaived,
    /// One that a slice declares. These come first.
    #[serde(untagged)]
    #[strum(to_string = "{0}")]
    Declared(Name),
}

impl Line {
    pub fn names() -> Vec<&'static str> {
        let shared = <Self as strum::VariantNames>::VARIANTS.split_last().map_or(&[][..], |(_, named)| named);
        shared.iter().copied().chain(declared_lines().map(|(_, name, _)| *name)).collect()
    }

    /// Rows and totals are sorted by this one rule, so a figure and its rows agree.
    pub fn of(list: List, lane: Lane, state: State) -> Self {
        if let Some((_, name, _)) =
            registry::report(list).and_then(|it| it.lines.iter().find(|line| line.0 == state))
        {
            return Self::Declared(Name::new(name));
        }
        match (list, lane, state) {
            (ARRIVALS, _, State::JoinedLate) => Self::JoinedLate,
            (ARRIVALS, Lane::Closed, _) => Self::Dismissed,
            (ARRIVALS, ..) => Self::NotBilledYet,
            (_, Lane::Attention, _) | (.., State::NeedsAttention | State::AwaitingApproval) => {
                Self::WithAPerson
            }
            (PREMIUMS, _, State::Paid) => Self::Collected,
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

    /// Whether the line counts toward what is due. Those for policies without a premium in the period do not.
    pub fn is_due(self) -> bool {
        self < Self::NotBilledYet || matches!(self, Self::Declared(_))
    }

    pub fn in_words(self) -> &'static str {
        match self {
            Self::Collected => "Collected",
            Self::Paid => "Paid",
            Self::Issued => "Issued",
            Self::Declared(name) => {
                declared_lines().find(|line| line.1 == name.as_str()).map_or("", |line| line.2)
            }
            Self::Queued => "Not sent or received yet",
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
            Self::Settled => "Refunded, set off or no longer due",
            Self::ToDecide => "For an admin to decide",
            Self::Decided => "Billed, waived or no longer owed",
            Self::ChargedForTerms => "Charged for a change of terms",
            Self::ChargedForCover => "Charged for cover that no run billed",
            Self::ChargesAdded => "Charges added by a person",
            Self::FeesPassedOn => "Return fees passed on",
            Self::CreditedForTerms => "Credited for a change of terms or an end",
            Self::CreditsAdded => "Credits added by a person",
            Self::AddedToPremiums => "Charges added to premiums",
            Self::Transfers => "Transfers received",
            Self::Shortfalls => "Shortfalls written off",
            Self::PaidElsewhere => "Parts of premiums settled elsewhere",
            Self::SetOff => "Credits set against premiums",
            Self::Refunded => "Credits refunded",
            Self::RefundedElsewhere => "Credits refunded outside Owed",
            Self::CreditsWrittenOff => "Credits written off",
            Self::CoverWaived => "Not charged: waived by an admin",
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

fn declared_lines() -> impl Iterator<Item = &'static (State, &'static str, &'static str)> {
    registry::reports().flat_map(|it| it.lines)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_slice_declares_a_line_under_a_shared_name() {
        for (_, name, _) in declared_lines() {
            assert_eq!(
                serde_json::from_value::<Line>((*name).into()).unwrap(),
                Line::Declared(Name::new(name))
            );
        }
    }
}
