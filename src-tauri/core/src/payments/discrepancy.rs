//! Money that does not add up.

use super::transfer::Transfer;
use crate::domain::{Explained, PolicyId, SubjectIds};
use chrono_tz::Tz;
use engine::{
    BY_WORKER_OR_ADMIN, Event, Family, Instant, Kind, List, Money, Reason, Result, Stream, Tag, deadline,
    store::Row,
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum DiscrepancyEvent {
    DiscrepancyFound {
        about: Tag,
        policy: PolicyId,
        reason: Reason,
        amount: Money,
        at: Instant,
        late_at: Instant,
    },
}

impl DiscrepancyEvent {
    /// A case of its own, so that the transfer's row goes on saying what became of the thing owed.
    /// There is one for each code and `occasion`, which is usually the attempt.
    pub fn found(
        transfer: &Transfer,
        occasion: impl std::fmt::Display,
        code: &str,
        cents: i64,
        at: Instant,
    ) -> Event {
        let subject = Tag::new("discrepancy", &format!("{code}-{}-{occasion}", transfer.subject.id()));
        let (about, policy) = (transfer.subject.clone(), transfer.policy.clone());
        let amount = Money::new(cents, transfer.amount.currency);
        Self::DiscrepancyFound {
            about,
            policy,
            reason: Reason::new(code),
            amount,
            at,
            late_at: deadline(at, 24),
        }
        .on(&subject)
    }
}

impl Family for DiscrepancyEvent {
    const KINDS: &'static [Kind] = &[Kind::new("DiscrepancyFound", &["discrepancy"], BY_WORKER_OR_ADMIN)];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        let Self::DiscrepancyFound { policy, .. } = self;
        vec![policy.concerning_tag()]
    }

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        let Self::DiscrepancyFound { about, reason, amount, .. } = self;
        format!("A case was opened about {}: {reason}, {amount}.", about.id(), reason = reason.in_words())
    }
}

pub const DISCREPANCIES: List = List::new("discrepancies");

pub fn discrepancy_row(stream: &Stream) -> Result<Option<Row>> {
    Ok(stream.of::<DiscrepancyEvent>().next().transpose()?.map(|(_, found)| {
        let DiscrepancyEvent::DiscrepancyFound { about, policy, reason, amount, at, late_at } = found;
        let (owner, period, late_at) = (Some(policy.tag()), about.period(), Some(*late_at));
        Row { amount: *amount, owner, period, late_at, ..Row::new(DISCREPANCIES, *at) }
            .with_a_person(reason.clone())
    }))
}
