//! Instalments that arrive after their run.

use crate::{
    domain::{Exclusion, Policy, Schedule, SubjectIds, month_tags},
    payments::TransferEvent,
};
use chrono_tz::Tz;
use engine::{
    BY_STAFF, BY_WORKER_OR_ADMIN, BY_WORKER_OR_STAFF, Event, Family, Instant, Kind, Money, Period, Result,
    Stream, Tag,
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
    InstalmentLeftOut { why: Exclusion, amount: Money, at: Instant },
    /// Its run could not work the policy. The instalment gets a row of its own, so that the run can go on.
    BillingFailed { at: Instant },
    /// An admin's decision, or with an exclusion, the finding that it is no longer owed.
    ArrivalNotBilled { exclusion: Option<Exclusion> },
}

impl Family for ArrivalEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("FirstPremiumOwed", &["collection"], BY_STAFF),
        Kind::new("PolicyJoinedLate", &["collection"], BY_STAFF),
        Kind::new("InstalmentLeftOut", &["collection"], BY_WORKER_OR_STAFF).tagged(&["left-out"]),
        Kind::new("BillingFailed", &["collection"], BY_WORKER_OR_ADMIN),
        Kind::new("ArrivalNotBilled", &["collection"], BY_WORKER_OR_STAFF),
    ];

    fn tags(&self, subject: &Tag) -> Vec<Tag> {
        let period = subject.period().filter(|_| matches!(self, Self::InstalmentLeftOut { .. }));
        period.map(month_tags::left_out).into_iter().collect()
    }

    fn sentence(&self, subject: &Tag, _: Tz) -> String {
        let period = subject.period().map(|period| period.to_string()).unwrap_or_default();
        match self {
            Self::FirstPremiumOwed { .. } => {
                format!("Its first instalment belongs to the {period} run, and is billed now.")
            }
            Self::PolicyJoinedLate { amount, .. } => {
                format!("It arrived after the {period} run. An admin decides whether to bill that {amount}.")
            }
            Self::InstalmentLeftOut { why: Exclusion::PartlyPaid, amount, .. } => {
                format!(
                    "The {period} instalment is paid in part. An admin decides whether to bill {amount} for the rest."
                )
            }
            Self::InstalmentLeftOut { why: Exclusion::NotDue, .. } => {
                format!(
                    "A restore lost a change to its instalments. An admin decides whether to bill {period}."
                )
            }
            Self::InstalmentLeftOut { why, amount, .. } => {
                format!(
                    "It was {why} when the {period} run came. An admin decides whether to bill that {amount}."
                )
            }
            Self::BillingFailed { .. } => {
                format!("The {period} run could not bill it, and Owed tries again.")
            }
            Self::ArrivalNotBilled { exclusion: Some(why) } => {
                format!("The {period} instalment is not billed: {}.", why.to_string().replace('_', " "))
            }
            Self::ArrivalNotBilled { .. } => format!("It was decided not to bill the {period} instalment."),
        }
    }
}

impl ArrivalEvent {
    pub fn awaits_an_admin(&self) -> bool {
        matches!(self, Self::PolicyJoinedLate { .. } | Self::InstalmentLeftOut { .. })
    }

    /// The latest event of an arrival, unless it has become a premium since.
    pub fn latest<'a>(stream: &Stream<'a>) -> Result<Option<&'a Self>> {
        let billed = stream.of::<TransferEvent>().next().is_some();
        Ok(stream.of::<Self>().filter(|_| !billed).last().transpose()?.map(|(_, happened)| happened))
    }
}

impl Schedule {
    /// What a policy that is issued now has missed: its instalment in the latest run, and those in earlier runs
    /// if it started after the first of them.
    pub fn arrivals(&self, policy: &Policy, at: Instant) -> Vec<Event> {
        let (Some(first), Some(latest)) = (self.started().next(), self.started().next_back()) else {
            return Vec::new();
        };
        let (start, amount) = (Period::of(policy.terms.starts_on), policy.terms.premium());
        let arrival = |period| match policy.instalment(period, &[]) {
            Ok(_) if start == latest => Some(ArrivalEvent::FirstPremiumOwed { amount, at }),
            Ok(_) => Some(ArrivalEvent::PolicyJoinedLate { amount, at }),
            Err(_) => policy
                .unpaid_rest(period, &[])
                .map(|(_, amount)| ArrivalEvent::PolicyJoinedLate { amount, at }),
        };
        let missed = self.started().filter(|&period| period == latest || start >= first);
        missed.filter_map(|period| Some(arrival(period)?.on(&policy.id.collection(period)))).collect()
    }
}
