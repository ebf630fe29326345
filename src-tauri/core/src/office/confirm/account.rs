//! What a proposal means for a policy's account, beyond the charges and credits that it enters.

use super::{
    after::After,
    money::{LISTED, Movement},
    proposal::Proposal,
};
use crate::{
    domain::{AccountEvent, Cover, Policy, PolicyEvent, PolicyFacts, PolicyId},
    slices::policies::{IssuePolicy, PolicyChange},
    views::policy_page::next_to_bill,
};
use engine::{Command, Event, Money, Result, day_in_words};

pub(super) fn remarks(
    proposal: &Proposal,
    policy: Option<&PolicyId>,
    after: &After,
    movements: &[Movement],
) -> Result<Vec<String>> {
    let mut remarks = Vec::new();
    if let Proposal::IssuePolicy { form } = proposal
        && IssuePolicy(&form.entry()?).decide(after.facts)?.outcome.assumed_paid
    {
        remarks.push("Its cover before its first run is taken to be paid outside Owed.".into());
    }
    let is_about_a_policy = matches!(proposal, Proposal::IssuePolicy { .. } | Proposal::ChangePolicy { .. });
    if is_about_a_policy && movements.iter().any(|movement| movement.title == LISTED) {
        remarks.push("That cover may have been billed elsewhere, so it is listed under Joined late.".into());
    }
    if let (Proposal::ChangePolicy { .. }, Some(id)) = (proposal, policy) {
        let before = after.facts.policy(id)?;
        remarks.extend(after.policy(id)?.and_then(|now| paid_outside(&before, &now)));
    }
    let is_entry = |event: &Event| matches!(event.get::<AccountEvent>(), Ok(Some(_)));
    let is_of_terms = matches!(proposal, Proposal::ChangePolicy { change: PolicyChange::Terms { .. }, .. });
    let policy = policy.filter(|_| is_of_terms || after.events.iter().any(is_entry));
    let Some(policy) = policy.map(|id| after.policy(id)).transpose()?.flatten() else { return Ok(remarks) };

    let is_repriced =
        |event: &Event| matches!(event.get(), Ok(Some(PolicyEvent::PolicyPremiumChanged { .. })));
    if after.events.iter().any(is_repriced) {
        let rate = policy.rates.latest();
        let from = policy.rates.later.last().map_or("the start".into(), |(day, _)| day_in_words(*day));
        let premium = Money::new(rate.premium_cents, policy.terms.currency);
        remarks.push(format!("The premium is {premium} {} from {from}.", rate.frequency));
    }
    remarks.extend(next_to_bill(after.facts, &policy, after.events)?.map(|next| {
        format!("The next premium comes to {}, due on {}.", next.amount, day_in_words(next.due_on))
    }));
    Ok(remarks)
}

/// Owed does not know what was paid for such cover, so it can neither charge nor credit it.
fn paid_outside(before: &Policy, now: &Policy) -> Option<String> {
    let (from, to) = (now.terms.starts_on, now.terms.paid_until?);
    let cover = Cover::between(from, to).filter(|cover| before.price(*cover) != now.price(*cover))?;
    Some(format!(
        "Cover until {} was paid outside Owed, so settle its difference there.",
        day_in_words(cover.to)
    ))
}
