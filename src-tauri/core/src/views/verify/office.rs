//! Checking the store against itself, and making its lists anew.

use super::{Breach, Finding, Verification};
use crate::{
    payments::HighWaterMarks,
    slice::{Office, Operation, Progress},
    views::verify,
};
use engine::Result;

impl Office {
    /// `noted` is a head digest from an earlier report or verification. What is wrong is a finding, not an error.
    pub async fn verify(&self, noted: Option<&str>, progress: Progress<'_>) -> Result<Verification> {
        self.allow(Operation::See)?;
        if let Err(damage) = self.store().check_pages().await {
            let message = format!("The store cannot be relied on: {}.", damage.message);
            let finding = Some(Finding::new(Breach::ChainBroken, message));
            return Ok(Verification { finding, ..Verification::default() });
        }
        let verification = verify::verify(self.store(), noted, progress).await?;
        if verification.ok && self.executor.has_gone_back().await? {
            let message = "The store lacks commits that this machine has seen in it.".into();
            return Ok(Verification {
                ok: false,
                finding: Some(Finding::new(Breach::StoreWentBack, message)),
                ..verification
            });
        }
        Ok(verification)
    }

    pub async fn rebuild(&self, progress: Progress<'_>) -> Result<()> {
        self.allow(Operation::Configure)?;
        let events = self.store().head().await?.position as u64;
        self.store().rebuild(&|read| progress(read, Some(events.max(read)))).await
    }
}
