//! Running the processors.

use super::{Office, Operation, wiring};
use crate::{automation::Worker, domain::error::Result};

impl Office {
    /// Every processor that this machine can run. A worker remembers which rails are down, so keep it.
    pub fn worker(&self) -> Result<Worker> {
        self.allow(Operation::Work)?;
        self.rails_problem.clone().map_or(Ok(()), Err)?;
        Ok(Worker { processors: wiring::processors(self), clerk: self.clerk.clone() })
    }

    /// Works every list until nothing more is due.
    pub async fn work_once(&self) -> Result<()> {
        self.worker()?.once(&Default::default()).await
    }
}
