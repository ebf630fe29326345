//! What can happen to a policy, and to the refund that its cancellation causes.

use super::{
    rates::Applies,
    state::StoppedBy,
    terms::{BookTerms, CollectionDay, Frequency, Terms},
};
use crate::domain::{
    cause::Explained,
    ids::{PolicyId, SubjectIds},
    month_tags,
    person::Correction,
    rail::KnownRail,
    record::Record,
};
use chrono_tz::Tz;
use engine::{
    BY_ADMIN, BY_STAFF, BY_WORKER, BY_WORKER_OR_ADMIN, BY_WORKER_OR_STAFF, Currency, Date, Event, Family,
    Instant, Kind, Money, Period, RecordId, Result, Tag, day_in_words, time_in_words,
};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum PolicyEvent {
    /// Its record holds the person. A policy that arrives with its cooling-off over has no `window_closes_at`.
    PolicyIssued {
        terms: Terms,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        window_closes_at: Option<Instant>,
    },
    /// On a team store, a person typed the account that the policy was issued with.
    PolicyAccountTyped {},
    /// Owed 0.1.0 gave neither frequency nor day.
    PolicyPremiumChanged {
        premium_cents: i64,
        currency: Currency,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        frequency: Option<Frequency>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        applies: Option<Applies>,
    },
    /// Of the oldest change of premium or frequency that was recorded with no day.
    PolicyPremiumDated {
        applies: Applies,
    },
    /// A change to any term but the premium. It holds all terms as they are afterwards.
    PolicyTermsChanged {
        terms: Terms,
        window_closes_at: Option<Instant>,
    },
    /// What the book says, where a person has entered other terms. `None` once the two agree again.
    PolicyBookNoted {
        book: Option<Box<BookTerms>>,
    },
    /// Money now comes from somewhere else. Its record holds the whole person.
    PolicyAccountChanged {
        imported: bool,
    },
    /// A name, address or mandate. Its record holds the whole person.
    PolicyDetailsChanged {
        imported: bool,
    },
    /// An imported book now agrees with a person's earlier correction. Its record holds the whole person.
    PolicyCorrectionConfirmed {},
    PolicyLapsed {
        imported: bool,
    },
    PolicyReinstated {
        imported: bool,
    },
    /// `on` is the last day of cover.
    PolicyEnded {
        on: Date,
    },
    /// A person moved the end date beyond the book's, or removed it. That holds until the book gives another date.
    PolicyEndOverruled {
        on: Option<Date>,
    },
    /// The end of the cover is an event of its own.
    PolicyholderDied {},
    PolicyHeld {},
    PolicyReleased {
        arrears_waived: bool,
    },
    /// Its payment method is stopped. The stop is a subject of its own, which all policies on that method share.
    PolicyPaymentStopped(StoppedBy),
    /// It has another method now, or the stop is over.
    PolicyPaymentResumed {},
    CoolingOffEnded {},
    /// These records are deleted next. `verify` reports any other missing record, unless it was redacted.
    PolicyholderErased {
        #[serde(default)]
        records: Vec<RecordId>,
    },
    PolicyCancelledInCoolingOff {
        received_on: Date,
        at: Instant,
        refund_late_at: Instant,
    },
}

