use super::changes::{ChangePolicy, PolicyChange};
use crate::{
    domain::PolicyId,
    slice::{Office, Operation},
};
use engine::{Command, Facts, Result};

impl Office {
    pub async fn change_policy(
        &self,
        policy: &PolicyId,
        seen: Option<u32>,
        change: &PolicyChange,
        reason: &str,
    ) -> Result<()> {
        self.allow(Operation::ChangePolicies)?;
        let change = |facts: &Facts| {
            facts.unchanged_since(&policy.tag(), seen)?;
            ChangePolicy { policy, change, reason }.decide(facts)
        };
        self.executor.execute(change).await
    }
}
