//! Scheduling and starting runs.

use super::{
    RunRefusal,
    billing::{bill_run, preview_run},
    schedule::SetSchedule,
    start::{Start, StartCollectionRun},
};
use crate::{
    domain::RunProgress,
    slice::{Office, Operation},
};
use engine::{Period, Result, Tally};
use tokio_util::sync::CancellationToken;

impl Office {
    pub async fn schedule_runs(&self, from: Period, day: u32, confirmed: bool) -> Result<()> {
        self.allow(Operation::RunCollections)?;
        self.executor.execute(SetSchedule { from, day, confirmed }).await
    }

    /// Starts a due run, or with a reason brings the coming one forward. Any worker then bills it.
    pub async fn start_run(&self, period: Period, bring_forward: Option<&str>) -> Result<()> {
        self.allow(Operation::RunCollections)?;
        let how = bring_forward.map_or(Start::ByHand, |reason| Start::BringForward(reason.into()));
        self.executor.execute(StartCollectionRun { period, how }).await
    }

    /// Counts the run again. That takes seconds on a large book, so policies that arrive meanwhile refuse it too.
    pub(crate) async fn require_run_to_bill(&self, period: Period, shown: &Tally) -> Result<()> {
        let policies = self.policy_count().await?;
        let billed = preview_run(&self.executor, period, &|_| ()).await?.billed;
        match billed == *shown && self.policy_count().await? == policies {
            true => Ok(()),
            false => Err(RunRefusal::PreviewChanged.into()),
        }
    }

    /// Bills a started run here and now, for an admin who has no worker running. It calls no rail.
    pub async fn bill_run(&self, period: Period, stop: &CancellationToken) -> Result<RunProgress> {
        self.allow(Operation::RunCollections)?;
        bill_run(&self.executor, period, &[], stop).await?;
        self.run_progress(period).await
    }

    pub async fn run_progress(&self, period: Period) -> Result<RunProgress> {
        self.allow(Operation::See)?;
        self.executor.view(|facts| RunProgress::fold(&facts.stream(&RunProgress::subject(period))?)).await
    }
}
