//! Payment methods: a final answer stops one, its premiums wait behind one case, and one correction releases them.
//! A mandate also has one account, whichever policies use it, and expires when it is not used.

pub mod amendment;
mod mandates;
mod method;
mod release;
mod stop;
mod upgrade;

pub use mandates::keep_mandates_whole;
pub use method::{MandateAmendment, StopEvent};
pub use stop::{STOPPED_METHODS, after_final_answer, stop_for, stops_by_method, unfit_for_payout};
pub use upgrade::stop_methods_of_open_cases;

use crate::domain::{Person, Policy, PolicyEvent, PolicyFacts};
use engine::{Event, Facts, Reaction, Refusal, Result};
use method::{Payer, Stop};

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum MethodRefusal {
    #[error(
        "policy {0} has this mandate with another IBAN, and a mandate has one account. Check the mandate id and the IBAN"
    )]
    MandateHasAnotherAccount(String),
    #[error(
        "the mandate has expired. Enter a newly signed one, or import the day of its last use as mandate_last_used_on"
    )]
    MandateExpired,
}

impl Refusal for MethodRefusal {}

pub const PAYMENT_METHODS: Reaction = Reaction::always(follow);

fn follow(facts: &Facts, decided: &[Event]) -> Result<Vec<Event>> {
    use PolicyEvent::{PolicyAccountChanged, PolicyDetailsChanged};
    // An import keeps mandates consistent itself, since it knows which policies have their own row in the file.
    let corrections = decided.iter().filter(|event| {
        matches!(
            event.get(),
            Ok(Some(PolicyAccountChanged { imported: false } | PolicyDetailsChanged { imported: false }))
        )
    });
    let mut events = keep_mandates_whole(facts, corrections, &|_| false)?;
    for stop in release::stops_touched(facts, decided, &events)? {
        let so_far: Vec<&Event> = decided.iter().chain(&events).collect();
        events.extend(release::review(facts, &stop, &so_far)?);
    }
    Ok(events)
}

/// `None` while no rail is set up for the policy.
fn payer<'a>(facts: &Facts, policy: &'a Policy, person: &'a Person) -> Option<Payer<'a>> {
    Some(Payer { policy: &policy.id, person, rail: policy.terms.rail.or(facts.default_rail)? })
}

/// Whether this payer's method is the stopped one.
fn applies(facts: &Facts, stop: &Stop, payer: Payer) -> Result<bool> {
    let Some(stopped) = stopped_payer(facts, stop)? else { return Ok(false) };
    let lifted = stop.resumed || (stop.narrowed && stopped.has_another_account_than(payer));
    Ok(!lifted && stopped.answers_for(payer, &stop.reason, stop.sent_on))
}

/// `None` once they have been erased.
fn stopped_payer<'a>(facts: &Facts<'a>, stop: &'a Stop) -> Result<Option<Payer<'a>>> {
    Ok(facts.person(stop.account)?.map(|person| Payer { policy: &stop.policy, person, rail: stop.rail }))
}
