//! `owed policies`

use crate::call::Call;
use owed_core::domain::{calendar::Date, error::Result, ids::PolicyId};

#[derive(clap::Subcommand)]
pub enum Policies {
    /// Cancel a policy in its cooling-off period. What it paid is refunded
    Cancel {
        id: PolicyId,
        /// The day on which the notice came, such as 2027-01-15 [default: today]
        #[arg(long, value_name = "DATE")]
        received: Option<Date>,
        #[arg(long, default_value = "", hide_default_value = true, value_name = "TEXT")]
        reason: String,
    },
}

impl Policies {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        match self {
            Self::Cancel { id, received, reason } => {
                office.cancel_policy(&id, received, &reason).await?;
                call.done(format!("{id} is cancelled, and on the list of refunds to issue."))
            }
        }
    }
}
