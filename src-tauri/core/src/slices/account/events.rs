//! What the comparison leaves to a person: instalments that their run did not bill, other differences, and credits
//! to refund.

use crate::{
    domain::{Cover, Exclusion, PolicyId, SubjectIds, month_tags},
    payments::TransferEvent,
};
use chrono_tz::Tz;
use engine::{
    BY_WORKER_OR_ADMIN, BY_WORKER_OR_STAFF, Currency, Event, Family, Instant, Kind, Money, Result, Stream,
    Tag,
};
use serde::{Deserialize, Serialize};

/// On the subject of the collection that the instalment would be.
#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum ArrivalEvent {
    /// A new policy whose first instalment belongs to the latest run. It is billed at once.
    FirstPremiumOwed { amount: Money, at: Instant },
    /// An older policy, which may have been billed elsewhere. An admin decides.
    PolicyJoinedLate { amount: Money, at: Instant },
    /// Some or all of it may be owed although its run did not bill it, for this reason. An admin decides.
    InstalmentLeftOut {
        why: Exclusion,
        amount: Money,
        at: Instant,
        /// A restore has lost a change to the policy's instalments.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        terms_lost: bool,
    },
    /// The terms have changed since it was listed, or since it was found not to be owed.
    InstalmentListedAgain { amount: Money, at: Instant },
    /// Its run could not work the policy. The instalment gets a row of its own, so that the run can go on.
    BillingFailed { at: Instant },
    /// An admin's decision, or with an exclusion, the finding that it is no longer owed.
    ArrivalNotBilled {
        exclusion: Option<Exclusion>,
        /// The days that the admin waived. Without them, that is the period's whole instalment.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        cover: Option<Cover>,
    },
}

impl Family for ArrivalEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("FirstPremiumOwed", &["collection"], BY_WORKER_OR_STAFF),
        Kind::new("PolicyJoinedLate", &["collection"], BY_WORKER_OR_STAFF),
        Kind::new("InstalmentLeftOut", &["collection"], BY_WORKER_OR_STAFF).tagged(&["left-out"]),
        Kind::new("InstalmentListedAgain", &["collection"], BY_WORKER_OR_STAFF),
        Kind::new("BillingFailed", &["collection"], BY_WORKER_OR_ADMIN),
        Kind::new("ArrivalNotBilled", &["collection"], BY_WORKER_OR_STAFF),
    ];

    fn tags(&self, subject: &Tag) -> Vec<Tag> {
        let period = subject.period().filter(|_| matches!(self, Self::InstalmentLeftOut { .. }));
        period.map(month_tags::left_out).into_iter().collect()
    }

    fn sentence(&self, subject: &Tag, _: Tz) -> String {
        let period = subject.period().map(|period| period.to_string()).unwrap_or_default();
        let in_words = |why: &Exclusion| why.to_string().replace('_', " ");
        match self {
            Self::FirstPremiumOwed { .. } => {
                format!("Its first instalment belongs to the {period} run, and is billed now.")
            }
            Self::PolicyJoinedLate { amount, .. } => {
                format!("It arrived after the {period} run. An admin decides whether to bill that {amount}.")
            }
            Self::InstalmentLeftOut { terms_lost: true, .. } => {
                format!(
                    "A restore lost a change to its instalments. An admin decides whether to bill {period}."
                )
            }
            Self::InstalmentLeftOut { why: Exclusion::PartlyPaid, amount, .. } => format!(
                "The {period} instalment is paid in part. An admin decides whether to bill {amount} for the rest."
            ),
            Self::InstalmentLeftOut { why, amount, .. } => format!(
                "It was {} when the {period} run came. An admin decides whether to bill that {amount}.",
                in_words(why)
            ),
            Self::InstalmentListedAgain { amount, .. } => {
                format!("The {period} instalment now comes to {amount}. An admin decides whether to bill it.")
            }
            Self::BillingFailed { .. } => {
                format!("The {period} run could not bill it, and Owed tries again.")
            }
            Self::ArrivalNotBilled { exclusion: Some(why), .. } => {
                format!("The {period} instalment is not billed: {}.", in_words(why))
            }
            Self::ArrivalNotBilled { .. } => format!("It was decided not to bill the {period} instalment."),
        }
    }
}

impl ArrivalEvent {
    /// The amount on which an admin is to decide.
    pub fn listed(&self) -> Option<Money> {
        match *self {
            Self::PolicyJoinedLate { amount, .. }
            | Self::InstalmentLeftOut { amount, .. }
            | Self::InstalmentListedAgain { amount, .. } => Some(amount),
            Self::FirstPremiumOwed { .. } | Self::BillingFailed { .. } | Self::ArrivalNotBilled { .. } => {
                None
            }
        }
    }

    pub fn awaits_an_admin(&self) -> bool {
        self.listed().is_some()
    }

