//! Instants, billing periods and TARGET business days.

use crate::{Invalid, Result};
use arrayvec::ArrayString;
use chrono::{DateTime, Datelike, Days, NaiveDate, NaiveTime, TimeDelta, TimeZone, Utc, Weekday};
use chrono_tz::Tz;
use std::{fmt, str::FromStr};

/// Business time is kept to the whole second.
pub type Instant = DateTime<Utc>;
pub type Date = NaiveDate;
pub type Zone = Tz;

pub fn instant(unix_seconds: i64) -> Instant {
    DateTime::from_timestamp(unix_seconds, 0).unwrap_or(DateTime::<Utc>::MAX_UTC)
}

/// The moment at which a day reaches `hour` o'clock in a zone. An hour that the clocks skip counts as the next.
pub fn local_time(zone: Tz, day: Date, hour: u32) -> Instant {
    let wanted = day.and_time(NaiveTime::MIN) + TimeDelta::hours(hour.into());
    (0..48)
        .find_map(|skipped| zone.from_local_datetime(&(wanted + TimeDelta::hours(skipped))).earliest())
        .expect("no zone skips two days")
        .to_utc()
}

pub fn local_day(zone: Tz, at: Instant) -> Date {
    at.with_timezone(&zone).date_naive()
}

/// The first moment after a day.
pub fn end_of_day(zone: Tz, day: Date) -> Instant {
    local_time(zone, day + Days::new(1), 0)
}

/// Refuses a mistyped year, such as 27 for 2027. The cause is worded to follow a field's name.
pub fn plausible_day(day: Date) -> Result<Date, String> {
    match (1900..=2199).contains(&day.year()) {
        true => Ok(day),
        false => Err(format!("{day} is too far off; check the year")),
    }
}

/// As [`plausible_day`], for what has already happened, such as the signing of a contract.
pub fn past_day(day: Date, today: Date) -> Result<Date, String> {
    match plausible_day(day)? <= today {
        true => Ok(day),
        false => Err(format!("{} lies in the future", day_in_words(day))),
    }
}

/// For example `1 Jan 2027`, which reads the same in every country.
pub fn day_in_words(day: Date) -> String {
    day.format("%-d %b %Y").to_string()
}

/// `January 2027`
pub fn month_in_words(period: Period) -> String {
    period.day(1).format("%B %Y").to_string()
}

pub fn time_in_words(zone: Tz, at: Instant) -> String {
    at.with_timezone(&zone).format("%-d %b %Y %H:%M").to_string()
}

pub fn is_business_day(day: Date) -> bool {
    let from_easter = (day - easter_sunday(day.year())).num_days();
    !(matches!(day.weekday(), Weekday::Sat | Weekday::Sun)
        || matches!((day.month(), day.day()), (1 | 5, 1) | (12, 25 | 26))
        || matches!(from_easter, -2 | 1))
}

/// Moves by a number of business days, backwards when it is negative.
pub fn add_business_days(mut day: Date, count: i64) -> Date {
    for _ in 0..count.abs() {
        day += TimeDelta::days(count.signum());
        while !is_business_day(day) {
            day += TimeDelta::days(count.signum());
        }
    }
    day
}

/// The same time of day, a number of business days away.
pub fn business_days_after(zone: Tz, at: Instant, count: i64) -> Instant {
    if count == 0 {
        return at;
    }
    let local = at.with_timezone(&zone).naive_local();
    let day = add_business_days(local.date(), count);
    let same_time = zone.from_local_datetime(&day.and_time(local.time())).earliest();
    same_time.map_or(at + (day - local.date()), |time| time.to_utc())
}

/// Gauss's rule with Lichtenberg's correction.
fn easter_sunday(year: i32) -> Date {
    let century = year / 100;
    let leap_shift = (3 * century + 3) / 4;
    let moon_seed = (19 * (year % 19) + 15 + leap_shift - (8 * century + 13) / 25) % 30;
    let full_moon = 21 + moon_seed - (moon_seed + year % 19 / 11) / 29;
    let first_sunday = 7 - (year + year / 4 + 2 - leap_shift).rem_euclid(7);
    let day_of_march = full_moon + 7 - (full_moon - first_sunday) % 7;
    Period::new(year, 3).day(1) + TimeDelta::days((day_of_march - 1).into())
}

/// A calendar month, written `2027-01`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, specta::Type)]
#[specta(type = String)]
pub struct Period(i32);

crate::tag::serde_as_text!(Period);

impl Period {
    pub fn new(year: i32, month: u32) -> Self {
        Self(year * 12 + month as i32 - 1)
    }

    pub fn of(day: Date) -> Self {
        Self::new(day.year(), day.month())
    }

    /// For example, `January 2027`.
    pub fn text(self) -> ArrayString<7> {
        let (year, month) = (self.0 / 12, self.0 % 12 + 1);
        let digit = |number: i32| b'0' + number.rem_euclid(10) as u8;
        let text = [
            digit(year / 1000),
            digit(year / 100),
            digit(year / 10),
            digit(year),
            b'-',
            digit(month / 10),
            digit(month),
        ];
        ArrayString::from_byte_string(&text).expect("digits are ASCII")
    }

    pub fn plus(self, months: i32) -> Self {
        Self(self.0 + months)
    }

    pub fn months_since(self, earlier: Self) -> i32 {
        self.0 - earlier.0
    }

    /// That day of the month, or the last day of a shorter month.
    pub fn day(self, day: u32) -> Date {
        (1..=day.clamp(1, 31))
            .rev()
            .find_map(|day| Date::from_ymd_opt(self.0 / 12, self.0 as u32 % 12 + 1, day))
            .expect("every month has a first day")
    }

    /// This period and those after it, up to and including `last`.
    pub fn through(self, last: Self) -> impl DoubleEndedIterator<Item = Self> {
        (self.0..=last.0).map(Self)
    }
}

impl FromStr for Period {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let parts = text.split_once('-').filter(|(year, month)| year.len() == 4 && month.len() == 2);
        match parts.map(|(year, month)| (year.parse(), month.parse())) {
            Some((Ok(year @ 1900..), Ok(month @ 1..=12))) => Ok(Self::new(year, month)),
            _ => Err(Invalid::InvalidPeriod(text.into())),
        }
    }
}

impl fmt::Display for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text())
    }
}

impl fmt::Debug for Period {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(text: &str) -> Date {
        text.parse().unwrap()
    }

    #[test]
    fn easter_falls_on_its_known_days() {
        for known in ["2000-04-23", "2008-03-23", "2024-03-31", "2027-03-28", "2038-04-25", "2049-04-18"] {
            assert_eq!(easter_sunday(day(known).year()), day(known));
        }
    }

    #[test]
    fn business_days_skip_weekends_and_target_holidays() {
        assert_eq!(add_business_days(day("2027-03-25"), 1), day("2027-03-30"));
        assert_eq!(add_business_days(day("2026-12-24"), 1), day("2026-12-28"));
        assert_eq!(add_business_days(day("2027-01-04"), -1), day("2026-12-31"));
    }

    #[test]
    fn a_short_month_gives_its_last_day() {
        assert_eq!(Period::new(2027, 2).day(31), day("2027-02-28"));
        assert_eq!(Period::new(2028, 2).day(30), day("2028-02-29"));
    }

    #[test]
    fn a_skipped_hour_counts_as_the_next() {
        let at = local_time(chrono_tz::Europe::Berlin, day("2027-03-28"), 2);
        assert_eq!(at.to_rfc3339(), "2027-03-28T01:00:00+00:00");
    }
}
