//! What an admin says about the policy system's feeds.

use crate::sheets::{DateOrder, DecimalMark, Fed, ReadOptions};
use engine::{
    Setting, Settings,
    Shape::{Number, Text},
};
use std::str::FromStr;

#[rustfmt::skip]
pub const EVERY_HOURS: Setting = Setting::new("feeds.every-hours", "0", Number(0, 1000), "Hours from one feed of policies to the next (0 if none is expected)");
#[rustfmt::skip]
pub const SHARE_MAX: Setting = Setting::new("feeds.share-percent", "5", Number(0, 100), "Percent of the book that a feed may change without an admin");
#[rustfmt::skip]
const DATE_ORDER: Setting = Setting::new("feeds.date-order", "", Text(date_order), "Dates in fed files: day-first or month-first");
#[rustfmt::skip]
const DECIMAL_MARK: Setting = Setting::new("feeds.decimal-mark", "", Text(decimal_mark), "Decimal mark in fed files: point or comma");
#[rustfmt::skip]
const ENCODING: Setting = Setting::new("feeds.encoding", "", Text(encoding), "Encoding of fed files, if it is not UTF-8");

pub const ALL: &[Setting] = &[EVERY_HOURS, SHARE_MAX, DATE_ORDER, DECIMAL_MARK, ENCODING];

/// What a person would say at each import, where a file does not show it.
pub fn for_files(settings: &Settings) -> ReadOptions {
    ReadOptions {
        date_order: settings.text(&DATE_ORDER).parse().ok(),
        decimal_mark: settings.text(&DECIMAL_MARK).parse().ok(),
        encoding: Some(settings.text(&ENCODING).to_owned()).filter(|name| !name.is_empty()),
        fed: Some(Fed::File),
        ..ReadOptions::default()
    }
}

fn date_order(typed: &str) -> Result<String, String> {
    empty_or(typed, DateOrder::from_str(typed).is_ok(), "day-first or month-first")
}

fn decimal_mark(typed: &str) -> Result<String, String> {
    empty_or(typed, DecimalMark::from_str(typed).is_ok(), "point or comma")
}

fn encoding(typed: &str) -> Result<String, String> {
    empty_or(
        typed,
        encoding_rs::Encoding::for_label(typed.as_bytes()).is_some(),
        "an encoding such as windows-1252",
    )
}

fn empty_or(typed: &str, is_valid: bool, choices: &str) -> Result<String, String> {
    if is_valid || typed.is_empty() { Ok(typed.into()) } else { Err(format!("must be {choices}, or empty")) }
}
