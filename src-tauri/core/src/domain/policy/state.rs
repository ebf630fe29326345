//! What a policy's events add up to.

use super::{events::PolicyEvent, terms::Terms};
use crate::domain::ids::{PolicyId, SubjectIds};
use engine::{Date, Event, Instant, Position, Reason, RecordId, Result, Stream, Tag};
use serde::{Deserialize, Serialize};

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
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum PolicyStatus {
    InForce,
    Lapsed,
    Ended,
    Cancelled,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cancellation {
    pub position: Position,
    pub received_on: Date,
    pub at: Instant,
    pub refund_late_at: Instant,
}

#[derive(Clone, Debug)]
pub struct Policy {
    pub id: PolicyId,
    pub issued: Position,
    pub terms: Terms,
    /// The start or the frequency has changed, so earlier instalments need not line up with later ones.
    pub rescheduled: bool,
    /// The person as they are now.
    pub record: RecordId,
    /// Each event that changed where the money comes from.
    pub account_changes: Vec<Position>,
    /// Whether a person typed the account with which the policy was issued.
    pub account_typed: bool,
    pub lapsed: bool,
    /// What the book last said, which a person may have overruled since.
    pub lapsed_in_book: bool,
    /// The last day of cover, where a person ended the policy.
    pub ended_on: Option<Date>,
    /// A person has overridden the end date that the book gave.
    end_overruled: bool,
    pub held: bool,
    /// Noted once a rail's final answer has stopped the method that it pays with.
    pub stop: Option<Box<StoppedBy>>,
    pub erased: bool,
    /// While the cooling-off window is open.
    pub window_closes_at: Option<Instant>,
    pub cancellation: Option<Cancellation>,
}

impl Policy {
    /// `None` if the policy was never issued.
    pub fn fold(stream: &Stream) -> Result<Option<Self>> {
        let mut policy: Option<Self> = None;
        for member in stream.of::<PolicyEvent>() {
            match (member?, &mut policy, stream.tag.policy()) {
                ((event, happened), Some(policy), _) => policy.apply(event, happened),
                ((event, PolicyEvent::PolicyIssued { terms, window_closes_at }), None, Some(id)) => {
                    policy = Some(Self::issued(id, event.position, terms.clone(), *window_closes_at));
                }
                (_, None, _) => {}
            }
        }
        Ok(policy)
    }

    fn issued(id: PolicyId, position: Position, terms: Terms, window_closes_at: Option<Instant>) -> Self {
        Self {
            id,
            issued: position,
            terms,
            rescheduled: false,
            record: position,
            account_changes: Vec::new(),
            account_typed: false,
            lapsed: false,
            lapsed_in_book: false,
            ended_on: None,
            end_overruled: false,
            held: false,
            stop: None,
            erased: false,
            window_closes_at,
            cancellation: None,
        }
    }

    fn apply(&mut self, event: &Event, happened: &PolicyEvent) {
        use PolicyEvent::*;
        match *happened {
            PolicyIssued { .. } => {}
            PolicyAccountTyped {} => self.account_typed = true,
            PolicyPremiumChanged { premium_cents, currency } => {
                (self.terms.premium_cents, self.terms.currency) = (premium_cents, currency);
            }
            PolicyTermsChanged { ref terms, window_closes_at } => {
                self.rescheduled |=
                    (terms.starts_on, terms.frequency) != (self.terms.starts_on, self.terms.frequency);
                self.end_overruled &= terms.ends_on == self.terms.ends_on;
                (self.terms, self.window_closes_at) = (terms.clone(), window_closes_at);
            }
            PolicyAccountChanged { .. } => {
                self.record = event.position;
                self.account_changes.push(event.position);
            }
            PolicyDetailsChanged { .. } | PolicyCorrectionConfirmed {} => self.record = event.position,
            PolicyLapsed { imported } | PolicyReinstated { imported } => {
                self.lapsed = matches!(happened, PolicyLapsed { .. });
                self.lapsed_in_book = if imported { self.lapsed } else { self.lapsed_in_book };
            }
            PolicyEnded { on } => self.ended_on = Some(on),
            PolicyEndOverruled { on } => (self.ended_on, self.end_overruled) = (on, true),
            PolicyHeld {} => self.held = true,
            PolicyReleased { .. } => self.held = false,
            PolicyholderErased { .. } => self.erased = true,
            PolicyPaymentStopped(ref by) => self.stop = Some(by.clone().into()),
            PolicyPaymentResumed {} => self.stop = None,
            CoolingOffEnded {} => self.window_closes_at = None,
            PolicyCancelledInCoolingOff { received_on, at, refund_late_at } => {
                self.cancellation =
                    Some(Cancellation { position: event.position, received_on, at, refund_late_at });
            }
        }
    }

    /// The last day of cover, whether the book gave it or a person did.
    pub fn last_day(&self) -> Option<Date> {
        self.terms.ends_on.filter(|_| !self.end_overruled).into_iter().chain(self.ended_on).min()
    }

    pub fn standing(&self, today: Date) -> PolicyStatus {
        if self.cancellation.is_some() {
            PolicyStatus::Cancelled
        } else if self.last_day().is_some_and(|last| last < today) {
            PolicyStatus::Ended
        } else if self.lapsed {
            PolicyStatus::Lapsed
        } else {
            PolicyStatus::InForce
        }
    }

    /// The events that chose the account in this record. Empty if it is the account the policy was issued with.
    pub fn account_changes_behind(&self, record: RecordId) -> Vec<Position> {
        self.account_changes.iter().copied().filter(|&change| change <= record).collect()
    }
}

/// A policy's note that its method is stopped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoppedBy {
    pub stop: Tag,
    pub reason: Reason,
}

impl StoppedBy {
    /// Carried by the event with which a policy notes this stop.
    pub fn policies_tag(stop: &Tag) -> Tag {
        Tag::new("stopped-by", stop.name())
    }
}
