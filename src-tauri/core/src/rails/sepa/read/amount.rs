//! An amount as a bank writes it: unsigned, with up to five decimals, and never rounded.

use engine::{Currency, Money};
use std::fmt;

const DECIMALS: usize = 5;
const PER_UNIT: i64 = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Amount {
    hundred_thousandths: i64,
    pub currency: Option<Currency>,
}

impl Amount {
    pub(super) fn parse(text: &str, currency: &str) -> Option<Self> {
        let text = text.strip_prefix('+').unwrap_or(text);
        let (whole, part) = text.split_once('.').unwrap_or((text, ""));
        if whole.is_empty() && part.is_empty() {
            return None;
        }
        let part = part.trim_end_matches('0');
        let padding = std::iter::repeat_n('0', DECIMALS.checked_sub(part.len())?);
        let mut digits = whole.chars().chain(part.chars()).chain(padding);
        let value =
            digits.try_fold(0i64, |sum, c| sum.checked_mul(10)?.checked_add(c.to_digit(10)?.into()))?;
        Some(Self { hundred_thousandths: value, currency: currency.parse().ok() })
    }

    /// Nothing if it holds a fraction of a cent.
    pub fn money(self) -> Option<Money> {
        let currency = self.currency.unwrap_or(Currency::EUR);
        let per_cent = PER_UNIT / 10i64.pow(currency.decimals());
        (self.hundred_thousandths % per_cent == 0)
            .then(|| Money::new(self.hundred_thousandths / per_cent, currency))
    }

    /// Nothing if it is in another currency, either.
    pub fn euros(self) -> Option<Money> {
        self.money().filter(|money| money.currency == Currency::EUR)
    }

    /// Two decimals, or more where they are not zero.
    pub fn decimal(self) -> String {
        let part = format!("{:0DECIMALS$}", self.hundred_thousandths % PER_UNIT);
        format!("{}.{:0<2}", self.hundred_thousandths / PER_UNIT, part.trim_end_matches('0'))
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.decimal())?;
        self.currency.iter().try_for_each(|currency| write!(f, " {currency}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_read_exactly() {
        let read =
            |text| Amount::parse(text, "EUR").map(|it| (it.decimal(), it.euros().map(|money| money.cents)));
        assert_eq!(read("000085.5"), Some(("85.50".into(), Some(8550))));
        assert_eq!(read(".05000"), Some(("0.05".into(), Some(5))));
        assert_eq!(read("85"), Some(("85.00".into(), Some(8500))));
        assert_eq!(read("85.001"), Some(("85.001".into(), None)));
        for refused in ["", ".", "-1", "1,50", "1e3", "1.000001", "999999999999999999999"] {
            assert_eq!(read(refused), None, "{refused}");
        }
        assert_eq!(Amount::parse("85", "CHF").unwrap().euros(), None);
    }
}
