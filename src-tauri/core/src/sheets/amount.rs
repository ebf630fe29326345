//! Amounts as people write them: `85`, `1.234,50 €`, `CHF 1'234.50`, `85,-`.

use super::cell::{ColumnFormat, Doubt, Reading, quoted};
use engine::{Currency, Invalid, Money, Result};
use serde::{Deserialize, Serialize};
use std::fmt;

/// Recognised beside an amount or in a header. Any three letters would take `85 net` for a currency.
const CODES: [&str; 18] = [
    "EUR", "CHF", "GBP", "USD", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "RON", "BGN", "ISK", "JPY", "CAD",
    "AUD", "NZD", "ZAR",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type, strum::EnumString)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum DecimalMark {
    Point,
    Comma,
}

/// A number of whole units, not yet bound to a currency's decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Amount {
    /// No currency has more than three decimals.
    thousandths: i64,
}

impl Amount {
    pub fn is_zero(self) -> bool {
        self.thousandths == 0
    }

    /// Refuses what cannot be owed, and never rounds.
    pub fn money(self, currency: Currency) -> Result<Money, Invalid> {
        let step = 10i64.pow(3 - currency.decimals());
        if self.thousandths % step != 0 {
            return Err(Invalid::InvalidAmount(format!(
                "{self} has more decimals than {currency} has; round it to {}",
                currency.decimals()
            )));
        }
        Money::new(self.thousandths / step, currency).payable()
    }

    fn from_digits(whole: &str, decimals: &str) -> Result<Self, &'static str> {
        let decimals = decimals.trim_end_matches('0');
        if decimals.len() > 3 {
            return Err("has too many decimals; round it");
        }
        let digits =
            whole.bytes().chain(decimals.bytes()).chain(std::iter::repeat_n(b'0', 3 - decimals.len()));
        let thousandths = (digits.filter(u8::is_ascii_digit))
            .try_fold(0i64, |sum, digit| sum.checked_mul(10)?.checked_add((digit - b'0').into()));
        thousandths.map(|thousandths| Self { thousandths }).ok_or("is too large")
    }

    /// A number cell. Six decimals drop the noise of binary fractions and keep any real excess.
    pub(super) fn from_number(number: f64) -> Result<Self, String> {
        let text = format!("{number:.6}");
        let amount = match text.split_once('.') {
            Some((whole, decimals)) if number >= 0.0 => Self::from_digits(whole, decimals),
            _ => Err(NEGATIVE),
        };
        amount.map_err(|cause| format!("{} {cause}", quoted(&number.to_string())))
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = format!("{}.{:03}", self.thousandths / 1000, self.thousandths % 1000);
        f.write_str(text.trim_end_matches('0').trim_end_matches('.'))
    }
}

const NEGATIVE: &str = "is negative; the amount must be above zero";
const NO_AMOUNT: &str = "is not an amount; write it like 85.00";

/// Reads one amount from a form or a command line. `1.234` is refused, as it could be either of two.
pub fn typed_amount(text: &str, currency: Currency) -> Result<Money, Invalid> {
    let (amount, named) =
        read(text, ColumnFormat::Unknown, Some(currency)).map_err(Invalid::InvalidAmount)?;
    amount.money(named.unwrap_or(currency))
}

/// The amount and its currency, which is `expected` or else the one written beside it.
pub(super) fn read(
    text: &str,
    habit: ColumnFormat<DecimalMark>,
    expected: Option<Currency>,
) -> Result<(Amount, Option<Currency>), String> {
    let refuse = |cause: &str| format!("{} {cause}", quoted(text));
    let (number, unit) = split_unit(text);
    let reading = reading(number).map_err(refuse)?;
    let currency = match (unit, currency_named(unit), expected) {
        ("", ..) => expected,
        (_, Some(named), Some(expected)) if named != expected => {
            return Err(refuse(&format!("is in {named}, but the currency is {expected}")));
        }
        (_, Some(named), _) => Some(named),
        ("$", _, Some(expected)) if expected.code().ends_with('D') => Some(expected),
        (_, _, Some(expected)) if unit.eq_ignore_ascii_case(expected.code()) => Some(expected),
        ("$", ..) => return Err(refuse("does not say which dollar; give the currency, such as USD")),
        _ => return Err(refuse(NO_AMOUNT)),
    };
    match habit.settle(reading) {
        Ok(amount) => Ok((amount, currency)),
        Err(Doubt::Either(small, large)) => Err(refuse(&format!(
            "could be {small} or {large}; write it without a thousands mark and with its decimals, like 1234.00"
        ))),
        Err(Doubt::AgainstChoice) => Err(refuse("does not use the decimal mark that was chosen")),
    }
}

