//! Limits on sums of money, which a setting gives for each currency.

use engine::{Currency, Money, Result, Setting, Shape};
use std::{collections::BTreeMap, fmt, str::FromStr};

/// Whole amounts by currency, written as `5000, 800000 JPY`. The one that names no currency is the general one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Limits(BTreeMap<Option<Currency>, u32>);

impl Limits {
    /// The general limit applies only to the `usual` currency. Otherwise each further currency would add as much again.
    pub fn of(&self, currency: Currency, usual: Currency) -> Money {
        let whole = self.0.get(&Some(currency)).or(self.0.get(&None).filter(|_| currency == usual));
        Money::new(i64::from(whole.copied().unwrap_or(0)) * 10i64.pow(currency.decimals()), currency)
    }
}

impl FromStr for Limits {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut limits = Self::default();
        for part in text.split(", ").map(str::trim) {
            let (whole, code) =
                part.split_once(' ').map_or((part, None), |(whole, code)| (whole, Some(code)));
            match (whole.parse(), code.map(str::parse::<Currency>).transpose()) {
                (Ok(whole), Ok(currency)) if !limits.0.contains_key(&currency) => {
                    limits.0.insert(currency, whole);
                }
                _ => Err("must be whole amounts, one for each currency, such as 5000 or 5000, 800000 JPY")?,
            }
        }
        Ok(limits)
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = |(currency, whole): (&Option<Currency>, &u32)| {
            currency.map_or(whole.to_string(), |currency| format!("{whole} {currency}"))
        };
        f.write_str(&self.0.iter().map(part).collect::<Vec<_>>().join(", "))
    }
}

pub const APPROVAL_ABOVE: Setting = Setting::new(
    "approvals.above",
    "5000",
    Shape::Text(limits),
    "Most that one account gets in 30 days without a second person",
);

fn limits(typed: &str) -> Result<String, String> {
    typed.parse::<Limits>().map(|limits| limits.to_string())
}
