//! What in a transfer's text may name a policy. It knows nothing of the book, and so finds too much.

use crate::{
    domain::{PaymentReference, Reference},
    payments::bank::lines::Remittance,
};
use chrono::NaiveDate;
use std::ops::Range;

/// A remittance has 140 characters. More than this many pieces are a bank's own words.
const ATOMS_MAX: usize = 80;
/// `HH/2024/00123-A` has four, and a UUID up to about twenty.
const ATOMS_PER_ID_MAX: usize = 24;
const SPACES_PER_ID_MAX: usize = 3;

/// Words after which a number is meant as a policy's, in the languages of the SEPA area that are most often met.
const MARKERS: &[&str] = &[
    "policy",
    "pol",
    "police",
    "polis",
    "polisnr",
    "polisnummer",
    "polizza",
    "poliza",
    "polizze",
    "apolice",
    "contract",
    "contrat",
    "vertrag",
    "vertragsnr",
    "vertragsnummer",
    "versicherung",
    "versicherungsnr",
    "versicherungsnummer",
    "versicherungsschein",
    "vs",
    "vsnr",
    "vsn",
    "policennr",
    "policennummer",
    "policyno",
    "policynumber",
    "insurance",
];
/// Words after which it is meant as something else.
const OTHER_MARKERS: &[&str] = &[
    "invoice",
    "inv",
    "order",
    "claim",
    "customer",
    "rechnung",
    "rg",
    "auftrag",
    "bestellung",
    "schaden",
    "kunde",
    "kundennr",
    "kd",
    "facture",
    "commande",
    "sinistre",
    "client",
    "factuur",
    "schade",
    "klant",
];
/// They may stand between such a word and its number.
const FILLERS: &[&str] = &["no", "nr", "n", "ndeg", "num", "number", "nummer", "numero", "id", "ref"];
const CURRENCIES: &[&str] = &["eur", "euro", "euros", "chf", "gbp", "usd"];

/// A guess at how the number of a receipt's policy begins, by which receipts sort much as their policies do.
pub fn likely_number(from: &Remittance) -> String {
    let Text { references, spans, .. } = Text::read(from.purpose());
    let quoted = references.first().map(|(it, _)| it.body().trim_start_matches(char::is_alphabetic).into());
    let typed = spans.into_iter().max_by_key(|span| (!span.is_ordinary, !span.is_a_piece, span.typed.len()));
    quoted.or(typed.map(|span| span.typed)).unwrap_or_default()
}

#[derive(Clone, Copy, PartialEq)]
enum Joint {
    Glued,
    Punctuation,
    Space,
}

/// A run of digits or of letters, and what parts it from the one before.
struct Atom {
    text: String,
    joint: Joint,
}

impl Atom {
    fn is_number(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_digit())
    }
}

/// A stretch of the text that would be an id's number.
#[derive(Clone, Debug)]
pub(super) struct Span {
    pub atoms: Range<usize>,
    /// As in [`Reference::number`].
    pub number: String,
    /// As it was typed, with its leading zeros.
    pub typed: String,
    /// The letters in front of it, joined up from one word back, two and three.
    pub letters_before: Vec<String>,
    /// It follows a word such as "policy", or is all that the text says.
    pub is_marked: bool,
    /// It follows a word such as "invoice".
    pub is_marked_otherwise: bool,
    /// It reads as a year, a date or an amount.
    pub is_ordinary: bool,
    /// It is only a piece of a longer number, date or code.
    pub is_a_piece: bool,
    /// Letters are glued to its front.
    pub is_glued: bool,
}

#[derive(Debug, Default)]
pub(super) struct Text {
    /// Each valid creditor reference, with the atoms that it takes up.
    pub references: Vec<(PaymentReference, Range<usize>)>,
    /// Where something starts like a creditor reference, valid or not.
    pub reference_starts: Vec<usize>,
    pub spans: Vec<Span>,
    /// Words without digits that follow a marker, for ids that have none.
    pub marked_words: Vec<String>,
}

fn atoms(text: &str) -> Vec<Atom> {
    let (mut atoms, mut joint) = (Vec::<Atom>::new(), Joint::Space);
    for c in deunicode::deunicode(text).chars().map(|c| c.to_ascii_lowercase()) {
        match atoms.last_mut() {
            _ if c.is_whitespace() => joint = Joint::Space,
            _ if !c.is_ascii_alphanumeric() => {
                joint = if joint == Joint::Space { joint } else { Joint::Punctuation }
            }
            Some(last) if joint == Joint::Glued && last.is_number() == c.is_ascii_digit() => {
                last.text.push(c)
            }
            _ => atoms.push(Atom { text: c.into(), joint: std::mem::replace(&mut joint, Joint::Glued) }),
        }
    }
    atoms.truncate(ATOMS_MAX);
    atoms
}

fn joined(atoms: &[Atom]) -> String {
    atoms.iter().map(|atom| atom.text.as_str()).collect()
}

