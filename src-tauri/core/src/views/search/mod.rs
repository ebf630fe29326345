//! Finding a policy by its id, a name, an account, a mandate or an email address, and any row by its whole id.

mod candidates;

use super::{lists::RowView, timeline::subject_of};
use crate::{
    domain::{Frequency, ID_CHARACTERS_MAX, PolicyFacts, PolicyId, PolicyStatus, RowOwner, SubjectIds},
    slice::{Office, Operation},
};
use engine::{Cache, Event, Facts, Money, Position, Result};
use serde::Serialize;

pub const HITS_MAX: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Matched {
    Id,
    NameOrIban,
    Mandate,
    Email,
    /// A name, account or address that the policy had before, or that one of its payouts has.
    OtherAccount,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Hit {
    pub policy: PolicyId,
    /// `None` once erased.
    pub holder: Option<String>,
    pub masked_iban: Option<String>,
    pub standing: PolicyStatus,
    pub premium: Money,
    pub frequency: Frequency,
    pub product: Option<String>,
    pub matched: Matched,
    /// The mandate id or email address that matched.
    pub found_by: Option<String>,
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

impl Office {
    pub async fn search(&self, typed: &str) -> Result<Found> {
        self.allow(Operation::See)?;
        let executor = &self.executor;
        let typed = typed.split_whitespace().collect::<Vec<_>>().join(" ");
        if typed.is_empty() || typed.chars().count() > 2 * ID_CHARACTERS_MAX {
            return Ok(Found::default());
        }
        let exact = |facts: &Facts| match subject_of(facts, &typed) {
            Ok(subject) if subject.kind() != "policy" => RowView::of(facts, &subject),
            _ => Ok(None),
        };
        let (candidates, row) =
            tokio::try_join!(candidates::candidates(&executor.store, &typed), executor.view(exact))?;
        let events = executor.store.at(candidates.iter().map(|(position, _)| *position).collect()).await?;
        let look = |facts: &Facts, &(position, matched): &(Position, Matched)| {
            let event = events.iter().find(|event| event.position == position);
            event.map_or(Ok(None), |event| hit(facts, event, matched))
        };
        let hits = executor.view_each(&mut Cache::default(), &candidates, look).await?;
        let mut policies: Vec<Hit> = Vec::new();
        for hit in hits.into_iter().flatten().flatten() {
            match policies.iter_mut().find(|known| known.policy == hit.policy) {
                Some(known) if known.matched == Matched::OtherAccount => *known = hit,
                Some(_) => {}
                None => policies.push(hit),
            }
        }
        policies.sort_by_key(|hit| hit.matched == Matched::OtherAccount);
        // Among names that sound alike, those that are spelled as typed come first.
        for alike in policies.chunk_by_mut(|one, next| one.matched == next.matched) {
            alike.sort_by_cached_key(|hit| hit.matched == Matched::NameOrIban && !is_spelled_so(hit, &typed));
        }
        let more = policies.len() > HITS_MAX;
        policies.truncate(HITS_MAX);
        Ok(Found { row, policies, more })
    }
}

fn is_spelled_so(hit: &Hit, typed: &str) -> bool {
    let (holder, typed) = (hit.holder.as_deref().unwrap_or_default().to_lowercase(), typed.to_lowercase());
    let apart = |c: char| !c.is_alphanumeric();
    typed.split(apart).all(|word| holder.split(apart).any(|own| own.starts_with(word)))
}

fn hit(facts: &Facts, event: &Event, matched: Matched) -> Result<Option<Hit>> {
    let policy = match event.subject.policy() {
        Some(policy) => Some(policy),
        None => facts.row(&event.subject)?.and_then(|row| row.policy()),
    };
    let Some(policy) = policy.map(|policy| facts.policy(&policy)).transpose()? else { return Ok(None) };
    let person = facts.person(policy.record)?;
    let matched = if matched == Matched::Id || event.position == policy.record {
        matched
    } else {
        Matched::OtherAccount
    };
    Ok(Some(Hit {
        holder: person.map(|person| person.holder.clone()),
        masked_iban: person.and_then(|person| Some(person.iban.as_ref()?.masked())),
        standing: policy.standing(facts.today()),
        premium: policy.terms.premium(),
        frequency: policy.terms.frequency,
        matched,
        found_by: match matched {
            Matched::Mandate => person.and_then(|person| person.mandate_id.clone()),
            Matched::Email => person.and_then(|person| person.email.clone()),
            _ => None,
        },
        product: policy.terms.product,
        policy: policy.id,
    }))
}
