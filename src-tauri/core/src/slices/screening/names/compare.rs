//! Compares two names word by word, in any order. One may have further words, such as a middle name.

use super::words::{Name, Span, Word};
use strsim::osa_distance;

/// The share of letters that must agree.
const PERCENT_LEAST: usize = 75;
/// What two names get that agree only in their consonants.
const PERCENT_BY_CONSONANTS: usize = 80;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Likeness {
    pub percent: usize,
    /// Letters that are added, dropped, changed or swapped.
    edits: usize,
    shortened: usize,
    further_words: usize,
    by_consonants: bool,
}

impl Likeness {
    pub fn in_words(self) -> String {
        if self.by_consonants {
            return "The names are in different scripts, and their consonants agree.".into();
        }
        let counts = [
            (self.edits, "letters that differ"),
            (self.shortened, "initials or shortened words"),
            (self.further_words, "words that only one name has"),
        ];
        let differences: Vec<String> =
            counts.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("{what}: {count}")).collect();
        match differences.is_empty() {
            true => "The names agree, apart from order, titles and usual spellings.".into(),
            false => format!("The names are {}% alike ({}).", self.percent, differences.join(", ")),
        }
    }
}

/// How many letters differ, if so few do that these may be one word.
pub fn edits_between(one: &str, other: &str, are_single_words: bool) -> Option<usize> {
    let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
    let most = match (long.len(), are_single_words) {
        (5, true) if long.starts_with(short) => 2,
        (6.., true) | (10.., false) => 2,
        (3.., true) | (8.., false) => 1,
        _ => 0,
    };
    (long.len() - short.len() <= most).then(|| osa_distance(one, other)).filter(|edits| *edits <= most)
}

pub fn compare(screened: &Name, listed: &Name) -> Option<Likeness> {
    by_words(screened, listed)
        .filter(|it| it.percent >= PERCENT_LEAST)
        .or_else(|| by_consonants(screened, listed))
}

/// Lists give a Latin spelling beside any other, so a Latin name must agree closely with one in another script.
fn by_consonants(screened: &Name, listed: &Name) -> Option<Likeness> {
    if screened.lacks_vowels == listed.lacks_vowels {
        return None;
    }
    let (one, other) = (screened.consonants(), listed.consonants());
    let most = match (one.len().min(other.len()), screened.lacks_vowels) {
        (6.., true) => 2,
        (4.., true) | (8.., false) => 1,
        (6.., false) => 0,
        _ => return None,
    };
    let likeness = Likeness { percent: PERCENT_BY_CONSONANTS, by_consonants: true, ..Likeness::default() };
    (osa_distance(&one, &other) <= most).then_some(likeness)
}

/// The words that two names share, the closest taken first, and those that each has left.
#[derive(Default)]
struct Shared<'a> {
    count: usize,
    letters: usize,
    edits: usize,
    left: [Vec<&'a Word>; 2],
}

fn shared<'a>(one: &'a Name, other: &'a Name) -> Shared<'a> {
    let is_whole = |span: &Span, name: &Name| span.words.count_ones() as usize == name.words.len();
    let mut pairs = Vec::new();
    for (a, b) in one.spans.iter().flat_map(|a| other.spans.iter().map(move |b| (a, b))) {
        if a.is_one_word() || b.is_one_word() || (is_whole(a, one) && is_whole(b, other)) {
            let edits = edits_between(&a.text, &b.text, a.is_one_word() && b.is_one_word());
            pairs.extend(edits.map(|edits| (edits, a.text.len().max(b.text.len()), a.words, b.words)));
        }
    }
    pairs.sort_by_key(|&(edits, letters, ..)| (edits * 1000 / letters, std::cmp::Reverse(letters)));
    let (mut shared, mut used) = (Shared::default(), (0, 0));
    for (edits, letters, a, b) in pairs {
        if a & used.0 == 0 && b & used.1 == 0 {
            used = (used.0 | a, used.1 | b);
            (shared.count, shared.letters) = (shared.count + 1, shared.letters + letters);
            shared.edits += edits;
        }
    }
    let left = |name: &'a Name, used: u32| {
        name.words.iter().enumerate().filter(|(at, _)| used & 1 << at == 0).map(|(_, word)| word).collect()
    };
    Shared { left: [left(one, used.0), left(other, used.1)], ..shared }
}

fn stands_for(short: &Word, long: &Word) -> bool {
    let begins_alike = short.first_letter == long.first_letter || short.text[..1] == long.text[..1];
    if short.is_initials { begins_alike } else { short.text.len() >= 3 && long.text.starts_with(&short.text) }
}

/// One shared word is enough only if it is exact, and the rest of one name is initials or nothing. A listed
/// name of one word, such as a ship's, is looked for only inside the names of companies.
fn one_word_is_enough(screened: &Name, Shared { letters, edits, left, .. }: &Shared) -> bool {
    let are_initials = |short: &[&Word], long: &[&Word]| {
        short
            .iter()
            .all(|it| it.is_initials && long.iter().any(|long| long.text.len() > 2 && stands_for(it, long)))
    };
    match (left[0].is_empty(), left[1].is_empty()) {
        (true, true) => true,
        _ if *edits > 0 => false,
        (true, false) => *letters >= 6,
        (false, true) => *letters >= 7 && screened.has_legal_form,
        (false, false) => {
            *letters >= 4 && (are_initials(&left[0], &left[1]) || are_initials(&left[1], &left[0]))
        }
    }
}

fn by_words(screened: &Name, listed: &Name) -> Option<Likeness> {
    let shared = shared(screened, listed);
    if shared.count == 0 || (shared.count == 1 && !one_word_is_enough(screened, &shared)) {
        return None;
    }
    let Shared { count, mut letters, mut edits, mut left } = shared;
    if screened.is_joint && !screened.has_legal_form && count > 1 {
        // The words that are left are the other person's, and need not agree with anything.
        left[0].clear();
    }
    left.sort_by_key(Vec::len);
    let ([fewer, mut more], mut shortened) = (left, 0);
    for word in fewer {
        let cost = |other: &Word| match stands_for(word, other) || stands_for(other, word) {
            true => 0,
            false => osa_distance(&word.text, &other.text).max(1),
        };
        let (cost, at) = more.iter().enumerate().map(|(at, other)| (cost(other), at)).min()?;
        let length = word.text.len().max(more.swap_remove(at).text.len());
        // Father and son often differ in just one word.
        if count < 3 && length >= 4 && 2 * cost > length {
            return None;
        }
        (edits, shortened) = (edits + cost, shortened + usize::from(cost == 0));
        letters += if cost == 0 { 1 } else { length };
    }
    // Two words are easily found somewhere in a long name, so each difference in them then weighs more.
    let weight = if count < 3 { 1 + more.len().min(2) } else { 1 };
    let half_letters = (2 * edits + shortened) * weight + more.len();
    let percent = 100usize.saturating_sub((50 * half_letters).div_ceil(letters));
    Some(Likeness { percent, edits, shortened, further_words: more.len(), by_consonants: false })
}
