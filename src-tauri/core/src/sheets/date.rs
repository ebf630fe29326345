//! Dates as people write them: `2027-01-31`, `31.01.2027`, `1/31/27`, `31 Jan 2027`, `20270131`.

use super::cell::{ColumnFormat, Doubt, Reading, key, quoted};
use chrono::{Datelike, Days};
use engine::{Date, Result, day_in_words};
use serde::{Deserialize, Serialize};

/// English, German, French, Dutch, Spanish and Italian. Any start of three letters or more will do.
const MONTHS: [&str; 12] = [
    "january januar janner janvier januari enero gennaio",
    "february februar fevrier februari febrero febbraio",
    "march marz maerz mrz mars maart mrt marzo",
    "april avril abril aprile",
    "may mai mei mayo maggio",
    "june juni juin junio giugno",
    "july juli juillet julio luglio",
    "august aout augustus agosto",
    "september septembre septiembre settembre",
    "october oktober octobre octubre ottobre",
    "november novembre noviembre",
    "december dezember decembre diciembre dicembre",
];

const NO_DATE: &str = "is not a date; write it like 2027-01-31";
const SHORT_YEAR: &str = "leaves the year in doubt; write it like 2027-01-31";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type, strum::EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

pub(super) fn read(text: &str, habit: ColumnFormat<DateOrder>) -> Result<Date, String> {
    let refuse = |cause: &str| format!("{} {cause}", quoted(text));
    habit.settle(reading(text, habit).map_err(refuse)?).map_err(|doubt| match doubt {
        Doubt::Either(one, other) => refuse(&format!(
            "could be {} or {}; write it like {one}, or say whether the day or the month comes first",
            day_in_words(one),
            day_in_words(other)
        )),
        Doubt::AgainstChoice => refuse("does not have day and month in the order that was chosen"),
    })
}

/// A workbook's count of days, whose fraction is the time of day.
pub(super) fn from_serial(serial: f64, day_zero: Date) -> Option<Date> {
    // Floating-point sums of times can fall just short of midnight.
    let days = (serial >= 1.0).then_some((serial + 1e-7) as u64)?;
    day_zero.checked_add_days(Days::new(days)).filter(|day| day.year() <= 9999)
}

pub(super) fn reading(
    text: &str,
    habit: ColumnFormat<DateOrder>,
) -> Result<Reading<Date, DateOrder>, &'static str> {
    let text = without_time(text)?;
    let mut parts = text.split([' ', '-', '/', '.', ',', '\u{a0}']).filter(|part| !part.is_empty());
    let is_word = |part: &str| part.starts_with(char::is_alphabetic);
    let day = match [parts.next(), parts.next(), parts.next(), parts.next()] {
        [Some(all), None, ..] if number(all).is_some() && all.len() == 8 => {
            date(&all[..4], number(&all[4..6]), &all[6..])
        }
        [Some(all), None, ..] if number(all).is_some() && all.len() == 5 => {
            Err("is a spreadsheet's day number; format the column as dates and save it again")
        }
        [Some(year), Some(month), Some(day), None] if year.len() == 4 && number(year).is_some() => {
            date(year, number(month).or_else(|| month_named(month)), day)
        }
        [Some(day), Some(month), Some(year), None] if is_word(month) => date(year, month_named(month), day),
        [Some(month), Some(day), Some(year), None] if is_word(month) => date(year, month_named(month), day),
        // 27-01-31 may as well start with its year.
        [Some(_), Some(_), Some(year), None] if year.len() == 2 && text.contains('-') => Err(SHORT_YEAR),
        // Where dates are written with dots, the day comes first.
        [Some(day), Some(month), Some(year), None]
            if text.contains('.') && habit != ColumnFormat::Chosen(DateOrder::MonthFirst) =>
        {
            date(year, number(month), day)
        }
        [Some(first), Some(second), Some(year), None] => return either_order(first, second, year),
        _ => Err(NO_DATE),
    };
    day.map(Reading::Plain)
}

