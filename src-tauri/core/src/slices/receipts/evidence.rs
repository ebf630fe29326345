//! What speaks for each policy: the receipt's text, its payer and its amount.

use super::text::{Span, Text};
use crate::{
    domain::{
        PaymentReference, Policy, PolicyFacts, PolicyId, Reference, SubjectIds, iban_term, name_terms, plain,
        spellings,
    },
    payments::{Stage, TransferFacts, bank::lines::Remittance},
};
use engine::{Facts, Money, Result};
use std::ops::Range;

/// An account or name with more policies is an employer's or a broker's, and says nothing about any one of them.
const POLICIES_PER_PAYER_MAX: usize = 30;

/// How well the payer fits a policy, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Payer {
    Stranger,
    /// The holder's surname is the payer's, or their name stands in the text.
    Family,
    Name,
    Account,
}

/// What must agree as well, before a number in the text counts as a policy's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Needs {
    Nothing,
    PayerOrAmount,
    Payer,
}

pub(super) struct Candidate {
    pub policy: Policy,
    pub holder: String,
    pub payer: Payer,
}

pub(super) struct Named {
    pub candidate: Candidate,
    pub needs: Needs,
    pub atoms: Range<usize>,
    /// It could as well be a year, date or amount, or is too short to mean much.
    pub is_faint: bool,
}

impl Named {
    pub fn id(&self) -> &PolicyId {
        &self.candidate.policy.id
    }
}

pub(super) struct Evidence<'a> {
    facts: &'a Facts<'a>,
    from: &'a Remittance,
    pub amount: Money,
    text: Text,
}

fn words(name: &str) -> Vec<String> {
    spellings(name).into_iter().flatten().collect()
}

/// All are asked for before the first is needed, so that they come in one read.
pub(super) fn all<T>(asked: impl Iterator<Item = Result<T>>) -> Result<Vec<T>> {
    Vec::from_iter(asked).into_iter().collect()
}

impl<'a> Evidence<'a> {
    pub fn new(facts: &'a Facts<'a>, from: &'a Remittance, amount: Money) -> Self {
        let mut text = Text::read(from.purpose());
        // Some banks' forms put the reference into the payer's id for the transfer, where other numbers mean nothing.
        let beside = from.end_to_end_id.get(..2).filter(|start| start.eq_ignore_ascii_case("rf"));
        let beside = beside.and_then(|_| PaymentReference::read(&plain(&from.end_to_end_id)));
        text.references.extend(beside.map(|reference| (reference, 0..0)));
        Self { facts, from, amount, text }
    }

    fn policies(&self, term: &str) -> Result<Vec<PolicyId>> {
        let subjects = self.facts.subjects_by_term(term)?.iter().filter(|subject| subject.kind() == "policy");
        Ok(subjects.filter_map(|subject| subject.policy()).collect())
    }

    pub fn candidate(&self, id: &PolicyId) -> Result<Candidate> {
        let policy = self.facts.policy(id)?;
        let Some(person) = self.facts.person(policy.record)?.filter(|_| !policy.erased) else {
            return Ok(Candidate { policy, holder: String::new(), payer: Payer::Stranger });
        };
        let holder = person.holder.clone();
        if person.iban.as_ref().is_some_and(|iban| iban.as_str() == self.from.iban) {
            return Ok(Candidate { policy, holder, payer: Payer::Account });
        }
        let (sender, purpose) = (words(&self.from.name), words(self.from.purpose()));
        let names = Vec::from_iter(
            [&person.holder].into_iter().chain(&person.account_holder).flat_map(|it| spellings(it)),
        );
        let is_in = |words: &[String]| {
            names.iter().any(|name| !name.is_empty() && name.iter().all(|it| words.contains(it)))
        };
        let mut surnames = names.iter().filter_map(|name| name.last()).filter(|surname| surname.len() > 2);
        let payer = match () {
            _ if is_in(&sender) => Payer::Name,
            _ if is_in(&purpose) || surnames.any(|surname| sender.contains(surname)) => Payer::Family,
            _ => Payer::Stranger,
        };
        Ok(Candidate { policy, holder, payer })
    }

    fn candidates(&self, ids: &[PolicyId]) -> Result<Vec<Candidate>> {
        all(ids.iter().map(|id| self.candidate(id)))
    }

