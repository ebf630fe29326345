//! A policy's premium and frequency over time.

use super::{instalment::Cover, terms::Frequency};
use engine::{Date, Position, day_in_words};
use serde::{Deserialize, Serialize};

/// What one instalment costs, and how long it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rate {
    pub premium_cents: i64,
    pub frequency: Frequency,
}

/// From when a new rate counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Applies {
    /// It replaces every earlier rate, even if the start moves later on.
    FromTheStart,
    /// The book gave this day.
    From(Date),
    /// The book gave no day, and the next instalment started on this one.
    FromNextInstalment(Date),
}

impl Applies {
    pub(super) fn in_words(self) -> String {
        match self {
            Self::FromTheStart => "from the start".into(),
            Self::From(day) | Self::FromNextInstalment(day) => format!("from {}", day_in_words(day)),
        }
    }
}

/// A rate that the book gives although it is known already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Restated {
    /// Today's, with no day, while another is dated ahead. It does not take that one back.
    Current,
    /// The one that counts already, with a later day. That may be a correction, or just the day of a renewal.
    WithALaterDay,
    /// One that a later rate has replaced, as an older export has it.
    Replaced,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rates {
    pub first: Rate,
    /// Each with its first day, in order.
    pub later: Vec<(Date, Rate)>,
    /// The day that the book gave for the latest rate, if it gave one.
    pub effective_from: Option<Date>,
}

impl Rates {
    pub fn new(first: Rate) -> Self {
        Self { first, later: Vec::new(), effective_from: None }
    }

    pub fn latest(&self) -> Rate {
        self.later.last().map_or(self.first, |(_, rate)| *rate)
    }

    pub fn on(&self, day: Date) -> Rate {
        self.later.iter().rfind(|(from, _)| *from <= day).map_or(self.first, |(_, rate)| *rate)
    }

    /// A rate replaces all that was said about the time from its day on. The latest rate with another day corrects
    /// that day: "105.00 from 1 April" after "105.00 from 1 March" leaves March at the old premium.
    pub fn set(&mut self, rate: Rate, applies: Applies) {
        let (Applies::From(day) | Applies::FromNextInstalment(day)) = applies else {
            *self = Self::new(rate);
            return;
        };
        self.later.pop_if(|(_, latest)| *latest == rate);
        self.later.retain(|(from, _)| *from < day);
        self.later.push((day, rate));
        self.effective_from = (applies == Applies::From(day)).then_some(day);
    }

    pub fn restated(&self, rate: Rate, effective_from: Option<Date>, today: Date) -> Option<Restated> {
        let &(since, latest) = self.later.last()?;
        match effective_from {
            Some(day) if rate == latest => (since <= today && since < day).then_some(Restated::WithALaterDay),
            Some(day) => (day < since && rate == self.on(day)).then_some(Restated::Replaced),
            None => (rate != latest && self.effective_from > Some(today) && rate == self.on(today))
                .then_some(Restated::Current),
        }
    }

    /// The first day on which the two may differ.
    pub fn first_difference(&self, other: &Self) -> Option<Date> {
        if self.first != other.first {
            return Some(Date::MIN);
        }
        let same = self.later.iter().zip(&other.later).take_while(|(one, other)| one == other).count();
        [self, other].into_iter().filter_map(|rates| Some(rates.later.get(same)?.0)).min()
    }

    /// The sum of the premium that counts on each of these days.
    pub(super) fn cent_days(&self, cover: Cover) -> i64 {
        let (mut sum, mut from) = (0, cover.from);
        for &(next, _) in self.later.iter().filter(|(next, _)| cover.from < *next && *next <= cover.to) {
            sum += self.on(from).premium_cents * (next - from).num_days();
            from = next;
        }
        sum + self.on(from).premium_cents * Cover { from, ..cover }.days()
    }
}

/// Owed 0.1.0 recorded changes of rate with no day. The next comparison gives each its day.
#[derive(Clone, Debug)]
pub struct UndatedRates {
    /// The rates up to the first of them.
    pub known: Rates,
    pub changes: Vec<(Position, Rate)>,
}
