//! Which instalment of a policy starts in a period, if any.

use super::state::Policy;
use chrono::{Datelike, Days};
use engine::{Date, Money, Period, Result};
use serde::{Deserialize, Serialize};

/// The longest instalment, and so the furthest that another period's cover can reach.
const MONTHS_OF_COVER_MAX: i32 = 12;

/// The other periods whose premiums may cover days of an instalment that starts in this one.
pub fn periods_near(period: Period) -> impl Iterator<Item = Period> {
    period
        .plus(-MONTHS_OF_COVER_MAX)
        .through(period.plus(MONTHS_OF_COVER_MAX))
        .filter(move |other| *other != period)
}

/// The days that one premium pays for, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Cover {
    pub from: Date,
    pub to: Date,
}

impl Cover {
    fn days(self) -> i64 {
        (self.to - self.from).num_days() + 1
    }
}

/// Why a run bills a policy nothing.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, specta::Type, strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Exclusion {
    NotStarted,
    NotDue,
    PaidUp,
    /// The instalment starts inside paid cover and ends after it. Billing it would bill days twice.
    PartlyPaid,
    Lapsed,
    Ended,
    Cancelled,
}

impl Policy {
    /// `billed` is the cover of the premiums of other periods. It matters only once a policy is `rescheduled`:
    /// until then instalments follow from the start date, and cannot overlap.
    pub fn instalment(&self, period: Period, billed: &[Cover]) -> Result<Cover, Exclusion> {
        let (start, months) = (self.terms.starts_on, self.terms.frequency.months());
        let from = period.day(start.day());
        let to = period.plus(months).day(start.day()) - Days::new(1);
        let to = self.last_day().map_or(to, |last| to.min(last));
        if self.cancellation.is_some() {
            return Err(Exclusion::Cancelled);
        } else if to < from {
            return Err(Exclusion::Ended);
        } else if self.lapsed {
            return Err(Exclusion::Lapsed);
        } else if from < start {
            return Err(Exclusion::NotStarted);
        }

        // After a change of frequency the new cycle starts where billed cover ends, so that no day is left out.
        let billed_until = billed.iter().filter(|cover| cover.from < from).map(|cover| cover.to).max();
        let first = match billed_until {
            Some(until) if until >= from => return Err(Exclusion::PaidUp),
            Some(until) if until >= Period::of(until).day(start.day()) => Period::of(until).plus(1),
            Some(until) => Period::of(until),
            None => Period::of(start),
        };
        if period.months_since(first) % months != 0 {
            return Err(Exclusion::NotDue);
        }
        let overlaps_later = billed.iter().any(|cover| (from..=to).contains(&cover.from));
        match self.terms.paid_until {
            Some(paid) if paid >= to => Err(Exclusion::PaidUp),
            Some(paid) if paid >= from => Err(Exclusion::PartlyPaid),
            _ if overlaps_later => Err(Exclusion::PartlyPaid),
            _ => Ok(Cover { from, to }),
        }
    }

    /// The days of an instalment that lie beyond `paid_until`, and their share of the premium, rounded down.
    pub fn unpaid_rest(&self, period: Period, billed: &[Cover]) -> Option<(Cover, Money)> {
        let mut unpaid = self.clone();
        let (paid, whole) = (unpaid.terms.paid_until.take()?, unpaid.instalment(period, billed).ok()?);
        let rest = Cover { from: paid + Days::new(1), ..whole };
        let cents = self.terms.premium_cents * rest.days() / self.days_of_instalment(whole.from);
        (paid >= whole.from && cents > 0).then_some((rest, Money { cents, ..self.terms.premium() }))
    }

    /// The policy ends before half of the instalment is over.
    pub fn cuts_short(&self, cover: Cover) -> bool {
        self.last_day() == Some(cover.to) && 2 * cover.days() < self.days_of_instalment(cover.from)
    }

    fn days_of_instalment(&self, from: Date) -> i64 {
        (Period::of(from).plus(self.terms.frequency.months()).day(self.terms.starts_on.day()) - from)
            .num_days()
    }
}