    /// Whether a run listed it because of what a restore had lost, and nothing has been decided since. Such a row
    /// stands for all that the run would have billed, and so for the policy's balance too.
    pub fn stands_for_its_run(stream: &Stream) -> Result<bool> {
        let said = || stream.of::<Self>().flatten().map(|(_, happened)| happened);
        Ok(matches!(said().next(), Some(Self::InstalmentLeftOut { terms_lost: true, .. }))
            && said().all(Self::awaits_an_admin)
            && Self::latest(stream)?.is_some())
    }

    /// The latest word on an arrival, unless it has become a premium since.
    pub fn latest<'a>(stream: &Stream<'a>) -> Result<Option<&'a Self>> {
        let billed = stream.of::<TransferEvent>().next().is_some();
        Ok(stream.of::<Self>().filter(|_| !billed).last().transpose()?.map(|(_, happened)| happened))
    }
}

/// What some days cost beyond what was billed for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Difference {
    pub cover: Cover,
    pub cents: i64,
}

/// A policy's one row for what no premium's subject can hold: days in a period that had no run or has its premium
/// already, and what Owed 0.1.0 billed at another price.
#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum DifferenceEvent {
    /// It holds them all as they now are.
    DifferencesListed {
        differences: Vec<Difference>,
        currency: Currency,
        at: Instant,
    },
    DifferencesCleared {},
}

impl Family for DifferenceEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("DifferencesListed", &["cover"], BY_WORKER_OR_STAFF).tagged(&["of", "differences"]),
        Kind::new("DifferencesCleared", &["cover"], BY_WORKER_OR_STAFF),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        let Self::DifferencesListed { at, .. } = *self else { return Vec::new() };
        month_tags::around(at, month_tags::differences)
    }

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        let Self::DifferencesListed { differences, currency, .. } = self else {
            return "No difference is left to decide on.".into();
        };
        let in_words = |Difference { cover, cents }: &Difference| {
            let way = if *cents < 0 { "credit" } else { "bill" };
            format!("{way} {} for the cover {cover}", Money::new(cents.abs(), *currency))
        };
        format!(
            "An admin decides whether to {}.",
            Vec::from_iter(differences.iter().map(in_words)).join(", and ")
        )
    }
}

impl DifferenceEvent {
    /// `cover-P1`
    pub fn subject(policy: &PolicyId) -> Tag {
        Tag::new("cover", policy.as_str())
    }

    /// Those that wait for an admin.
    pub fn open<'a>(stream: &Stream<'a>) -> Result<&'a [Difference]> {
        Ok(match stream.of::<Self>().last().transpose()? {
            Some((_, Self::DifferencesListed { differences, .. })) => differences,
            _ => &[],
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CreditWait {
    /// If that premium is not paid after all, the credit goes against it.
    CollectionInFlight,
    Confirmation,
    EstateAccount,
}

/// A credit that no further premium will use up.
#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum CreditEvent {
    CreditAwaitsRefund {
        policy: PolicyId,
        amount: Money,
        wait: CreditWait,
        at: Instant,
    },
    /// It is refunded, set off or no longer due.
    CreditSettled {},
}

impl Family for CreditEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("CreditAwaitsRefund", &["credit"], BY_WORKER_OR_STAFF).tagged(&["of", "credits"]),
        Kind::new("CreditSettled", &["credit"], BY_WORKER_OR_STAFF),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        let Self::CreditAwaitsRefund { at, .. } = *self else { return Vec::new() };
        month_tags::around(at, month_tags::credits)
    }

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        let Self::CreditAwaitsRefund { amount, wait, .. } = self else {
            return "No credit is left to refund.".into();
        };
        let when = match wait {
            CreditWait::CollectionInFlight => "it is known whether a premium was collected",
            CreditWait::Confirmation => "a supervisor has confirmed it",
            CreditWait::EstateAccount => "the estate's account is known",
        };
        format!("A credit of {amount} is to be refunded once {when}.")
    }
}

impl CreditEvent {
    /// The policy, amount and wait of a credit that is still to be refunded, unless a person has closed its case.
    pub fn open<'a>(stream: &Stream<'a>) -> Result<Option<(&'a PolicyId, Money, CreditWait)>> {
        Ok(match stream.of::<Self>().last().transpose()? {
            Some((_, Self::CreditAwaitsRefund { policy, amount, wait, .. })) => {
                Some((policy, *amount, *wait))
            }
            _ => None,
        })
    }
}

/// The first event of a subject says which policy it concerns.
pub(super) fn on_row(happened: impl Family, stream: &Stream, policy: &PolicyId) -> Event {
    let mut event = happened.on(&stream.tag);
    event.tags.extend(stream.events.is_empty().then(|| policy.concerning_tag()));
    event
}
