//! What a policy's events add up to.

use super::{
    account_events::AccountEvent,
    events::PolicyEvent,
    instalment::Exclusion,
    rates::{Applies, Rates, UndatedRates},
    terms::{BookTerms, Terms},
};
use crate::domain::ids::{PolicyId, SubjectIds};
use engine::{
    Date, Event, Instant, Period, Position, RailName, Reason, RecordId, Result, Stream, Tag, in_order,
};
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
    /// The latest. The premium and frequency of a given day are in `rates`.
    pub terms: Terms,
    /// What the book last said, if a person has entered other terms since.
    pub in_book: Option<Box<BookTerms>>,
    pub rates: Rates,
    pub undated: Option<Box<UndatedRates>>,
    /// Charges less credits that are in no premium or payout yet.
    pub balance_cents: i64,
    /// The parts of premiums that people have stated as paid outside Owed.
    pub paid_elsewhere_cents: i64,
    /// What the payouts of its credits come to.
    pub refunded_cents: i64,
    /// The last day that an admin has billed or waived apart from any premium.
    decided_until: Option<Date>,
    /// The event that last changed `paid_until`.
    pub paid_until_said: Position,
    /// A person has recorded it.
    pub died: bool,
    /// The start or the frequency has changed, so earlier instalments need not line up with later ones.
    pub rescheduled: bool,
    /// Each rail that it has moved off, and when.
    pub rails_left: Vec<(Option<RailName>, Position)>,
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
        if let Some(policy) = policy.as_mut().filter(|_| stream.events.len() > 1) {
            stream.of().try_for_each(|member| member.map(|(_, entry)| policy.enter(entry)))?;
        }
        Ok(policy)
    }

    fn enter(&mut self, entry: &AccountEvent) {
        self.balance_cents += entry.cents();
        match *entry {
            AccountEvent::CreditRefunded { amount } => self.refunded_cents += amount.cents,
            AccountEvent::PaidElsewhere { amount, .. } => self.paid_elsewhere_cents -= amount.cents,
            AccountEvent::CoverCharged { cover, .. } | AccountEvent::CoverWaived { cover, .. } => {
                self.decided_until = self.decided_until.max(Some(cover.to))
            }
            _ => {}
        }
    }

    /// Until a rate has its day, it is taken to count from the start.
    fn take_terms(&mut self, terms: Terms, applies: Option<Applies>, position: Position) {
        let (before, rate) = (std::mem::replace(&mut self.terms, terms), self.terms.rate());
        self.rescheduled |= (before.starts_on, before.frequency) != (self.terms.starts_on, rate.frequency);
        match applies.or((before.currency != self.terms.currency).then_some(Applies::FromTheStart)) {
            Some(applies) => {
                self.undated = None;
                self.rates.set(rate, applies);
            }
            None if rate != before.rate() => {
                let known = std::mem::replace(&mut self.rates, Rates::new(rate));
                let undated =
                    self.undated.get_or_insert_with(|| UndatedRates { known, changes: Vec::new() }.into());
                undated.changes.push((position, rate));
            }
            None => {}
        }
    }

    fn date_a_rate(&mut self, applies: Applies) {
        let Some(mut undated) = self.undated.take() else { return };
        undated.known.set(undated.changes.remove(0).1, applies);
        match undated.changes.is_empty() {
            true => self.rates = undated.known,
            false => self.undated = Some(undated),
        }
    }

    fn issued(id: PolicyId, position: Position, terms: Terms, window_closes_at: Option<Instant>) -> Self {
        Self {
            id,
            issued: position,
            rates: Rates::new(terms.rate()),
            terms,
            in_book: None,
            undated: None,
            balance_cents: 0,
            refunded_cents: 0,
            paid_elsewhere_cents: 0,
            decided_until: None,
            paid_until_said: position,
            died: false,
            rescheduled: false,
            rails_left: Vec::new(),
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
            PolicyPremiumChanged { premium_cents, currency, frequency, applies } => {
                let frequency = frequency.unwrap_or(self.terms.frequency);
                self.take_terms(
                    Terms { premium_cents, currency, frequency, ..self.terms.clone() },
                    applies,
                    event.position,
                );
            }
            PolicyPremiumDated { applies } => self.date_a_rate(applies),
            PolicyBookNoted { ref book } => self.in_book.clone_from(book),
            PolicyholderDied {} => self.died = true,
            PolicyTermsChanged { ref terms, window_closes_at } => {
                self.end_overruled &= terms.ends_on == self.terms.ends_on;
                if terms.paid_until != self.terms.paid_until {
                    self.paid_until_said = event.position;
                }
                if terms.rail != self.terms.rail {
                    self.rails_left.push((self.terms.rail, in_order(event.position)));
                }
                self.window_closes_at = window_closes_at;
                self.take_terms(terms.clone(), None, event.position);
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
            PolicyEndOverruled { on } => {
                (self.ended_on, self.end_overruled, self.died) = (on, true, self.died && on.is_some())
            }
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

    /// Without the terms, lapse, end or cancellation that a person entered.
    pub fn as_in_the_book(&self) -> Self {
        Self {
            terms: self.in_book.as_ref().map_or(self.terms.clone(), |book| book.applied_to(&self.terms)),
            lapsed: self.lapsed_in_book,
            ended_on: None,
            end_overruled: false,
            cancellation: None,
            ..self.clone()
        }
    }

    /// A person has recorded it, or a bank has said so.
    pub fn holder_has_died(&self) -> bool {
        self.died || self.stop.as_ref().is_some_and(|stopped| stopped.reason.code == "holder_deceased")
    }

    /// Whether a period's premium is simply its instalment and any charges, so that billing it takes no look at other premiums.
    pub fn is_plain_in(&self, period: Period) -> bool {
        self.balance_cents >= 0
            && !self.rescheduled
            && self.undated.is_none()
            && self.decided_until.is_none_or(|last| Period::of(last) < period)
    }

    /// Whether a run that bills no instalment, for this reason, collects a balance by itself. An increase that is dated
    /// ahead waits for its month.
    pub fn bills_a_balance_alone(&self, period: Period, why: Exclusion) -> bool {
        match why {
            Exclusion::NotDue | Exclusion::PaidUp => {
                // A rate that begins with an instalment has repriced nothing, so the balance is not its doing.
                let frequency_on = |day| self.rates.on(day).frequency;
                let renews = |day: Date| {
                    self.first_day_from(Period::of(day)) == day
                        && day.pred_opt().map(frequency_on) == Some(frequency_on(day))
                };
                self.rates.effective_from.is_none_or(|day| Period::of(day) <= period || renews(day))
            }
            Exclusion::Lapsed | Exclusion::Ended => true,
            Exclusion::NotStarted | Exclusion::PartlyPaid | Exclusion::Cancelled => false,
        }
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
