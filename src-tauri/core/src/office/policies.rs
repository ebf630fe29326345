//! Changing and cancelling a policy.

use super::{Office, Operation};
use crate::{
    domain::{calendar::Date, error::Result, ids::PolicyId},
    slices::{
        cooling_off::CancelInCoolingOff,
        policies::{ChangePolicy, PolicyChange},
        premium_collection::WithPremiums,
    },
};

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