impl Family for PolicyEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("PolicyIssued", &["policy"], BY_WORKER_OR_STAFF).tagged(&["like"]),
        Kind::new("PolicyAccountTyped", &["policy"], BY_STAFF),
        Kind::new("PolicyPremiumChanged", &["policy"], BY_WORKER_OR_ADMIN),
        Kind::new("PolicyPremiumDated", &["policy"], BY_WORKER_OR_STAFF),
        Kind::new("PolicyholderDied", &["policy"], BY_STAFF),
        Kind::new("PolicyTermsChanged", &["policy"], BY_WORKER_OR_ADMIN),
        Kind::new("PolicyBookNoted", &["policy"], BY_WORKER_OR_ADMIN),
        Kind::new("PolicyAccountChanged", &["policy"], BY_WORKER_OR_STAFF),
        Kind::new("PolicyDetailsChanged", &["policy"], BY_WORKER_OR_STAFF),
        Kind::new("PolicyCorrectionConfirmed", &["policy"], BY_WORKER_OR_ADMIN),
        Kind::new("PolicyLapsed", &["policy"], BY_WORKER_OR_STAFF),
        Kind::new("PolicyReinstated", &["policy"], BY_WORKER_OR_STAFF),
        Kind::new("PolicyEnded", &["policy"], BY_STAFF),
        Kind::new("PolicyEndOverruled", &["policy"], BY_STAFF),
        Kind::new("PolicyHeld", &["policy"], BY_STAFF),
        Kind::new("PolicyReleased", &["policy"], BY_STAFF),
        Kind::new("PolicyholderErased", &["policy"], BY_ADMIN),
        Kind::new("PolicyPaymentStopped", &["policy"], BY_WORKER),
        Kind::new("PolicyPaymentResumed", &["policy"], BY_WORKER_OR_STAFF),
        Kind::new("CoolingOffEnded", &["policy"], BY_WORKER),
        Kind::new("PolicyCancelledInCoolingOff", &["policy"], BY_STAFF).tagged(&["cancelled"]),
    ];

    fn tags(&self, subject: &Tag) -> Vec<Tag> {
        match self {
            Self::PolicyIssued { .. } => {
                subject.policy().iter().map(|policy| policy.likeness_tag()).collect()
            }
            Self::PolicyPaymentStopped(by) => vec![StoppedBy::policies_tag(&by.stop)],
            Self::PolicyCancelledInCoolingOff { received_on, .. } => {
                vec![month_tags::cancelled(Period::of(*received_on))]
            }
            _ => Vec::new(),
        }
    }

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        let source = |imported: &bool| if *imported { " by an import" } else { "" };
        match self {
            Self::PolicyIssued { terms, .. } => format!("The policy was issued: {}.", terms_in_words(terms)),
            Self::PolicyAccountTyped {} => {
                "Its account was typed in, so payouts to it need a second person.".into()
            }
            Self::PolicyPremiumChanged { premium_cents, currency, frequency, applies } => {
                let premium = Money::new(*premium_cents, *currency);
                match frequency.zip(*applies) {
                    Some((frequency, applies)) => {
                        format!("The premium became {premium} {frequency}, {}.", applies.in_words())
                    }
                    None => format!("The premium became {premium}."),
                }
            }
            Self::PolicyPremiumDated { applies } => {
                format!("An earlier change of premium or frequency counts {}.", applies.in_words())
            }
            Self::PolicyholderDied {} => "The holder's death was recorded.".into(),
            Self::PolicyTermsChanged { terms, .. } => format!("The terms became: {}.", terms_in_words(terms)),
            Self::PolicyBookNoted { book: Some(_) } => {
                "The terms that a person entered hold until the book says something new.".into()
            }
            Self::PolicyBookNoted { book: None } => "The book and the terms agree again.".into(),
            Self::PolicyAccountChanged { imported } => {
                format!("The account was changed{}.", source(imported))
            }
            Self::PolicyDetailsChanged { imported } => {
                format!("The holder's details were changed{}.", source(imported))
            }
            Self::PolicyCorrectionConfirmed {} => {
                "An import confirmed details that a person had corrected.".into()
            }
            Self::PolicyLapsed { imported } => {
                format!("The policy was marked as lapsed{}.", source(imported))
            }
            Self::PolicyReinstated { imported } => {
                format!("The policy's lapse was lifted{}.", source(imported))
            }
            Self::PolicyEnded { on } => {
                format!("The policy was ended, with cover until {}.", day_in_words(*on))
            }
            Self::PolicyEndOverruled { on: Some(on) } => {
                format!("The end was moved, so that cover runs until {}.", day_in_words(*on))
            }
            Self::PolicyEndOverruled { on: None } => "The end date was removed.".into(),
            Self::PolicyHeld {} => "Collection was put on hold.".into(),
            Self::PolicyReleased { arrears_waived: true } => {
                "Collection was released, and the arrears waived.".into()
            }
            Self::PolicyReleased { .. } => {
                "Collection was released, with any arrears to be collected.".into()
            }
            Self::PolicyholderErased { .. } => "The holder's personal data and all notes were erased.".into(),
            Self::PolicyPaymentStopped(by) => format!(
                "Its payment method was stopped: {}. Nothing is collected until it is put right.",
                by.reason.in_words()
            ),
            Self::PolicyPaymentResumed {} => "Its premiums can be collected again.".into(),
            Self::CoolingOffEnded {} => "The cooling-off period ended.".into(),
            Self::PolicyCancelledInCoolingOff { received_on, .. } => {
                format!(
                    "The policy was cancelled in cooling-off, by a notice received on {}.",
                    day_in_words(*received_on)
                )
            }
        }
    }
}