fn is_a_year_or_date(digits: &str) -> bool {
    let number = |range: Range<usize>| digits[range].parse::<u32>().unwrap_or(0);
    let is_year = |year: u32| (1990..2100).contains(&year);
    let is_day =
        |year: u32, month, day| is_year(year) && NaiveDate::from_ymd_opt(year as i32, month, day).is_some();
    match digits.len() {
        4 => is_year(number(0..4)),
        6 => {
            let is_near = |year| (20..50).contains(&year);
            is_day(number(0..4), number(4..6), 1)
                || is_day(number(2..6), number(0..2), 1)
                || (is_near(number(4..6)) && is_day(2000 + number(4..6), number(2..4), number(0..2)))
        }
        8 => {
            is_day(number(0..4), number(4..6), number(6..8))
                || is_day(number(4..8), number(2..4), number(0..2))
        }
        _ => false,
    }
}

impl Text {
    pub fn read(text: &str) -> Self {
        let (atoms, mut read) = (atoms(text), Self::default());
        for (start, atom) in atoms.iter().enumerate() {
            if atom.text.ends_with("rf") && atoms.get(start + 1).is_some_and(Atom::is_number) {
                read.reference_at(&atoms, start);
            } else if atom.is_number() {
                read.spans_from(&atoms, start);
            } else if follows(&atoms, start, MARKERS) && !FILLERS.contains(&&*atom.text) {
                let rest = atoms[start + 1..].iter().take_while(|it| it.joint != Joint::Space).count();
                read.marked_words.push(joined(&atoms[start..=start + rest]));
            }
        }
        read
    }

    /// Nothing says where a reference ends, so each length that has the right check digits is one.
    fn reference_at(&mut self, atoms: &[Atom], start: usize) {
        self.reference_starts.extend((atoms[start].text == "rf").then_some(start));
        let mut text = String::from("rf");
        for (end, atom) in atoms.iter().enumerate().skip(start + 1).take(24) {
            text += &atom.text;
            self.references.extend(PaymentReference::read(&text).map(|it| (it, start..end + 1)));
        }
    }

    fn spans_from(&mut self, atoms: &[Atom], start: usize) {
        let goes_on = |index: usize| {
            let (before, atom) = (index.checked_sub(1).map(|it| &atoms[it]), atoms.get(index));
            before.zip(atom).is_some_and(|(before, atom)| {
                atom.joint != Joint::Space && before.is_number() && atom.is_number()
            })
        };
        let letters = atoms[..start].iter().rev().take(3).take_while(|atom| !atom.is_number()).count();
        let mut spaces = 0;
        for end in start + 1..=atoms.len().min(start + ATOMS_PER_ID_MAX) {
            let (own, last) = (&atoms[start..end], &atoms[end - 1]);
            let is_spaced = own.len() > 1 && last.joint == Joint::Space;
            spaces += usize::from(is_spaced);
            // A piece of something longer is not joined to what stands beside it, and neither is a word.
            if spaces > SPACES_PER_ID_MAX
                || (is_spaced && (goes_on(start) || (!last.is_number() && last.text.len() > 2)))
            {
                break;
            } else if spaces > 0 && goes_on(end) {
                continue;
            }
            let typed = joined(own);
            let is_money = [start.checked_sub(1), Some(end)].iter().any(|beside| {
                beside.and_then(|it| atoms.get(it)).is_some_and(|it| CURRENCIES.contains(&&*it.text))
            });
            let all_digits = own.iter().all(Atom::is_number);
            let is_a_figure = all_digits && own.len() > 1 && own.iter().any(|it| it.text.len() <= 2);
            self.spans.push(Span {
                atoms: start..end,
                number: Reference::of(&typed).number,
                letters_before: (1..=letters).map(|count| joined(&atoms[start - count..start])).collect(),
                is_marked: follows(atoms, start, MARKERS) || own.len() == atoms.len(),
                is_marked_otherwise: follows(atoms, start, OTHER_MARKERS),
                is_ordinary: is_money || is_a_figure || (all_digits && is_a_year_or_date(&typed)),
                is_a_piece: goes_on(start)
                    || goes_on(end)
                    || atoms.get(end).is_some_and(|it| it.joint == Joint::Glued && it.text.len() <= 2),
                is_glued: atoms[start].joint != Joint::Space && letters > 0,
                typed,
            });
        }
    }
}

fn follows(atoms: &[Atom], start: usize, markers: &[&str]) -> bool {
    let mut before = atoms[..start].iter().rev().take(3).map(|atom| atom.text.as_str());
    before.find(|word| !FILLERS.contains(word)).is_some_and(|word| markers.contains(&word))
}

impl Span {
    /// Whether these letters stand in front of it, alone or run together with a word such as "policy".
    pub fn follows(&self, letters: &str) -> bool {
        let is_lead_in = |word: &str| word.is_empty() || MARKERS.contains(&word) || FILLERS.contains(&word);
        self.letters_before.iter().any(|before| before.strip_suffix(letters).is_some_and(is_lead_in))
    }

    /// Whether the letters on its front are those of some other numbering, as in `INV-10234`.
    pub fn has_a_foreign_prefix(&self) -> bool {
        self.is_glued && !self.follows("")
    }

    pub fn overlaps(&self, atoms: &Range<usize>) -> bool {
        self.atoms.start < atoms.end && atoms.start < self.atoms.end
    }
}
