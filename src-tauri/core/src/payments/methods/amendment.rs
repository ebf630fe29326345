//! What the holder's bank knows of a mandate, from the debits that were made under it.

use super::method::MandateAmendment;
use crate::{
    domain::{
        CREDITOR_ID, CREDITOR_NAME, CollectsFrom, KnownRail, Person, Policy, PolicyFacts, PolicyId,
        SubjectIds, mandate_term,
    },
    payments::{
        facts::TransferFacts,
        transfer::{Attempt, Outcome, Transfer},
    },
};
use engine::{Facts, Position, Result, Setting, Tag};

/// An employer's mandate may serve thousands of policies. The debits of a few say enough about it.
const OTHER_POLICIES_READ_MAX: usize = 8;

/// The debits of the instalment before this one. It takes one read, and mostly makes a longer search needless.
pub fn previous_debits(facts: &Facts, policy: &Policy, premium: &Transfer) -> Result<Vec<Attempt>> {
    let Some(period) = premium.subject.period() else { return Ok(Vec::new()) };
    let previous = facts.stream(&policy.id.collection(period.plus(-policy.terms.frequency.months())))?;
    Ok(debits(Transfer::fold(&previous)?))
}

/// Some of the other policies that have named a mandate.
pub fn others_on(facts: &Facts, policy: &Policy, mandate: &str) -> Result<impl Iterator<Item = PolicyId>> {
    let named = facts.subjects_by_term(&mandate_term(mandate))?.iter().filter_map(Tag::policy);
    Ok(named.filter(|other| *other != policy.id).take(OTHER_POLICIES_READ_MAX))
}

/// All of a policy's debits, and those that other policies made under this mandate.
pub fn all_debits(facts: &Facts, policy: &Policy, mandate: &str) -> Result<Vec<Attempt>> {
    let own = facts.premiums_of(&policy.id);
    let others: Vec<_> = others_on(facts, policy, mandate)?.map(|other| facts.premiums_of(&other)).collect();
    let theirs = debits(others.into_iter().collect::<Result<Vec<_>>>()?.into_iter().flatten());
    let people: Vec<_> = theirs.iter().map(|debit| facts.person(debit.account)).collect();
    let mut all = debits(own?);
    for (debit, person) in theirs.into_iter().zip(people) {
        all.extend(
            person?.is_some_and(|person| person.mandate_id.as_deref() == Some(mandate)).then_some(debit),
        );
    }
    Ok(all)
}

fn debits(premiums: impl IntoIterator<Item = Transfer>) -> Vec<Attempt> {
    let attempts = premiums.into_iter().flat_map(|premium| premium.attempts);
    attempts
        .filter(|attempt| {
            attempt.rail.terms().collects_from == CollectsFrom::Mandate
                && attempt.outcome != Outcome::GivenBack
        })
        .collect()
}

fn latest_collected(debits: Vec<Attempt>) -> Option<Attempt> {
    debits.into_iter().filter(|debit| debit.outcome.is_paid()).max_by_key(|debit| debit.request)
}

/// The mandate amendment to send, if any. It is repeated until one debit with the new details has been collected.
pub fn amendment(
    facts: &Facts,
    policy: &Policy,
    premium: &Transfer,
    attempt: &Attempt,
) -> Result<Option<Box<MandateAmendment>>> {
    let creditor_changed = [CREDITOR_ID, CREDITOR_NAME].iter().map(|it| facts.settings.changed_at(it)).max();
    let creditor_changed = creditor_changed.flatten().filter(|&change| change > policy.issued);
    if attempt.account == policy.issued && creditor_changed.is_none() {
        return Ok(None);
    }
    let Some(now @ Person { mandate_id: Some(mandate), .. }) = facts.person(attempt.account)? else {
        return Ok(None);
    };
    let since = |(record, position)| {
        Ok(facts.person(record)?.and_then(|before| differences(facts, before, position, now)))
    };
    let latest_change = creditor_changed.max(policy.account_changes.last().copied());
    if let Some(debit) = latest_collected(previous_debits(facts, policy, premium)?)
        && latest_change < Some(debit.request)
        && since((debit.account, debit.request))?.is_none()
    {
        return Ok(None);
    }
    match latest_collected(all_debits(facts, policy, mandate)?) {
        Some(debit) => since((debit.account, debit.request)),
        // A creditor's name or id that was put right before the first run was never seen by any bank.
        None => {
            let first_run = facts.schedule()?.runs.values().filter_map(|run| run.started).min();
            since((policy.issued, first_run.unwrap_or_default().max(policy.issued)))
        }
    }
}

/// `before` is the holder as the bank saw them, with the creditor's settings as they were at `position`.
fn differences(
    facts: &Facts,
    before: &Person,
    position: Position,
    now: &Person,
) -> Option<Box<MandateAmendment>> {
    let renamed = before.mandate_id != now.mandate_id;
    if before.mandate_id.is_none() || (renamed && before.mandate_signed_on != now.mandate_signed_on) {
        // A newly signed mandate amends nothing.
        return None;
    }
    let original = |setting: &Setting| {
        let then = facts.settings.text_at(setting, position);
        (!then.is_empty() && then != facts.settings.text(setting)).then(|| then.to_string())
    };
    let amendment = MandateAmendment {
        original_mandate_id: before.mandate_id.clone().filter(|_| renamed),
        original_creditor_id: original(&CREDITOR_ID),
        original_creditor_name: original(&CREDITOR_NAME),
        new_account: before.iban.is_some() && before.iban != now.iban,
    };
    (amendment != MandateAmendment::default()).then(|| amendment.into())
}
