//! Finding a policy by the start of its id, a name or an IBAN, and any row by its whole id.

use super::{lists::RowView, timeline::subject_of};
use crate::{
    automation::{Cache, Clerk, Facts},
    domain::{
        error::Result,
        event::Event,
        ids::{ID_CHARACTERS_MAX, PolicyId, Position},
        money::Money,
        policy::{Frequency, Standing},
        record::search_words,
    },
    store::Store,
};
use serde::Serialize;

pub const HITS_MAX: usize = 30;
/// One policy can have several records, and several terms in each.
const CANDIDATES: usize = HITS_MAX * 3;
/// How far the index is read for each word, to find names whose words were typed in another order or in part.
const TERMS_PER_WORD: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Matched {
    Id,
    NameOrIban,
    /// A name or account that the policy had before, or that one of its payouts has.
    OtherAccount,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    pub policy: PolicyId,
    /// `None` once erased.
    pub holder: Option<String>,
    pub masked_iban: Option<String>,
    pub standing: Standing,
    pub premium: Money,
    pub frequency: Frequency,
    pub product: Option<String>,
    pub matched: Matched,
}

#[derive(Clone, Debug, Default, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Found {
    /// The run, premium, payout or case with exactly this id.
    pub row: Option<RowView>,
    pub policies: Vec<Hit>,
    /// More policies match than are given.
    pub more: bool,
}

pub async fn search(clerk: &Clerk, typed: &str) -> Result<Found> {
    let typed = typed.split_whitespace().collect::<Vec<_>>().join(" ");
    if typed.is_empty() || typed.chars().count() > 2 * ID_CHARACTERS_MAX {
        return Ok(Found::default());
    }
    let exact = |facts: &Facts| match subject_of(facts, &typed) {
        Ok(subject) if subject.kind() != "policy" => RowView::of(facts, &subject),
        _ => Ok(None),
    };
    let (by_id, by_term, row) =
        tokio::try_join!(by_id(&clerk.store, &typed), by_term(&clerk.store, &typed), clerk.view(exact))?;
    let positions: Vec<Position> = by_id.iter().chain(&by_term).copied().collect();
    let mut events = clerk.store.at(positions.clone()).await?;
    events.dedup_by_key(|event| event.position);
    events.sort_by_cached_key(|event| positions.iter().position(|position| *position == event.position));

    let look = |facts: &Facts, event: &Event| hit(facts, event, by_id.contains(&event.position));
    let mut policies: Vec<Hit> = Vec::new();
    for hit in clerk.view_each(&mut Cache::default(), &events, look).await?.into_iter().flatten().flatten() {
        match policies.iter_mut().find(|known| known.policy == hit.policy) {
            Some(known) if known.matched == Matched::OtherAccount => *known = hit,
            Some(_) => {}
            None => policies.push(hit),
        }
    }
    let more = policies.len() > HITS_MAX;
    policies.truncate(HITS_MAX);
    Ok(Found { row, policies, more })
}

async fn by_id(store: &Store, typed: &str) -> Result<Vec<Position>> {
    let Ok(id) = typed.parse::<PolicyId>() else { return Ok(Vec::new()) };
    let mut found = store.tags_starting(id.likeness_tag().as_str(), HITS_MAX + 1).await?;
    // On the phone people give the number without the letters that every id in the book starts with.
    if typed.bytes().all(|c| c.is_ascii_digit()) {
        for (first, _) in store.tags_starting("like:", 1).await? {
            let letters = first.trim_end_matches(|c: char| c.is_ascii_digit());
            found.extend(store.tags_starting(&format!("{letters}{typed}"), HITS_MAX + 1).await?);
        }
    }
    Ok(found.into_iter().map(|(_, position)| position).collect())
}

async fn by_term(store: &Store, typed: &str) -> Result<Vec<Position>> {
    let words = search_words(typed);
    if words.is_empty() {
        return Ok(Vec::new());
    }
    let mut found = store.terms_starting(&words.join(" "), CANDIDATES).await?;
    if typed.contains(|c: char| c.is_ascii_digit()) {
        let iban: String = typed.chars().filter(char::is_ascii_alphanumeric).collect();
        let iban = iban.to_ascii_lowercase();
        found.extend(store.terms_starting(iban.strip_prefix("iban").unwrap_or(&iban), CANDIDATES).await?);
    } else if words.len() > 1 {
        let has_all = |term: &str| words.iter().all(|word| term.split(' ').any(|own| own.starts_with(word)));
        for word in &words {
            if found.len() < CANDIDATES {
                let terms = store.terms_starting(word, TERMS_PER_WORD).await?;
                found.extend(terms.into_iter().filter(|(term, _)| has_all(term)));
            }
        }
    }
    Ok(found.into_iter().take(CANDIDATES).map(|(_, position)| position).collect())
}

fn hit(facts: &Facts, event: &Event, by_id: bool) -> Result<Option<Hit>> {
    let policy = match event.subject.policy() {
        Some(policy) => Some(policy),
        None => facts.row(&event.subject)?.and_then(|row| row.policy),
    };
    let Some(policy) = policy.map(|policy| facts.policy(&policy)).transpose()? else { return Ok(None) };
    let person = facts.person(policy.record)?;
    Ok(Some(Hit {
        holder: person.map(|person| person.holder.clone()),
        masked_iban: person.and_then(|person| Some(person.iban.as_ref()?.masked())),
        standing: policy.standing(facts.today()),
        premium: policy.terms.premium(),
        frequency: policy.terms.frequency,
        matched: match by_id {
            true => Matched::Id,
            false if event.position == policy.record => Matched::NameOrIban,
            false => Matched::OtherAccount,
        },
        product: policy.terms.product,
        policy: policy.id,
    }))
}
