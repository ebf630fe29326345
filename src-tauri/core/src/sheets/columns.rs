//! The columns that a caller wants, and the headers and words by which each is known.

use super::{amount, cell::key};
use engine::Currency;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Text,
    /// A number that names something, and that a spreadsheet must not have rounded.
    Id,
    Amount,
    Currency,
    Date,
}

/// Each value of a column that has only a few, with other words for it.
pub type Words = &'static [(&'static str, &'static str)];

/// Every list of headers or words holds each as its [`key`], with spaces between them.
#[derive(Clone, Copy, Debug)]
pub struct Column {
    pub name: &'static str,
    pub holds: Holds,
    pub required: bool,
    /// It is required, but not in a file of changes to what is known.
    pub only_if_new: bool,
    /// The column that its aliases may mean instead, beside an amount in a file of changes.
    pub or_in_changes: Option<&'static str>,
    /// Other headers for it.
    pub aliases: &'static str,
    pub words: fn() -> Words,
    /// Set for a column whose default would affect money, so that a header for it must not be missed.
    pub signs: Option<Signs>,
}

/// Hints that an unmatched header is this column after all. The column's own words and currency codes always count.
#[derive(Clone, Copy, Debug)]
pub enum Signs {
    /// One of these is part of the header.
    Header(&'static str),
    /// As `Header`, or the values include one of the second list: related words that the column does not accept.
    HeaderOrWords(&'static str, &'static str),
    /// As `Header`, or the values are dates.
    HeaderOrDates(&'static str),
    /// One of these is part of the header, even though another was taken for the column: "Payee IBAN" beside "IBAN".
    Rival(&'static str),
}

impl Column {
    pub const fn required(name: &'static str, holds: Holds, aliases: &'static str) -> Self {
        Self {
            name,
            holds,
            required: true,
            only_if_new: false,
            or_in_changes: None,
            aliases,
            words: || &[],
            signs: None,
        }
    }

    pub const fn optional(name: &'static str, holds: Holds, aliases: &'static str) -> Self {
        Self { required: false, ..Self::required(name, holds, aliases) }
    }

    pub const fn only_if_new(self) -> Self {
        Self { only_if_new: true, ..self }
    }

    pub const fn or_in_changes(self, other: &'static str) -> Self {
        Self { or_in_changes: Some(other), ..self }
    }

    pub const fn one_of(self, words: fn() -> Words) -> Self {
        Self { words, ..self }
    }

    pub const fn decides_money(self, signs: Signs) -> Self {
        Self { signs: Some(signs), ..self }
    }

    pub(super) fn values(&self) -> impl Iterator<Item = &'static str> + use<> {
        (self.words)().iter().map(|(value, _)| *value)
    }

    /// The value that a word stands for in any file.
    pub(super) fn value_of(&self, word: &str) -> Option<&'static str> {
        self.values().find(|value| *value == word).or_else(|| {
            let word = key(word);
            let known =
                (self.words)().iter().find(|(value, others)| lists(others, &word) || key(value) == word);
            known.map(|(value, _)| *value)
        })
    }

    pub(super) fn claim(&self, header: &Header) -> Option<MatchStrength> {
        let remark_is_harmless = match self.holds {
            Holds::Amount => header.currency.is_some(),
            Holds::Date => header.remark.contains("mm"),
            Holds::Text | Holds::Id | Holds::Currency => false,
        } || matches!(&*header.remark, "required" | "optional");
        let names = [Some(&header.whole), remark_is_harmless.then_some(&header.stem)];
        let mut names = names.into_iter().flatten();
        if names.clone().any(|name| name.chars().eq(self.name.chars().filter(|c| *c != '_'))) {
            Some(MatchStrength::Name)
        } else {
            names.any(|name| lists(self.aliases, name)).then_some(MatchStrength::Alias)
        }
    }
}

pub(super) fn lists(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// How a header was matched to a column. Of several headers for one column, the strongest match wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum MatchStrength {
    Alias,
    /// A person matched this header in a file with other headers.
    Learned,
    Name,
    /// A person matched it in a file with just these headers.
    Remembered,
    Chosen,
}

/// `Premium (EUR)` has the stem `premium` and the remark `eur`.
#[derive(Debug)]
pub(super) struct Header {
    pub text: String,
    /// What a person calls it. It adds the column's number where the text is empty or stands twice.
    pub label: String,
    pub whole: String,
    stem: String,
    remark: String,
    pub currency: Option<Currency>,
}

impl Header {
    pub fn all(texts: &[String]) -> Vec<Self> {
        let header = |(text, number): (&String, usize)| {
            let parts = text.split_once(['(', '[']).or_else(|| text.rsplit_once([' ', '_', '\n']));
            let (stem, remark) = parts.unwrap_or((text, ""));
            let label = match texts.iter().filter(|other| *other == text).count() {
                _ if text.is_empty() => format!("Column {number}"),
                1 => text.clone(),
                _ => format!("{text} (column {number})"),
            };
            let currency = amount::currency_named(remark.trim_matches([' ', ')', ']']));
            let (whole, stem, remark) = (key(text), key(stem), key(remark));
            Self { text: text.clone(), label, whole, stem, remark, currency }
        };
        texts.iter().zip(1..).map(header).collect()
    }

    /// Whether any of these is part of it.
    pub fn mentions(&self, parts: &str) -> bool {
        parts.split_whitespace().any(|part| self.whole.contains(part))
    }
}
