//! Finds the few listed names that are worth comparing with a name.
//!
//! Two texts that differ in a letter or two become equal once a letter or two is deleted from each. So each listed
//! text is kept under all that deletions make of it, and a name is looked up in the same way.

use super::{
    compare::{Likeness, compare, edits_between},
    words::{Name, Span},
};
use crate::slices::screening::entry::Entry;
use engine::Map;
use foldhash::quality::FixedState;
use std::{cmp::Reverse, collections::BTreeMap, hash::BuildHasher};

/// The hashes of a text with up to `deletions` letters deleted.
fn keys(text: &[u8], deletions: usize, from: usize, take: &mut impl FnMut(u32)) {
    take(FixedState::default().hash_one(text) as u32);
    if deletions > 0 && text.len() > 1 {
        let mut shorter = Vec::with_capacity(text.len());
        for at in from..text.len() {
            shorter.clear();
            shorter.extend_from_slice(&text[..at]);
            shorter.extend_from_slice(&text[at + 1..]);
            keys(&shorter, deletions - 1, at, take);
        }
    }
}

/// Two deletions from a long text give hundreds of keys, so it gets one.
fn deletions(text: &str, is_one_word: bool) -> usize {
    if is_one_word && (5..=20).contains(&text.len()) { 2 } else { 1 }
}

struct Term {
    text: String,
    is_one_word: bool,
    /// The listed names that have it.
    names: Vec<u32>,
}

struct Terms {
    terms: Vec<Term>,
    /// Each key with its term, in order of slot.
    keys: Vec<(u32, u32)>,
    /// Where each slot's keys start. It takes a third of the memory of a hash map.
    starts: Vec<u32>,
}

impl Terms {
    fn new(texts: impl Iterator<Item = (u32, String, bool)>) -> Self {
        let mut names: BTreeMap<(String, bool), Vec<u32>> = BTreeMap::new();
        texts.for_each(|(name, text, is_one_word)| names.entry((text, is_one_word)).or_default().push(name));
        let terms: Vec<Term> =
            names.into_iter().map(|((text, is_one_word), names)| Term { text, is_one_word, names }).collect();
        let mut all = Vec::new();
        for (number, Term { text, is_one_word, .. }) in (0..).zip(&terms) {
            keys(text.as_bytes(), deletions(text, *is_one_word), 0, &mut |key| all.push((key, number)));
        }
        all.sort_unstable();
        let mut starts = vec![0; all.len() + 2];
        all.iter().for_each(|(key, _)| starts[slot(*key, all.len()) + 1] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        Self { terms, keys: all, starts }
    }

    fn near(&self, text: &str, deletions: usize) -> impl Iterator<Item = &Term> + use<'_> {
        let mut found = Vec::new();
        keys(text.as_bytes(), deletions, 0, &mut |key| {
            let at = slot(key, self.keys.len());
            let in_slot = &self.keys[self.starts[at] as usize..self.starts[at + 1] as usize];
            found.extend(in_slot.iter().filter(|it| it.0 == key).map(|it| it.1));
        });
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|term| &self.terms[term as usize])
    }
}

fn slot(key: u32, slots: usize) -> usize {
    ((u64::from(key) * slots as u64) >> 32) as usize
}

struct Listed {
    entry: usize,
    /// Its place among the entry's names.
    place: usize,
    name: Name,
}

pub struct Index {
    pub entries: Vec<Entry>,
    names: Vec<Listed>,
    /// For each name, whether it is one word and initials.
    is_short: Vec<bool>,
    spans: Terms,
    /// Of the names in scripts with vowels, and of those without.
    consonants: [Terms; 2],
}

impl Index {
    pub fn new(entries: Vec<Entry>) -> Self {
        let mut names = Vec::new();
        for (entry, listed) in entries.iter().enumerate() {
            let own = listed.names.iter().enumerate();
            names.extend(own.map(|(place, name)| Listed { entry, place, name: Name::new(name) }));
        }
        let numbered = || (0..).zip(names.iter().map(|listed| &listed.name));
        let spans = numbered().flat_map(|(at, name)| {
            name.spans.iter().map(move |span| (at, span.text.clone(), span.is_one_word()))
        });
        let consonants = [false, true].map(|lacks_vowels| {
            let of_script = numbered().filter(|(_, name)| name.lacks_vowels == lacks_vowels);
            Terms::new(of_script.map(|(at, name)| (at, name.consonants(), false)))
        });
        let is_short = numbered().map(|(_, name)| name.is_one_word_and_initials()).collect();
        Self { spans: Terms::new(spans), is_short, consonants, entries, names }
    }

    pub fn screener(&self) -> Screener<'_> {
        Screener { index: self, known: Map::default(), seen_at: vec![0; self.names.len()], spans_seen: 0 }
    }
}

pub struct Match<'a> {
    pub entry: &'a Entry,
    pub listed_name: &'a str,
    pub likeness: Likeness,
}

/// Screens one name after another, and remembers their words, since many holders share a first name.
pub struct Screener<'a> {
    index: &'a Index,
    known: Map<String, Vec<&'a Term>>,
    /// For each listed name, the number of the latest span that was near one of its own.
    seen_at: Vec<u32>,
    spans_seen: u32,
}

impl<'a> Screener<'a> {
    /// Each entry that the name may be of, with its closest name.
    pub fn matches(&mut self, name: &Name) -> Vec<Match<'a>> {
        let (index, mut found) = (self.index, Vec::new());
        for listed in self.candidates(name).into_iter().map(|at| &index.names[at as usize]) {
            let entry = &index.entries[listed.entry];
            let listed_name = &entry.names[listed.place];
            found.extend(compare(name, &listed.name).map(|likeness| Match { entry, listed_name, likeness }));
        }
        found.sort_by_key(|it| (&it.entry.id, Reverse(it.likeness.percent)));
        found.dedup_by_key(|it| &it.entry.id);
        found
    }

    /// The listed names that share two words with it, or one where that can be enough.
    fn candidates(&mut self, name: &Name) -> Vec<u32> {
        let (index, before, mut found) = (self.index, self.spans_seen, Vec::new());
        let is_short = name.is_one_word_and_initials();
        let near = |span: &Span| -> Vec<&'a Term> {
            let terms = index.spans.near(&span.text, deletions(&span.text, span.is_one_word()));
            let edits =
                |term: &Term| edits_between(&span.text, &term.text, span.is_one_word() && term.is_one_word);
            terms.filter(|term| edits(term).is_some()).collect()
        };
        for span in &name.spans {
            if !span.is_one_word() {
                found.extend(near(span).iter().flat_map(|term| &term.names));
                continue;
            }
            self.spans_seen += 1;
            for term in self.known.entry(span.text.clone()).or_insert_with(|| near(span)) {
                let is_enough = name.words.len() == 1
                    || !term.is_one_word
                    || ((is_short || name.has_legal_form) && term.text == span.text);
                for &listed in &term.names {
                    let seen_at = std::mem::replace(&mut self.seen_at[listed as usize], self.spans_seen);
                    if is_enough
                        || (term.text == span.text && index.is_short[listed as usize])
                        || (before < seen_at && seen_at < self.spans_seen)
                    {
                        found.push(listed);
                    }
                }
            }
        }
        let of_other_scripts = &index.consonants[usize::from(!name.lacks_vowels)];
        if !of_other_scripts.terms.is_empty() {
            let consonants = name.consonants();
            let near = of_other_scripts.near(&consonants, deletions(&consonants, name.lacks_vowels));
            found.extend(near.flat_map(|term| &term.names));
        }
        found.sort_unstable();
        found.dedup();
        found
    }
}
