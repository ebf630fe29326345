//! Changing and cancelling a policy.

use super::{Office, Operation};
use crate::{
    automation::{Command, Decision, Facts},
    domain::{
        calendar::Date,
        error::Result,
        event::Event,
        ids::PolicyId,
        policy::{Policy, PolicyEvent},
    },
    slices::{
        collection_runs,
        cooling_off::CancelInCoolingOff,
        policies::{ChangePolicy, PolicyChange},
        premium_collection,
    },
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
            decision.events.extend(premium_collection::review(facts, &before, &after, waive)?);
            decision.events.extend(collection_runs::left_out_meanwhile(facts, &before, &after)?);
        }
        Ok(decision)
    }
}

impl Office {
    pub async fn change_policy(
        &self,
        policy: &PolicyId,
        seen: Option<u32>,
        change: &PolicyChange,
        reason: &str,
    ) -> Result<()> {
        self.allow(Operation::ChangePolicies)?;
        self.clerk
            .execute(WithPremiums { policy, seen, command: ChangePolicy { policy, change, reason } })
            .await
    }

    /// `received_on` is the day on which the notice came, today if not given. The reason may be empty.
    pub async fn cancel_policy(
        &self,
        policy: &PolicyId,
        received_on: Option<Date>,
        reason: &str,
    ) -> Result<()> {
        self.allow(Operation::ChangePolicies)?;
        self.clerk
            .execute(WithPremiums {
                policy,
                seen: None,
                command: CancelInCoolingOff { policy, received_on, reason },
            })
            .await
    }
}
