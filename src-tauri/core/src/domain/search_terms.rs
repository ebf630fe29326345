//! The terms under which search finds a person, in the forms in which callers give them on the phone.
//!
//! Names are indexed without a prefix. Every other kind of term starts with a character of its own, such as `#`.

use super::{payment_reference::PaymentReference, person::Person};
use engine::Tag;

const NAME_WORDS_MAX: usize = 16;
const WORD_CHARACTERS_MAX: usize = 40;
const TERM_CHARACTERS_MAX: usize = 100;
/// Written apart or together with the word that follows: `van der Berg`, `Vanderberg`.
const PARTICLES: &[&str] = &[
    "al", "da", "de", "del", "den", "der", "di", "dos", "du", "el", "la", "le", "mac", "mc", "o", "st",
    "ten", "ter", "van", "von",
];

/// The search terms of a record. A name is indexed once for each of its words, rotated so that the word comes first.
pub fn terms_of(subject: &Tag, person: &Person) -> Vec<String> {
    let names = std::iter::once(&person.holder).chain(&person.account_holder);
    let mut terms: Vec<String> = names.flat_map(|name| name_terms(name)).collect();
    if let Some(iban) = &person.iban {
        terms.extend([iban_term(iban.as_str()), iban_end_term(iban.as_str())]);
    }
    terms.extend(person.email.as_deref().map(email_term));
    terms.extend(person.mandate_id.as_deref().map(mandate_term));
    if subject.kind() == "policy" {
        terms.push(Reference::of(subject.name()).term());
        terms.extend(PaymentReference::further_term(subject.name()));
    }
    terms.sort_unstable();
    terms.dedup();
    terms
}

pub fn name_terms(name: &str) -> Vec<String> {
    let mut terms = Vec::new();
    for mut words in spellings(name) {
        for _ in 0..words.len() {
            let mut term = words.join(" ");
            term.truncate(TERM_CHARACTERS_MAX);
            terms.push(term);
            words.rotate_left(1);
        }
    }
    terms
}

/// A name's words, and again with particles, hyphens and apostrophes joined up if it has any: `o brien`, `obrien`.
pub fn spellings(name: &str) -> Vec<Vec<String>> {
    let plain = deunicode::deunicode(name).to_ascii_lowercase();
    let (mut joined, mut joins) = (Vec::<String>::new(), false);
    for word in words(&plain.replace(['\'', '-'], "")) {
        match joined.last_mut() {
            Some(last) if joins => last.push_str(word),
            _ => joined.push(word.into()),
        }
        joins = PARTICLES.contains(&word);
    }
    let mut spellings: Vec<Vec<String>> =
        vec![words(&plain).map(as_heard).collect(), joined.iter().map(|word| as_heard(word)).collect()];
    spellings.dedup();
    spellings
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).take(NAME_WORDS_MAX)
}

/// A phonetic key, so that Müller, Mueller and Muler match, as do Meyer and Meier. The key of a prefix is a prefix of
/// the word's key.
fn as_heard(word: &str) -> String {
    let mut heard = String::new();
    for letter in word.chars().take(WORD_CHARACTERS_MAX).map(|c| if c == 'y' { 'i' } else { c }) {
        let doubled = letter.is_ascii_alphabetic() && heard.ends_with(letter);
        let umlaut = letter == 'e' && heard.ends_with(['a', 'o', 'u']);
        if !doubled && !umlaut {
            heard.push(letter);
        }
    }
    heard
}

/// Only the letters and digits, in lower-case ASCII.
pub fn plain(text: &str) -> String {
    let ascii = deunicode::deunicode(text);
    let kept = ascii.chars().filter(char::is_ascii_alphanumeric).take(TERM_CHARACTERS_MAX);
    kept.map(|c| c.to_ascii_lowercase()).collect()
}

pub fn iban_term(iban: &str) -> String {
    let iban = plain(iban);
    format!("={}", iban.strip_prefix("iban").unwrap_or(&iban))
}

/// The last four characters, which are all that a masked IBAN shows of the account.
pub fn iban_end_term(iban: &str) -> String {
    let iban = plain(iban);
    format!("*{}", &iban[iban.len().saturating_sub(4)..])
}

pub fn email_term(email: &str) -> String {
    let email = deunicode::deunicode(email).to_ascii_lowercase();
    std::iter::once('@')
        .chain(email.chars().filter(char::is_ascii_graphic).take(TERM_CHARACTERS_MAX))
        .collect()
}

/// Ids that differ only in punctuation, letter case or leading zeros share a term, so compare what it finds.
pub fn mandate_term(id: &str) -> String {
    Reference::of(id).term() + Reference::OF_A_MANDATE
}

/// A policy or mandate id. People leave out its punctuation, its leading zeros and often the letters in front.
pub struct Reference {
    pub letters: String,
    /// All that follows the letters and zeros. An id without a digit is all number.
    pub number: String,
}

impl Reference {
    pub const OF_A_MANDATE: &str = " mandate";

    pub fn of(id: &str) -> Self {
        let id = plain(id);
        let (letters, rest) = id.split_at(id.find(|c: char| c.is_ascii_digit()).unwrap_or(0));
        let zeros = rest.find(|c| c != '0').unwrap_or(rest.len().saturating_sub(1));
        Self { letters: letters.into(), number: rest[zeros..].into() }
    }

    /// The number comes first, so that it finds the id by itself: `P-0042` is `#42 p`.
    pub fn term(&self) -> String {
        format!("#{} {}", self.number, self.letters)
    }
}
