//! What a policy's terms make owed, worked out the slow way: one day after another, from its start.

use chrono::{Datelike, NaiveDate};
use std::collections::BTreeMap;

/// A premium in cents, and the months that it is for.
pub type Tariff = (i64, u32);

#[derive(Clone, Debug, Default)]
pub struct Calendar {
    pub start: NaiveDate,
    pub end: Option<NaiveDate>,
    /// Each from its day on. The first counts for all earlier days too.
    pub tariffs: Vec<(NaiveDate, Tariff)>,
}

#[derive(Clone, Copy, Debug)]
pub struct Day {
    pub date: NaiveDate,
    /// The first day of its instalment.
    pub instalment: NaiveDate,
    pub is_insured: bool,
    premium_cents: i64,
    of_days: i64,
}

/// Whether a date is that day of its month, or the last of a month that is too short to have it.
fn is_day(date: NaiveDate, day: u32) -> bool {
    date.day() == day || (date.day() < day && date.succ_opt().unwrap().day() == 1)
}

impl Calendar {
    /// `None` is from the start. The latest tariff with another day corrects its day.
    pub fn set(&mut self, tariff: Tariff, from: Option<NaiveDate>) {
        let from = from.unwrap_or(NaiveDate::MIN);
        if self.tariffs.len() > 1 && self.latest() == tariff {
            self.tariffs.pop();
        }
        self.tariffs.retain(|(day, _)| *day < from);
        self.tariffs.push((from, tariff));
    }

    pub fn latest(&self) -> Tariff {
        self.tariffs.last().unwrap().1
    }

    pub fn on(&self, date: NaiveDate) -> Tariff {
        self.tariffs.iter().rfind(|(from, _)| *from <= date).unwrap().1
    }

    /// Every day from the start, for ever.
    pub fn days(&self) -> impl Iterator<Item = Day> {
        let (mut months, mut due_day) = (0, 0);
        let (mut instalment, mut of_days) = (self.start, 0);
        self.start.iter_days().map(move |date| {
            let (premium_cents, months_now) = self.on(date);
            if months_now != months {
                due_day = if is_day(date, self.start.day()) { self.start.day() } else { date.day() };
            }
            if months_now != months || (date - instalment).num_days() == of_days {
                let mut due_days = date.iter_days().skip(1).filter(|later| is_day(*later, due_day));
                (months, instalment) = (months_now, date);
                of_days = (due_days.nth(months as usize - 1).unwrap() - date).num_days();
            }
            Day {
                date,
                instalment,
                is_insured: self.end.is_none_or(|end| date <= end),
                premium_cents,
                of_days,
            }
        })
    }

    /// What the insured ones of some days cost. Each instalment is rounded down once.
    pub fn price(days: impl Iterator<Item = Day>) -> i64 {
        let mut instalments = BTreeMap::<(NaiveDate, i64), i64>::new();
        for day in days.filter(|day| day.is_insured) {
            *instalments.entry((day.instalment, day.of_days)).or_default() += day.premium_cents;
        }
        instalments.into_iter().map(|((_, days), sum)| sum / days).sum()
    }
}