    /// The unpaid premiums of a policy.
    pub fn debts(&self, policy: &Policy) -> Result<Vec<i64>> {
        let premiums = self.facts.premiums_of(&policy.id)?;
        let unpaid = premiums.iter().filter(|it| !matches!(it.stage(), Stage::Paid | Stage::Closed(_)));
        Ok(unpaid.map(|premium| premium.amount.cents).collect())
    }

    /// Whether it is one unpaid premium, or the oldest few together.
    pub fn pays_a_debt(&self, policy: &Policy) -> Result<bool> {
        let mut sum = 0;
        let fits = |cents: i64| {
            sum += cents;
            [cents, sum, sum + policy.balance_cents].contains(&self.amount.cents)
        };
        Ok(self.debts(policy)?.into_iter().any(fits) && policy.terms.currency == self.amount.currency)
    }

    pub fn amount_agrees(&self, policy: &Policy) -> Result<bool> {
        Ok(policy.terms.premium() == self.amount || self.pays_a_debt(policy)?)
    }

    /// The policies whose payment reference it quotes, each with the atoms of that reference.
    pub fn by_reference(&self) -> Result<Vec<(PolicyId, Range<usize>)>> {
        let of_one = |(reference, atoms): &(PaymentReference, Range<usize>)| {
            let ids = self.policies(&reference.term())?.into_iter();
            Ok(Vec::from_iter(
                ids.filter(|id| PaymentReference::of(id) == *reference).map(|id| (id, atoms.clone())),
            ))
        };
        Ok(all(self.text.references.iter().map(of_one))?.concat())
    }

    /// Whether it has a creditor reference that is mistyped, or somebody else's.
    pub fn has_a_strange_reference(&self, ours: &[(PolicyId, Range<usize>)]) -> bool {
        self.text.reference_starts.iter().any(|start| ours.iter().all(|(_, atoms)| !atoms.contains(start)))
    }

    /// Every policy whose id stands in the text, outside these references.
    pub fn by_id(&self, references: &[(PolicyId, Range<usize>)]) -> Result<Vec<Named>> {
        let spans =
            self.text.spans.iter().filter(|span| references.iter().all(|(_, atoms)| !span.overlaps(atoms)));
        let spans = Vec::from_iter(spans);
        let by_word = Vec::from_iter(
            self.text.marked_words.iter().map(|word| self.policies(&Reference::of(word).term())),
        );
        let (by_reference, by_number) = (
            Vec::from_iter(
                self.text.references.iter().map(|(it, _)| self.policies(&Reference::of(it.body()).term())),
            ),
            all(spans.iter().map(|span| self.policies(&format!("#{} *", span.number)))),
        );
        let mut found: Vec<(PolicyId, Needs, Range<usize>, bool)> = Vec::new();
        let floor = if self.has_a_strange_reference(references) { Needs::Payer } else { Needs::Nothing };
        for (span, mut ids) in spans.into_iter().zip(by_number?) {
            // Where `P-01` and `P-1` both exist, the zeros are meant.
            let is_exact =
                |id: &PolicyId| plain(id.as_str()).trim_start_matches(char::is_alphabetic) == span.typed;
            ids.retain(|id| how_it_is_named(span, id).is_some());
            if ids.iter().any(is_exact) {
                ids.retain(is_exact);
            }
            for id in ids {
                let Some((needs, is_faint)) = how_it_is_named(span, &id) else { continue };
                found.push((id, needs.max(floor), span.atoms.clone(), is_faint));
            }
        }
        // The policy system may have made references of its own from the bare ids.
        for ((reference, atoms), ids) in self.text.references.iter().zip(by_reference) {
            let is_its_id = |id: &PolicyId| plain(id.as_str()).eq_ignore_ascii_case(reference.body());
            let ids = ids?.into_iter().filter(|id| is_its_id(id) && references.is_empty());
            found.extend(ids.map(|id| (id, Needs::PayerOrAmount, atoms.clone(), false)));
        }
        for ids in by_word {
            let without_digits =
                ids?.into_iter().filter(|id| !id.as_str().contains(|c: char| c.is_ascii_digit()));
            found.extend(without_digits.map(|id| (id, Needs::PayerOrAmount, 0..0, false)));
        }
        let named = |(id, needs, atoms, is_faint)| {
            Ok(Named { candidate: self.candidate(&id)?, needs, atoms, is_faint })
        };
        all(found.into_iter().map(named))
    }

