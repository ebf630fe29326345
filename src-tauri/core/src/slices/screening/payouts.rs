//! Screening the payee and the holder just before a payout leaves.

use super::{
    CAUSE_NO_NAME,
    events::ListEvent,
    hits::{Hit, Party, holders, raise},
    lists::Lists,
    names::Name,
};
use crate::{
    domain::PolicyFacts,
    payments::{Payout, Transfer, TransferEvent},
};
use engine::{Event, Facts, Family, Reason, RecordId, Result, likeness};

/// A list that cannot be read is an error, so the payout waits then too, and in the end goes to a person.
pub fn veto(facts: &Facts, payout: &Transfer, account: RecordId) -> Result<Option<Vec<Event>>> {
    let lists = Lists::of(facts)?;
    #[cfg(test)]
    if crate::simulation::stage::has(crate::simulation::Flaw::NoScreening) {
        return Ok(None);
    }
    if lists.all.is_empty() {
        return Ok(None);
    }
    let (pay_back, payee) =
        (Some(&payout.subject).filter(|it| Payout::is_of_a_receipt(it)), facts.person(account));
    let (holder, holders) = match pay_back {
        Some(_) => (None, Vec::new()),
        None => (facts.person(facts.policy(&payout.policy)?.record)?, holders(facts, &payout.policy)?),
    };
    let payee = payee?;
    let mut payees = payee.map(|payee| Party::all_of(payee, "Payee")).unwrap_or_default();
    if !lists.in_force.is_empty() && payees.iter().any(|party| Name::new(&party.name).is_empty()) {
        return Ok(Some(vec![payout.escalation(Reason::new(CAUSE_NO_NAME)).on(&payout.subject)]));
    }
    // A claim states no birth date. With the holder's name and account, its payee is the holder.
    if let Some((payee, holder)) = payee.zip(holder)
        && (likeness(&payee.holder), &payee.iban) == (likeness(&holder.holder), &holder.iban)
    {
        payees.remove(0);
    }
    let raised = raise(facts, &lists, (&payout.policy, pay_back), &[holders, payees].concat())?;
    let is_held = !raised.is_empty() || Hit::all_of(facts, &payout.policy)?.iter().any(Hit::holds_payouts);
    Ok(is_held.then(|| raised.into_iter().chain([TransferEvent::Held {}.on(&payout.subject)]).collect()))
}

/// A request has passed the veto in this same decision, so these are the versions that it was screened against.
pub fn note_versions(facts: &Facts, decided: &[Event]) -> Result<Vec<Event>> {
    let Some(request) = decided.iter().find(|event| event.name == "PayoutRequested") else {
        return Ok(Vec::new());
    };
    let passed: Vec<_> =
        Lists::of(facts)?.in_force.into_values().map(|stored| stored.loaded.version).collect();
    Ok(Vec::from_iter(
        (!passed.is_empty()).then(|| ListEvent::PayoutScreened { passed }.on(&request.subject)),
    ))
}
