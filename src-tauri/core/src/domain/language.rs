//! The languages that letters are written in, and how each writes days and amounts.

use super::search_terms::plain;
use chrono::Datelike;
use engine::{Currency, Date, Money, Period, day_in_words};
use serde::{Deserialize, Serialize};
use strum::VariantArray;

#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    specta::Type,
    strum::Display,
    VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Language {
    #[default]
    En,
    De,
    Fr,
    Nl,
}

/// A text in each language, in the order in which they are declared.
pub type Translated = [&'static str; 4];

const NAMES: Translated = [
    "en eng english englisch anglais engels",
    "de deu ger german deutsch allemand duits",
    "fr fra fre french francais franzosisch frans",
    "nl nld dut dutch nederlands flemish vlaams niederlandisch neerlandais",
];

const MONTHS: Translated = [
    "January February March April May June July August September October November December",
    "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "januari februari maart april mei juni juli augustus september oktober november december",
];

/// Keeps an amount on one line.
const FIXED_SPACE: &str = "\u{a0}";

impl Language {
    /// By its code or name, or a locale such as `de-AT`.
    pub fn named(typed: &str) -> Option<Self> {
        let name = plain(typed.split(['-', '_']).next()?);
        let is_named = |it: &Self| it.of(NAMES).split(' ').any(|known| known.eq_ignore_ascii_case(&name));
        Self::VARIANTS.iter().copied().find(is_named)
    }

    /// Where a country has several, the store's own is taken if it is among them.
    pub fn in_country(country: &str, store: Self) -> Self {
        use Language::*;
        let spoken: &[Self] = match country {
            "DE" | "AT" | "LI" => &[De],
            "FR" | "MC" | "GF" | "GP" | "MQ" | "RE" | "YT" => &[Fr],
            "NL" => &[Nl],
            "BE" => &[Nl, Fr],
            "CH" => &[De, Fr],
            "LU" => &[Fr, De],
            "GB" | "IE" | "MT" | "GI" | "US" | "AU" | "NZ" => &[En],
            _ => return store,
        };
        if spoken.contains(&store) { store } else { spoken[0] }
    }

    pub fn of(self, texts: Translated) -> &'static str {
        texts[self as usize]
    }

    pub fn in_words(self) -> &'static str {
        self.of(["English", "German", "French", "Dutch"])
    }

    pub fn month(self, period: Period) -> String {
        let first = period.day(1);
        format!(
            "{} {}",
            self.of(MONTHS).split(' ').nth(first.month0() as usize).unwrap_or_default(),
            first.year()
        )
    }

    pub fn day(self, day: Date) -> String {
        let mark = match (self, day.day()) {
            (Self::En, _) => return day_in_words(day),
            (Self::De, _) => ".",
            (Self::Fr, 1) => "er",
            _ => "",
        };
        format!("{}{mark} {}", day.day(), self.month(Period::of(day)))
    }

    pub fn amount(self, amount: Money) -> String {
        let between = match self {
            Self::En => return amount.to_string(),
            Self::Fr => FIXED_SPACE,
            Self::De | Self::Nl => ".",
        };
        let (plain, sign) = (amount.decimal(), if amount.cents < 0 { "-" } else { "" });
        let (whole, part) = plain[sign.len()..].split_at(plain.find('.').unwrap_or(plain.len()) - sign.len());
        let thousands = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
        let number = format!("{sign}{}{}", Vec::from_iter(thousands).join(between), part.replace('.', ","));
        let unit = if amount.currency == Currency::EUR { "€" } else { amount.currency.code() };
        if self == Self::Nl { [unit, &number].join(FIXED_SPACE) } else { [&number, unit].join(FIXED_SPACE) }
    }
}

#[cfg(test)]
mod tests {
    use super::{Language::*, *};

    #[test]
    fn each_language_writes_days_and_amounts_its_own_way() {
        let written = [En, De, Fr, Nl].map(|it| {
            format!("{}: {}", it.day("2027-03-01".parse().unwrap()), it.amount(Money::eur(123_450)))
                .replace(FIXED_SPACE, " ")
        });
        let right = [
            "1 Mar 2027: 1234.50 EUR",
            "1. März 2027: 1.234,50 €",
            "1er mars 2027: 1 234,50 €",
            "1 maart 2027: € 1.234,50",
        ];
        assert_eq!(written, right);
        assert_eq!(De.amount(Money::new(-120_000, "JPY".parse().unwrap())), "-120.000\u{a0}JPY");
    }

    #[test]
    fn a_language_is_known_by_code_name_locale_or_country() {
        let named = ["DE", "Français", "nl-BE", "en_GB", "Polski", ""].map(Language::named);
        assert_eq!(named, [Some(De), Some(Fr), Some(Nl), Some(En), None, None]);
        let found = [("AT", En), ("BE", Fr), ("BE", En), ("PL", De)]
            .map(|(it, store)| Language::in_country(it, store));
        assert_eq!(found, [De, Fr, Nl, De]);
    }
}
