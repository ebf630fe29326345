//! Finds the unmatched headers and unknown words in a file, so that none is ignored without a person seeing it.

use super::{
    amount,
    cell::{Cell, ColumnFormat, Line, key},
    columns::{Column, Header, Holds, MatchStrength, Signs, lists},
    date,
    layout::Word,
    matching::{Matching, is_amount},
    options::ReadOptions,
    row::is_placeholder,
};
use std::collections::BTreeSet;

/// A status or a frequency has far fewer, so the one cancelled policy at the end of a file is still seen.
const VALUES_KEPT_MAX: usize = 200;
/// Parts of headers over dates that have no bearing on what is billed.
const HARMLESS_DATES: &str = "birth born dob geburt naissance geboorte creat modifi update export sign issue \
                              timestamp erstellt geandert aangemaakt gewijzigd";

pub(super) struct Unmatched<'a> {
    columns: &'a [Column],
    matching: &'a Matching,
    /// The different values under each header that is unmatched or holds words.
    values: Vec<(usize, BTreeSet<String>)>,
}

impl<'a> Unmatched<'a> {
    pub fn new(columns: &'a [Column], matching: &'a Matching) -> Self {
        let watched =
            |place: &usize| matching.column_at(*place).is_none_or(|it| !(columns[it].words)().is_empty());
        let values = (0..matching.headers.len()).filter(watched).map(|place| (place, BTreeSet::new()));
        Self { columns, matching, values: values.collect() }
    }

    pub fn note(&mut self, line: &Line) {
        for (place, values) in self.values.iter_mut().filter(|(_, values)| values.len() < VALUES_KEPT_MAX) {
            match line.cell(*place) {
                Cell::Empty => {}
                Cell::Text(text) if values.contains(text.as_str()) || is_placeholder(text) => {}
                cell => _ = values.insert(cell.shown()),
            }
        }
    }

    pub fn values_at(&self, place: usize) -> impl Iterator<Item = &String> {
        self.values.iter().filter(move |(at, _)| *at == place).flat_map(|(_, values)| values)
    }

    /// The words that only a person can explain, with what they have said.
    pub fn words(&self, options: &ReadOptions) -> Vec<Word> {
        let mut words = Vec::new();
        for (column, place) in self.columns.iter().zip(&self.matching.places) {
            let (said, found) = (options.words_for(column), place.iter().flat_map(|at| self.values_at(*at)));
            let found: BTreeSet<String> = found.map(|word| word.to_lowercase()).collect();
            for word in found.into_iter().filter(|it| said.contains_key(it) || column.value_of(it).is_none())
            {
                let (means, choices) =
                    (said.get(&word).map(|it| it.to_string()), column.values().map(Into::into));
                words.push(Word { column: column.name.into(), word, means, choices: choices.collect() });
            }
        }
        words
    }

    /// The columns that decide money and that this header seems to hold, unless it is matched or ignored by name.
    pub fn suspects(&self, place: usize) -> Vec<&'static str> {
        let (matching, values) = (self.matching, self.values_at(place).collect::<Vec<_>>());
        let is_decided =
            matching.said[place].as_ref().is_some_and(|(claim, _)| *claim >= MatchStrength::Remembered);
        if let Some(column) = matching.column_at(place).filter(|_| !is_decided) {
            return self.meanings_in_changes(&self.columns[column], &matching.headers[place]);
        } else if values.is_empty() || is_decided {
            return Vec::new();
        }
        let (header, mut best) = (&matching.headers[place], (1, Vec::new()));
        for (column, matched) in self.columns.iter().zip(&matching.places) {
            let strength = match matched {
                Some(matched) => u8::from(self.rivals(header, column, *matched)),
                None => likelihood(column, header, &values),
            };
            if strength > best.0 {
                best = (strength, Vec::new());
            }
            best.1.extend((strength == best.0).then_some(column.name));
        }
        best.1
    }

    /// Beside a new premium, "Effective date" is more likely its day than the policy's start.
    fn meanings_in_changes(&self, column: &Column, header: &Header) -> Vec<&'static str> {
        let mut matched = self.columns.iter().zip(&self.matching.places).filter(|(_, place)| place.is_some());
        let is_in_doubt = self.matching.fit.lists_changes
            && column.claim(header) == Some(MatchStrength::Alias)
            && matched.any(|(column, _)| column.holds == Holds::Amount);
        column.or_in_changes.filter(|_| is_in_doubt).map_or(Vec::new(), |other| vec![other, column.name])
    }

    /// As "Approved amount" does beside "Amount", or "Gross premium" where "Amount" was taken for the premium.
    fn rivals(&self, header: &Header, column: &Column, matched: usize) -> bool {
        let is_guess = column.claim(&self.matching.headers[matched]) == Some(MatchStrength::Alias);
        let sounds_alike = || header.mentions(column.name) || header.mentions(column.aliases);
        let as_amount =
            column.holds == Holds::Amount && (column.claim(header).is_some() || (is_guess && sounds_alike()));
        self.matching.said[matched].is_none()
            && (as_amount || matches!(column.signs, Some(Signs::Rival(parts)) if header.mentions(parts)))
    }
}

/// The words of a short phrase such as "Annually in advance". A longer text is a remark, and has none.
fn phrase_words(text: &str) -> Vec<&str> {
    const WORDS_MAX: usize = 5;
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    if words.len() <= WORDS_MAX { words } else { Vec::new() }
}

/// From 0, for no sign that the header holds this column, to 3.
fn likelihood(column: &Column, header: &Header, values: &[&String]) -> u8 {
    let (parts, words, any_dates) = match column.signs {
        None if column.only_if_new && column.holds == Holds::Amount => {
            return 2 * u8::from(values.iter().any(|value| is_amount(&Cell::text(value))));
        }
        None => return 0,
        Some(Signs::Header(parts) | Signs::Rival(parts)) => (parts, "", false),
        Some(Signs::HeaderOrWords(parts, words)) => (parts, words, false),
        Some(Signs::HeaderOrDates(parts)) => (parts, "", true),
    };
    let is_known = |word: &str| column.value_of(word).is_some() || lists(words, &key(word));
    let tells = |value: &&String| match column.holds {
        Holds::Currency => amount::currency_named(value).is_some(),
        _ => is_known(value.as_str()) || phrase_words(value).into_iter().any(is_known),
    };
    let dates = || values.iter().filter(|value| date::reading(value, ColumnFormat::Unknown).is_ok()).count();
    if values.iter().any(tells) {
        3
    } else if header.mentions(parts) {
        2
    } else {
        u8::from(any_dates && !header.mentions(HARMLESS_DATES) && 2 * dates() > values.len())
    }
}