fn either_order(first: &str, second: &str, year: &str) -> Result<Reading<Date, DateOrder>, &'static str> {
    use DateOrder::{DayFirst, MonthFirst};
    match (date(year, number(second), first), date(year, number(first), second)) {
        (Ok(one), Ok(other)) if one == other => Ok(Reading::Plain(one)),
        (Ok(one), Ok(other)) => Ok(Reading::Ambiguous([(one, DayFirst), (other, MonthFirst)])),
        (Ok(day), Err(_)) => Ok(Reading::Decisive(day, DayFirst)),
        (Err(_), Ok(day)) => Ok(Reading::Decisive(day, MonthFirst)),
        (Err(cause), Err(_)) => Err(cause),
    }
}

/// Drops a time of day. `23:00:00Z` is refused: it is usually the next day's midnight somewhere else.
fn without_time(text: &str) -> Result<&str, &'static str> {
    let Some((before, after)) = text.split_once(':') else { return Ok(text) };
    let (day, hour) = before.rsplit_once([' ', 'T']).ok_or(NO_DATE)?;
    let in_utc = ["Z", "UTC", "+00", "+00:00", "+0000"].iter().any(|zone| after.ends_with(zone));
    if in_utc && number(hour) != Some(0) {
        return Err("is a moment in UTC, whose day depends on the time zone; write only the day");
    }
    Ok(day)
}

fn date(year: &str, month: Option<u32>, day: &str) -> Result<Date, &'static str> {
    let year = match (year.len(), number(year).ok_or(NO_DATE)?) {
        (4, year @ 1900..) => year,
        (2, year @ ..50) => 2000 + year,
        (2, year @ 80..) => 1900 + year,
        (2, _) => return Err(SHORT_YEAR),
        _ => return Err(NO_DATE),
    };
    let day = ["st", "nd", "rd", "th", "er"].iter().find_map(|end| day.strip_suffix(end)).unwrap_or(day);
    Date::from_ymd_opt(year as i32, month.ok_or(NO_DATE)?, number(day).ok_or(NO_DATE)?)
        .ok_or("is not a day of the calendar")
}

fn number(digits: &str) -> Option<u32> {
    digits.bytes().all(|byte| byte.is_ascii_digit()).then(|| digits.parse().ok())?
}

fn month_named(word: &str) -> Option<u32> {
    let word = Some(key(word)).filter(|word| word.len() >= 3)?;
    let mut months =
        (1..).zip(MONTHS).filter(|(_, names)| names.split(' ').any(|name| name.starts_with(&word)));
    let (month, _) = months.next()?;
    months.next().is_none().then_some(month)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_as_people_write_it() {
        let spellings = "2027-03-14|2027/3/14|20270314|14.03.2027|14.3.27|14/03/2027|3/14/27|14-03-2027|14-Mar-27|\
            14. März 2027|March 14th, 2027|14 mars 2027|2027-03-14 00:00:00|2027-03-14T00:00:00Z|3/14/2027 1:30 PM";
        for text in spellings.split('|') {
            assert_eq!(read(text, ColumnFormat::Unknown), Ok("2027-03-14".parse().unwrap()), "{text}");
        }
        assert_eq!(read("01.02.2027", ColumnFormat::Unknown), Ok("2027-02-01".parse().unwrap()));
    }

    #[test]
    fn what_is_not_one_day_is_refused_with_its_cause() {
        for (text, cause) in [
            ("01/02/2024", "could be 1 Feb 2024 or 2 Jan 2024"),
            ("2027-02-29", "not a day of the calendar"),
            ("27-01-31", "year in doubt"),
            ("31.01.65", "year in doubt"),
            ("46388", "day number"),
            ("2027-01-31T23:00:00Z", "time zone"),
            ("1 jui 2027", "not a date"),
            ("Jan 2027", "not a date"),
            ("0027-01-31", "not a date"),
        ] {
            let refusal = read(text, ColumnFormat::Unknown).unwrap_err();
            assert!(refusal.contains(cause), "{text}: {refusal}");
        }
    }
}