    /// Whether the text has something like this policy's id that is none of these, such as a second, mistyped one.
    pub fn has_a_stray_id(&self, like: &PolicyId, named: &[&Named]) -> bool {
        let Reference { letters, number } = Reference::of(like.as_str());
        self.text.spans.iter().any(|span| {
            let is_as_long =
                number.len() > 3 && span.number.len().abs_diff(number.len()) <= 1 && !span.is_ordinary;
            let is_alike = is_as_long || (!letters.is_empty() && span.follows(&letters));
            is_alike && span.number != number && named.iter().all(|it| !span.overlaps(&it.atoms))
        })
    }

    fn by_term(&self, term: Option<String>, at_least: Payer) -> Result<Vec<Candidate>> {
        let ids = term.map(|term| self.policies(&term)).transpose()?.unwrap_or_default();
        let mut found = self.candidates(if ids.len() > POLICIES_PER_PAYER_MAX { &[] } else { &ids })?;
        found.retain(|candidate| candidate.payer >= at_least);
        Ok(found)
    }

    /// The policies that have the payer's account on file now.
    pub fn by_account(&self) -> Result<Vec<Candidate>> {
        self.by_term((!self.from.iban.is_empty()).then(|| iban_term(&self.from.iban)), Payer::Account)
    }

    pub fn by_name(&self) -> Result<Vec<Candidate>> {
        self.by_term(name_terms(&self.from.name).into_iter().next(), Payer::Name)
    }

    /// The policies of anybody whom the text names by two words.
    pub fn by_names_in_the_text(&self) -> Result<Vec<Candidate>> {
        let words = Vec::from_iter(
            self.from.purpose().split(|c: char| !c.is_alphabetic()).filter(|it| it.len() > 1).take(20),
        );
        let of_a_pair =
            |pair: &[&str]| self.by_term(name_terms(&pair.join(" ")).into_iter().next(), Payer::Family);
        Ok(all(words.windows(2).map(of_a_pair))?.into_iter().flatten().collect())
    }

    /// The policies whose id is one slip of the finger away.
    pub fn neighbours(&self, id: &PolicyId) -> Result<Vec<Candidate>> {
        let streams = self.facts.streams(slips(id).iter().map(PolicyId::tag))?;
        let known =
            streams.iter().filter(|stream| !stream.events.is_empty()).filter_map(|it| it.tag.policy());
        self.candidates(&Vec::from_iter(known))
    }
}

/// What more it takes for a span to name this policy, and whether it is faint. `None` if it cannot name it.
fn how_it_is_named(span: &Span, id: &PolicyId) -> Option<(Needs, bool)> {
    let Reference { letters, number } = Reference::of(id.as_str());
    let (is_short, is_doubtful) = (span.typed.len() < 4, span.is_ordinary || span.is_a_piece);
    Some(match () {
        _ if number != span.number => return None,
        _ if !letters.is_empty() && span.follows(&letters) => {
            (if span.is_a_piece { Needs::Payer } else { Needs::Nothing }, false)
        }
        _ if span.has_a_foreign_prefix() && (is_short || is_doubtful) => return None,
        _ if span.has_a_foreign_prefix() => (Needs::Payer, false),
        _ if span.is_marked && letters.is_empty() && !is_doubtful && !is_short => (Needs::Nothing, false),
        _ if span.is_marked && !span.is_a_piece => (Needs::PayerOrAmount, false),
        _ if span.is_a_piece && (is_short || span.is_ordinary) => return None,
        _ if !letters.is_empty() && (is_short || span.is_ordinary) => return None,
        _ if is_doubtful || is_short || span.is_marked_otherwise => (Needs::Payer, true),
        _ => (Needs::PayerOrAmount, false),
    })
}

/// Ids with one digit changed, left out or doubled, or with two swapped.
pub(super) fn slips(id: &PolicyId) -> Vec<PolicyId> {
    let (typed, mut slips) = (Vec::from_iter(id.as_str().chars()), Vec::new());
    let digits = Vec::from_iter((0..typed.len()).filter(|at| typed[*at].is_ascii_digit()));
    for &at in digits.iter().rev().take(12) {
        let with = |middle: &[char], skipped: usize| [&typed[..at], middle, &typed[at + skipped..]].concat();
        slips.extend(('0'..='9').flat_map(|digit| [with(&[digit], 1), with(&[typed[at], digit], 1)]));
        slips.push(with(&[], 1));
        slips.extend(typed.get(at + 1).map(|next| with(&[*next, typed[at]], 2)));
    }
    slips.sort_unstable();
    slips.dedup();
    slips.into_iter().filter(|it| *it != typed).filter_map(|it| String::from_iter(it).parse().ok()).collect()
}