/// The currency behind `EUR`, `€` or `euro`.
pub(super) fn currency_named(unit: &str) -> Option<Currency> {
    match unit {
        "€" => Some(Currency::EUR),
        "£" => "GBP".parse().ok(),
        _ if ["euro", "euros"].iter().any(|word| word.eq_ignore_ascii_case(unit)) => Some(Currency::EUR),
        _ => CODES.iter().find(|code| code.eq_ignore_ascii_case(unit))?.parse().ok(),
    }
}

/// Parts the number from a word or sign before or after it.
pub(super) fn split_unit(text: &str) -> (&str, &str) {
    let text = text.trim();
    let of_unit = |c: char| c.is_alphabetic() || matches!(c, '€' | '£' | '$');
    match (text.trim_start_matches(of_unit), text.trim_end_matches(of_unit)) {
        (rest, _) if rest.len() < text.len() => (rest.trim(), &text[..text.len() - rest.len()]),
        (_, rest) => (rest.trim(), &text[rest.len()..]),
    }
}

pub(super) fn reading(number: &str) -> Result<Reading<Amount, DecimalMark>, &'static str> {
    use DecimalMark::{Comma, Point};
    match (written_with(number, '.', ','), written_with(number, ',', '.')) {
        (Ok(point), Ok(comma)) if point == comma => Ok(Reading::Plain(point)),
        (Ok(point), Ok(comma)) => {
            let mut both = [(point, Point), (comma, Comma)];
            both.sort_by_key(|(amount, _)| amount.thousandths);
            Ok(Reading::Ambiguous(both))
        }
        (Ok(amount), Err(_)) => Ok(Reading::Decisive(amount, Point)),
        (Err(_), Ok(amount)) => Ok(Reading::Decisive(amount, Comma)),
        _ if number.starts_with(['-', '−', '(']) || number.ends_with('-') => Err(NEGATIVE),
        (Err(NO_AMOUNT), Err(cause)) | (Err(cause), Err(_)) => Err(cause),
    }
}

fn written_with(number: &str, decimal: char, thousands: char) -> Result<Amount, &'static str> {
    let digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let number = number.strip_prefix('+').unwrap_or(number);
    let (whole, decimals) = match number.split_once(decimal) {
        Some((whole, "-" | "--" | "–")) => (whole, ""),
        Some(parts) => parts,
        None => (number, ""),
    };
    let is_group_mark = |c: &char| *c == thousands || c.is_whitespace() || matches!(c, '\'' | '’');
    let mut groups = whole.split(whole.chars().find(is_group_mark).unwrap_or(thousands));
    let first = groups.next().unwrap_or_default();
    let well_grouped = first.len() == whole.len()
        || ((1..=3).contains(&first.len())
            && !first.starts_with('0')
            && groups.all(|group| group.len() == 3 && digits(group)));
    if well_grouped && digits(first) && digits(decimals) && !(whole.is_empty() && decimals.is_empty()) {
        Amount::from_digits(whole, decimals)
    } else {
        Err(NO_AMOUNT)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cents(text: &str) -> Result<i64, String> {
        typed_amount(text, Currency::EUR).map(|money| money.cents).map_err(|cause| cause.to_string())
    }

    #[test]
    fn an_amount_is_read_as_people_write_it() {
        for text in
            ["1234.5", "1234,50", "1,234.50", "1.234,50 €", "EUR 1'234.50", "1\u{202f}234,500", "€1234.50"]
        {
            assert_eq!(cents(text), Ok(123_450), "{text}");
        }
        assert_eq!(cents("85,-"), Ok(8500));
        assert_eq!(cents("1.234.567"), Ok(123_456_700));
        assert_eq!(cents("0.500"), Ok(50));
    }

    #[test]
    fn what_is_not_one_payable_amount_is_refused_with_its_cause() {
        for (text, cause) in [
            ("1.234", "could be 1.234 or 1234"),
            ("85,000", "could be 85 or 85000"),
            ("1234.567", "more decimals than EUR"),
            ("1.23456", "too many decimals"),
            ("-85.00", "negative"),
            ("85.00-", "negative"),
            ("(85.00)", "negative"),
            ("0", "above zero"),
            ("85 CHF", "is in CHF"),
            ("$85", "which dollar"),
            ("85 net", "not an amount"),
            ("12 34", "not an amount"),
            ("1,23,4", "not an amount"),
            ("1e3", "not an amount"),
            ("", "not an amount"),
            ("99999999999999999999", "too large"),
        ] {
            let refusal = cents(text).unwrap_err();
            assert!(refusal.contains(cause), "{text}: {refusal}");
        }
    }

    #[test]
    fn a_number_cell_loses_its_binary_noise_but_is_never_rounded() {
        assert_eq!(Amount::from_number(0.1 + 0.2).unwrap().money(Currency::EUR), Ok(Money::eur(30)));
        assert!(Amount::from_number(100.0 / 3.0).unwrap_err().contains("too many decimals"));
    }
}