impl PolicyEvent {
    /// The event for a person's correction of a policy's record, if it changes anything. The new record keeps what
    /// was last imported, so that a stale export cannot undo the correction.
    pub fn correction(policy: &PolicyId, record: &Record, correction: &Correction) -> Result<Option<Event>> {
        let before = record.person.clone().unwrap_or_default();
        let after = correction.applied_to(&before)?;
        let event = match () {
            _ if after == *before => return Ok(None),
            _ if after.same_account(&before) => Self::PolicyDetailsChanged { imported: false },
            _ => Self::PolicyAccountChanged { imported: false },
        };
        let imported = record.imported.clone().or(Some(before));
        Ok(Some(event.on(&policy.tag()).with(Record { imported, ..Record::person(after) })))
    }
}

fn terms_in_words(terms: &Terms) -> String {
    let mut parts =
        vec![format!("{} {} from {}", terms.premium(), terms.frequency, day_in_words(terms.starts_on))];
    parts.extend(terms.ends_on.map(|day| format!("until {}", day_in_words(day))));
    parts.extend(terms.paid_until.map(|day| format!("paid until {}", day_in_words(day))));
    parts.extend(terms.rail.map(|rail| format!("through {}", rail.in_words())));
    parts.extend(terms.collection_day.map(|day| match day {
        CollectionDay::Day(day) => format!("due on day {day}"),
        CollectionDay::Start => "due as each instalment starts".into(),
    }));
    let tax = terms.tax.as_ref().map(|tax| Money::new(tax.within(terms.premium_cents), terms.currency));
    parts.extend(tax.map(|tax| format!("with {tax} of tax in it")));
    parts.join(", ")
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RefundWait {
    CollectionInFlight,
    ReturnWindowUntil(Instant),
    /// The bank has reported a return that may be of one of the premiums.
    UnclearReturn,
}

/// On the policy's subject. Each payout that a refund causes opens with `CoolingOffRefundIssued`, on its own.
#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum RefundEvent {
    CoolingOffRefundDeferred { wait: RefundWait, amount_cents: i64 },
    CoolingOffRefundEscalated {},
    CoolingOffRefundCompleted { payouts: u32 },
    CoolingOffNothingToRefund {},
}

impl Family for RefundEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("CoolingOffRefundDeferred", &["policy"], BY_WORKER),
        Kind::new("CoolingOffRefundEscalated", &["policy"], BY_WORKER),
        Kind::new("CoolingOffRefundCompleted", &["policy"], BY_WORKER_OR_STAFF),
        Kind::new("CoolingOffNothingToRefund", &["policy"], BY_WORKER),
    ];

    fn sentence(&self, _: &Tag, zone: Tz) -> String {
        match self {
            Self::CoolingOffRefundDeferred { wait: RefundWait::CollectionInFlight, .. } => {
                "The refund waits until it is known whether a premium was collected.".into()
            }
            Self::CoolingOffRefundDeferred { wait: RefundWait::ReturnWindowUntil(until), .. } => {
                format!(
                    "The refund waits until {}, as the premium may still come back.",
                    time_in_words(zone, *until)
                )
            }
            Self::CoolingOffRefundDeferred { wait: RefundWait::UnclearReturn, .. } => {
                "The refund waits until a person has said which payment a return is of.".into()
            }
            Self::CoolingOffRefundEscalated {} => {
                "Cover was paid outside Owed, so a person must state the amount and account of its refund."
                    .into()
            }
            Self::CoolingOffRefundCompleted { .. } => {
                "Everything to be refunded is on the payout list.".into()
            }
            Self::CoolingOffNothingToRefund {} => {
                "Nothing was collected and kept, so nothing is refunded.".into()
            }
        }
    }
}
