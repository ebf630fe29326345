//! The events whose records or tags fit what was typed, the likeliest first. Each look-up reads a bounded range.

use super::{HITS_MAX, Matched};
use crate::domain::{
    Person, PolicyId, Record, Reference, email_term, iban_end_term, iban_term, name_terms, plain, spellings,
};
use engine::{
    Position, Result,
    store::{Store, TermIndex},
};

/// One policy can have several records, and several terms in each.
const CANDIDATES: usize = HITS_MAX * 3;
/// How far a range is read where only some of its terms will fit.
const TERMS_SIFTED: usize = 1000;
const NAME_ORDERS_MAX: usize = 8;
const WORDS_SIFTED_MAX: usize = 3;

type Terms = Vec<(String, Position)>;

pub async fn candidates(store: &Store, typed: &str) -> Result<Vec<(Position, Matched)>> {
    let index = store.term_index().await?;
    let (ids, references, iban_ends) = tokio::try_join!(
        by_id(store, typed),
        by_reference(&index, typed),
        by_iban_end(store, &index, typed)
    )?;
    let (names, ibans, emails) =
        tokio::try_join!(by_name(&index, typed), by_iban(&index, typed), by_email(&index, typed))?;

    // A whole id comes before all else, and the mere start of one after names and accounts.
    let whole_id = typed.parse::<PolicyId>().ok().map(|id| id.likeness_tag());
    let whole_number = format!("#{} ", Reference::of(typed).number);
    let (whole_ids, ids): (Terms, Terms) =
        ids.into_iter().partition(|(tag, _)| whole_id.as_ref().is_some_and(|whole| whole.as_str() == tag));
    let (whole_references, references): (Terms, Terms) =
        references.into_iter().partition(|(term, _)| term.starts_with(&whole_number));
    let ranked = [
        (whole_ids, Matched::Id),
        (whole_references, Matched::Id),
        (iban_ends, Matched::NameOrIban),
        (names, Matched::NameOrIban),
        (ibans, Matched::NameOrIban),
        (ids, Matched::Id),
        (references, Matched::Id),
        (emails, Matched::Email),
    ];
    let mut found: Vec<(Position, Matched)> = Vec::new();
    for (terms, matched) in ranked {
        for (term, position) in terms {
            let of_a_mandate = matched == Matched::Id && term.ends_with(Reference::OF_A_MANDATE);
            if found.len() < CANDIDATES && found.iter().all(|(known, _)| *known != position) {
                found.push((position, if of_a_mandate { Matched::Mandate } else { matched }));
            }
        }
    }
    Ok(found)
}

/// The start of an id as it is written. This finds an erased policy too.
async fn by_id(store: &Store, typed: &str) -> Result<Terms> {
    let Ok(id) = typed.parse::<PolicyId>() else { return Ok(Vec::new()) };
    store.tags_starting(id.likeness_tag().as_str(), HITS_MAX + 1).await
}

async fn by_reference(index: &TermIndex<'_>, typed: &str) -> Result<Terms> {
    let Reference { letters, number } = Reference::of(typed);
    if number.is_empty() {
        return Ok(Vec::new());
    }
    let limit = if letters.is_empty() { CANDIDATES } else { TERMS_SIFTED };
    let mut terms = index.starting(&format!("#{number}"), limit).await?;
    terms.retain(|(term, _)| letters.is_empty() || term.split(' ').nth(1) == Some(letters.as_str()));
    Ok(terms)
}

/// In a large book many accounts end alike, so a name or the IBAN's start may stand in front: `Müller 3000`.
async fn by_iban_end(store: &Store, index: &TermIndex<'_>, typed: &str) -> Result<Terms> {
    let (before, end) = typed.rsplit_once(|c: char| !c.is_alphanumeric()).unwrap_or(("", typed));
    if end.len() != 4 || !end.contains(|c: char| c.is_ascii_digit()) {
        return Ok(Vec::new());
    } else if plain(before).is_empty() {
        return index.starting(&iban_end_term(end), CANDIDATES).await;
    }
    let mut terms = index.starting(&iban_end_term(end), TERMS_SIFTED).await?;
    let records = store.records(terms.iter().map(|(_, position)| *position).collect()).await?;
    let (words, iban_start) = (spellings(before), iban_term(before));
    let fits = |person: &Person| {
        let mut names = std::iter::once(&person.holder).chain(&person.account_holder);
        person.iban.as_ref().is_some_and(|iban| iban_term(iban.as_str()).starts_with(&iban_start))
            || names.any(|name| name_terms(name).iter().any(|term| has_words(term, &words)))
    };
    terms.retain(|(_, position)| {
        records
            .get(position)
            .and_then(|record| Record::of(record.as_ref().ok()?).person.as_deref())
            .is_some_and(fits)
    });
    Ok(terms)
}

async fn by_name(index: &TermIndex<'_>, typed: &str) -> Result<Terms> {
    let mut found = Vec::new();
    if typed.contains('@') {
        return Ok(found);
    }
    for term in name_terms(typed).into_iter().take(NAME_ORDERS_MAX) {
        if found.len() < CANDIDATES {
            found.extend(index.starting(&term, CANDIDATES).await?);
        }
    }
    // Words that were typed in part, or without those between them.
    let spellings = spellings(typed);
    let mut words = spellings[0].clone();
    if words.len() > 1 && !typed.contains(|c: char| c.is_ascii_digit()) {
        words.sort_by_key(|word| std::cmp::Reverse(word.len()));
        for word in words.iter().take(WORDS_SIFTED_MAX) {
            if found.len() < CANDIDATES {
                let terms = index.starting(word, TERMS_SIFTED).await?;
                found.extend(terms.into_iter().filter(|(term, _)| has_words(term, &spellings)));
            }
        }
    }
    Ok(found)
}

/// Whether each typed word, in one of the spellings, starts a word of this term.
fn has_words(term: &str, spellings: &[Vec<String>]) -> bool {
    let has = |word: &String| term.split(' ').any(|own| own.starts_with(word.as_str()));
    spellings.iter().any(|words| words.iter().all(has))
}

async fn by_iban(index: &TermIndex<'_>, typed: &str) -> Result<Terms> {
    let term = iban_term(typed);
    match term.as_bytes() {
        [_, b'a'..=b'z', b'a'..=b'z', b'0'..=b'9', ..] => index.starting(&term, CANDIDATES).await,
        _ => Ok(Vec::new()),
    }
}

async fn by_email(index: &TermIndex<'_>, typed: &str) -> Result<Terms> {
    match typed.contains(' ') || plain(typed).is_empty() {
        true => Ok(Vec::new()),
        false => index.starting(&email_term(typed), CANDIDATES).await,
    }
}
