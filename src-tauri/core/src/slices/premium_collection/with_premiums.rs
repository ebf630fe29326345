//! Keeps a policy's open premiums in step with a change to the policy.

use crate::{
    automation::{Command, Decision, Facts},
    domain::{
        error::Result,
        event::Event,
        ids::PolicyId,
        policy::{Policy, PolicyEvent},
    },
    slices::collection_runs,
};

/// A command on a policy, and in the same commit what it means for that policy's open premiums.
pub(crate) struct WithPremiums<'a, C> {
    pub policy: &'a PolicyId,
    pub seen: Option<u32>,
    pub command: C,
}

impl<C: Command> Command for WithPremiums<'_, C> {
    type Outcome = C::Outcome;

    fn decide(&self, facts: &Facts) -> Result<Decision<C::Outcome>> {
        facts.unchanged_since(&self.policy.tag(), self.seen)?;
        let mut decision = self.command.decide(facts)?;
        let stream = facts.stream(&self.policy.tag())?;
        if let Some(before) = Policy::fold(&stream)?.filter(|_| !decision.events.is_empty())
            && let Some(after) = Policy::fold(&stream.followed_by(&decision.events))?
        {
            let waived = |event: &Event| {
                matches!(event.get(), Ok(Some(PolicyEvent::PolicyReleased { arrears_waived: true })))
            };
            let waive = decision.events.iter().any(waived);
            decision.events.extend(super::review(facts, &before, &after, waive)?);
            decision.events.extend(collection_runs::left_out_meanwhile(facts, &before, &after)?);
        }
        Ok(decision)
    }
}
