//! Checking the store against itself, and making its lists anew.

use super::{Office, Operation, Progress};
use crate::{
    domain::error::Result,
    slices::verify::{self, Verification},
};

impl Office {
    /// `noted` is a head digest from an earlier report or verification. What is wrong is a finding, not an error.
    pub async fn verify(&self, noted: Option<&str>, progress: Progress<'_>) -> Result<Verification> {
        self.allow(Operation::See)?;
        verify::verify(self.store(), noted, progress).await
    }

    pub async fn rebuild(&self, progress: Progress<'_>) -> Result<()> {
        self.allow(Operation::Configure)?;
        let events = self.store().head().await?.position as u64;
        self.store().rebuild(&|read| progress(read, Some(events.max(read)))).await
    }
}
