//! Money is whole minor units of one currency. Sums are kept per currency.

use crate::{Invalid, Result};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

/// The largest single amount. SEPA allows no more, and 90,000 of them still add up exactly in JavaScript.
pub const CENTS_MAX: i64 = 99_999_999_999;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, specta::Type)]
#[specta(type = String)]
pub struct Currency([u8; 3]);

crate::tag::serde_as_text!(Currency);

impl Currency {
    pub const EUR: Self = Self(*b"EUR");

    pub fn code(&self) -> &str {
        std::str::from_utf8(&self.0).expect("a currency is three ASCII letters")
    }

    /// Digits after the decimal point, as ISO 4217 gives them.
    pub fn decimals(self) -> u32 {
        match self.code() {
            "BIF" | "CLP" | "DJF" | "GNF" | "ISK" | "JPY" | "KMF" | "KRW" | "PYG" | "RWF" | "UGX" | "VND"
            | "VUV" | "XAF" | "XOF" | "XPF" => 0,
            "BHD" | "IQD" | "JOD" | "KWD" | "LYD" | "OMR" | "TND" => 3,
            _ => 2,
        }
    }
}

impl FromStr for Currency {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        match <[u8; 3]>::try_from(text.trim().as_bytes()) {
            Ok(code) if code.iter().all(u8::is_ascii_alphabetic) => {
                Ok(Self(code.map(|c| c.to_ascii_uppercase())))
            }
            _ => Err(Invalid::InvalidCurrency(text.into())),
        }
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code())
    }
}

impl fmt::Debug for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.code())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Money {
    pub cents: i64,
    pub currency: Currency,
}

impl Money {
    pub const NONE: Self = Self::eur(0);

    pub const fn new(cents: i64, currency: Currency) -> Self {
        Self { cents, currency }
    }

    pub const fn eur(cents: i64) -> Self {
        Self::new(cents, Currency::EUR)
    }

    /// The plain decimal, as files and forms want it: `1234.50`.
    pub fn decimal(self) -> String {
        let decimals = self.currency.decimals() as usize;
        let unit = 10u64.pow(decimals as u32);
        let sign = if self.cents < 0 { "-" } else { "" };
        let (whole, part) = (self.cents.unsigned_abs() / unit, self.cents.unsigned_abs() % unit);
        if decimals == 0 { format!("{sign}{whole}") } else { format!("{sign}{whole}.{part:0decimals$}") }
    }

    /// Refuses what cannot be owed: nothing, less than nothing, or more than [`CENTS_MAX`].
    pub fn payable(self) -> Result<Self, Invalid> {
        if (1..=CENTS_MAX).contains(&self.cents) {
            return Ok(self);
        }
        let most = Self::new(CENTS_MAX, self.currency);
        Err(Invalid::InvalidAmount(format!("the amount must be above zero and at most {most}")))
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.decimal(), self.currency)
    }
}

/// How many things, and what they add up to in each currency.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Tally {
    pub count: i64,
    /// In order of currency code. A currency that adds up to zero is left out.
    pub totals: Vec<Money>,
}

impl Tally {
    pub fn add(&mut self, count: i64, amount: Money) {
        self.count += count;
        match self.totals.binary_search_by_key(&amount.currency, |total| total.currency) {
            Ok(index) => self.totals[index].cents += amount.cents,
            Err(index) => self.totals.insert(index, amount),
        }
        self.totals.retain(|total| total.cents != 0);
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        other.totals.iter().for_each(|total| self.add(0, *total));
    }

    /// `85.00 EUR + 12.00 CHF`, or `0` when there is no money.
    pub fn amounts(&self) -> String {
        let totals: Vec<String> = self.totals.iter().map(Money::to_string).collect();
        if totals.is_empty() { "0".into() } else { totals.join(" + ") }
    }
}

impl FromIterator<Money> for Tally {
    fn from_iter<I: IntoIterator<Item = Money>>(amounts: I) -> Self {
        let mut tally = Self::default();
        amounts.into_iter().for_each(|amount| tally.add(1, amount));
        tally
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_show_their_currency_s_decimals() {
        let shown = |cents, code: &str| Money::new(cents, code.parse().unwrap()).to_string();
        assert_eq!(shown(8505, "eur"), "85.05 EUR");
        assert_eq!(shown(-5, "EUR"), "-0.05 EUR");
        assert_eq!(shown(8505, "JPY"), "8505 JPY");
        assert_eq!(shown(8505, "KWD"), "8.505 KWD");
    }

    #[test]
    fn currencies_are_never_added_to_each_other() {
        let francs = Money::new(100, "CHF".parse().unwrap());
        let tally: Tally = [Money::eur(250), francs, Money::eur(50)].into_iter().collect();
        assert_eq!((tally.count, tally.amounts()), (3, "1.00 CHF + 3.00 EUR".into()));
    }
}
