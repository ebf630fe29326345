//! What a policy's dated terms make owed: its instalments, and the price of any days of cover.

use super::state::Policy;
use chrono::{Datelike, Days};
use engine::{Date, Period, Result, day_in_words};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const DAY: Days = Days::new(1);

/// Days of cover, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, specta::Type)]
pub struct Cover {
    pub from: Date,
    pub to: Date,
}

impl Cover {
    /// `None` if there is no such day.
    pub fn between(from: Date, to: Date) -> Option<Self> {
        (from <= to).then_some(Self { from, to })
    }

    pub(super) fn days(self) -> i64 {
        (self.to - self.from).num_days() + 1
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.from <= other.to && other.from <= self.to
    }

    /// The stretches that none of the others cover, in order.
    pub fn without(self, others: impl IntoIterator<Item = Self>) -> Vec<Self> {
        let mut others: Vec<Self> = others.into_iter().filter(|other| self.overlaps(*other)).collect();
        others.sort_unstable();
        let (mut rest, mut from) = (Vec::new(), self.from);
        for other in others {
            rest.extend(Self::between(from, other.from - DAY));
            from = from.max(other.to + DAY);
        }
        rest.extend(Self::between(from, self.to));
        rest
    }
}

impl std::fmt::Display for Cover {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "from {} to {}", day_in_words(self.from), day_in_words(self.to))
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
    /// The instalment starts inside cover that was paid outside Owed, and ends after it.
    PartlyPaid,
    Lapsed,
    Ended,
    Cancelled,
}

#[derive(Clone, Copy)]
struct Instalment {
    /// A new frequency cuts it short.
    cover: Cover,
    /// Its whole length, over which its premium is spread.
    days: i64,
}

impl Policy {
    /// The days that a period's run bills, or why it bills none.
    pub fn instalment(&self, period: Period) -> Result<Cover, Exclusion> {
        let (start, last, cover) = (self.terms.starts_on, self.last_day(), self.cover_of(period));
        let ended =
            last.is_some_and(|last| last < cover.map_or_else(|| period.day(start.day()), |it| it.from));
        let cover = match cover {
            _ if self.cancellation.is_some() => return Err(Exclusion::Cancelled),
            _ if ended => return Err(Exclusion::Ended),
            _ if self.lapsed => return Err(Exclusion::Lapsed),
            None if period < Period::of(start) => return Err(Exclusion::NotStarted),
            None => return Err(Exclusion::NotDue),
            Some(cover) => Cover { to: last.map_or(cover.to, |last| last.min(cover.to)), ..cover },
        };
        match self.terms.paid_until {
            Some(paid) if paid >= cover.to => Err(Exclusion::PaidUp),
            Some(paid) if paid >= cover.from => Err(Exclusion::PartlyPaid),
            _ => Ok(cover),
        }
    }

    /// The days of the instalments that start in a period, whether or not the policy lasts that long. There are two
    /// only where the frequency changes within the month.
    pub fn cover_of(&self, period: Period) -> Option<Cover> {
        Cover::between(self.first_day_from(period), self.first_day_from(period.plus(1)) - DAY)
    }

    /// The day on which the first instalment of this period or a later one starts.
    pub fn first_day_from(&self, period: Period) -> Date {
        let eve = period.day(1) - DAY;
        if eve < self.terms.starts_on { self.terms.starts_on } else { self.instalment_on(eve).cover.to + DAY }
    }

    /// The period in which the instalment of a day starts.
    pub fn period_of(&self, day: Date) -> Period {
        Period::of(self.instalment_on(day.max(self.terms.starts_on)).cover.from)
    }

    /// What these days cost: pro rata by day, rounded down, and nothing before the start or after the end.
    pub fn price(&self, cover: Cover) -> i64 {
        self.shares(cover).map(|(instalment, cent_days)| cent_days / instalment.days).sum()
    }

    /// As [`Self::price`], for covers that are billed one after another. Each instalment is rounded only once, so
    /// its parts add up to its premium.
    pub fn pricing(&self) -> impl FnMut(Cover) -> i64 {
        let mut counted = BTreeMap::<Date, i64>::new();
        move |cover| {
            let part = |(instalment, cent_days): (Instalment, i64)| {
                let so_far = counted.entry(instalment.cover.from).or_default();
                let before = std::mem::replace(so_far, *so_far + cent_days);
                *so_far / instalment.days - before / instalment.days
            };
            self.shares(cover).map(part).sum()
        }
    }

    /// Each instalment with insured days in this cover, and the sum of the premium that counts on those days.
    fn shares(&self, cover: Cover) -> impl Iterator<Item = (Instalment, i64)> {
        let mut from = cover.from.max(self.terms.starts_on);
        let to = self.last_day().map_or(cover.to, |last| last.min(cover.to));
        std::iter::from_fn(move || {
            let instalment = (from <= to).then(|| self.instalment_on(from))?;
            let part = Cover { from, to: to.min(instalment.cover.to) };
            from = part.to + DAY;
            Some((instalment, self.rates.cent_days(part)))
        })
    }

    /// Instalments follow from the start, and from each day on which the frequency changes.
    fn instalment_on(&self, day: Date) -> Instalment {
        let start = self.terms.starts_on;
        let (mut since, mut frequency, mut until) = (start, self.rates.on(start).frequency, Date::MAX);
        for &(from, rate) in self.rates.later.iter().filter(|(from, _)| *from > start) {
            match rate.frequency == frequency {
                true => {}
                false if from <= day => (since, frequency) = (from, rate.frequency),
                false => {
                    until = from;
                    break;
                }
            }
        }
        // A policy of the 31st stays one, even if its new frequency begins on 28 February.
        let anchor = if Period::of(since).day(start.day()) == since { start.day() } else { since.day() };
        let (period, months) = (Period::of(day), frequency.months());
        let age = period.months_since(Period::of(since)) - i32::from(day < period.day(anchor));
        let first = Period::of(since).plus(age - age % months);
        let (from, next) = (first.day(anchor), first.plus(months).day(anchor));
        Instalment { cover: Cover { from, to: next.min(until) - DAY }, days: (next - from).num_days() }
    }
}
