//! Which policies could not be collected from, and why.

use super::{
    PolicyFilter, PolicyOrder,
    list::{PolicyRow, matching_policies},
};
use crate::{
    domain::{Explained, KnownRail, Person, Policy, PolicyId, PolicyStatus},
    payments::{Direction, methods::stop_for},
    registry,
    slice::Office,
    slices::runs::{BillPolicy, Billed, LookBack},
};
use engine::{Cache, Command, Context, Facts, Money, Period, Position, RailName, Reason, Result, Tally};
use futures::TryStreamExt;
use serde::Serialize;
use std::collections::BTreeMap;

const POLICIES_NAMED_MAX: usize = 1000;

/// For the index, which knows only a policy's own events. A stop on a method that it shares is noted there.
pub fn obstacle_on(rail: RailName, policy: &Policy, person: Option<&Person>) -> Option<Reason> {
    policy.stop.as_ref().map(|stopped| stopped.reason.clone()).or_else(|| objection(rail, policy, person))
}

fn objection(rail: RailName, policy: &Policy, person: Option<&Person>) -> Option<Reason> {
    match person {
        Some(person) => (registry::rail(rail)?.objection)(Direction::Collect, person, policy.terms.premium()),
        None => Some(Reason::new("no_account")),
    }
}

pub(super) fn working_rail(own: Option<RailName>, context: &Context) -> Option<RailName> {
    own.or(context.default_rail).filter(|rail| context.rails.contains(rail))
}

/// What would stop the next premium before any attempt is made, in plain words. Only a policy in force has one.
pub(super) fn obstacle(facts: &Facts, policy: &Policy, person: Option<&Person>) -> Result<Option<String>> {
    Ok(match working_rail(policy.terms.rail, facts) {
        _ if policy.standing(facts.today()) != PolicyStatus::InForce => None,
        _ if policy.terms.rail.is_some_and(KnownRail::is_paid_by_transfer) => None,
        Some(rail) => {
            let stopped = stop_for(facts, policy, person)?.map(|stop| stop.reason);
            stopped.or_else(|| objection(rail, policy, person)).map(|reason| reason.cause().title)
        }
        None if policy.terms.rail.is_none() && !facts.rails.is_empty() => {
            Some("No default rail is set".into())
        }
        None => Some("Its rail is not set up".into()),
    })
}

#[derive(Clone, Debug, Default, Serialize, specta::Type)]
pub struct Uncollectable {
    pub premiums: Tally,
    /// How many have each cause.
    pub causes: BTreeMap<String, u32>,
    /// The first 1,000, each with its cause.
    pub policies: Vec<(PolicyId, String)>,
}

impl Uncollectable {
    pub fn add(&mut self, policy: &PolicyId, premium: Money, cause: String) {
        self.premiums.add(1, premium);
        self.policies
            .extend((self.policies.len() < POLICIES_NAMED_MAX).then(|| (policy.clone(), cause.clone())));
        *self.causes.entry(cause).or_default() += 1;
    }
}

impl Office {
    /// Of the premiums that a run would bill. Only the policies that the index names are looked at.
    pub(crate) async fn uncollectable_in(&self, period: Period) -> Result<Uncollectable> {
        let filter = PolicyFilter { uncollectable: true, ..PolicyFilter::default() };
        let look = |facts: &Facts, id: &PolicyId| {
            let bill = BillPolicy {
                policy: id.clone(),
                period,
                due_at: facts.now,
                started: Position::MAX,
                looks_back: LookBack::AtNone,
                overtakes: false,
            };
            Ok(match bill.decide(facts)?.outcome {
                Billed::Premium(amount) => PolicyRow::of(facts, id)?.obstacle.map(|cause| (amount, cause)),
                Billed::Excluded(_) | Billed::ArrivedLater => None,
            })
        };
        let mut pages = std::pin::pin!(matching_policies(&self.executor, &filter, PolicyOrder::default()));
        let mut found = Uncollectable::default();
        while let Some(ids) = pages.try_next().await? {
            for (id, seen) in
                ids.iter().zip(self.executor.view_each(&mut Cache::default(), &ids, look).await?)
            {
                seen.into_iter().flatten().for_each(|(amount, cause)| found.add(id, amount, cause));
            }
        }
        Ok(found)
    }
}
