//! Scheduling, previewing and starting runs.

use super::{
    billing::{bill_run, preview_run},
    schedule::SetSchedule,
    start::{Start, StartCollectionRun},
};
use crate::{
    domain::{Billing, PolicyFacts, RunProgress},
    slice::{Office, Operation, Progress},
    slices::policies::Uncollectable,
};
use engine::{Facts, Period, Refusal, Result, Tally};
use serde::Serialize;
use tokio_util::sync::CancellationToken;

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum StartRefusal {
    #[error(
        "the book has changed since the run was counted, so it was not started. Look at the new count and total"
    )]
    PreviewChanged,
}

impl Refusal for StartRefusal {}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct RunPreview {
    pub period: Period,
    pub started: bool,
    /// What it would bill, or once it has billed all its policies, what it did.
    pub billing: Billing,
    /// The latest run before it.
    pub previous: Option<(Period, Billing)>,
    /// Of the premiums that it would bill.
    pub uncollectable: Uncollectable,
}

impl Office {
    pub async fn schedule_runs(&self, from: Period, day: u32, confirmed: bool) -> Result<()> {
        self.allow(Operation::RunCollections)?;
        self.executor.execute(SetSchedule { from, day, confirmed }).await
    }

    pub async fn preview_run(&self, period: Period, progress: Progress<'_>) -> Result<RunPreview> {
        self.allow(Operation::See)?;
        let progress_of =
            |facts: &Facts, period| RunProgress::fold(&facts.stream(&RunProgress::subject(period))?);
        let look = |facts: &Facts| {
            let schedule = facts.schedule()?;
            let previous = schedule.started().rfind(|earlier| *earlier < period);
            let previous = previous
                .map(|earlier| progress_of(facts, earlier).map(|run| (earlier, run.billing)))
                .transpose()?;
            Ok((schedule.started().any(|started| started == period), progress_of(facts, period)?, previous))
        };
        let (started, run, previous) = self.executor.view(look).await?;
        let policies = Some(self.policy_count().await? as u64);
        let billing = match run.finished {
            true => run.billing,
            false => preview_run(&self.executor, period, &|done| progress(done as u64, policies)).await?,
        };
        let uncollectable =
            if run.finished { Uncollectable::default() } else { self.uncollectable_in(period).await? };
        Ok(RunPreview { period, started, billing, previous, uncollectable })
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
            false => Err(StartRefusal::PreviewChanged.into()),
        }
    }

    /// Bills a started run here and now, for an admin who has no worker running. It calls no rail.
    pub async fn bill_run(&self, period: Period, stop: &CancellationToken) -> Result<RunProgress> {
        self.allow(Operation::RunCollections)?;
        bill_run(&self.executor, period, stop).await?;
        self.run_progress(period).await
    }

    pub async fn run_progress(&self, period: Period) -> Result<RunProgress> {
        self.allow(Operation::See)?;
        self.executor.view(|facts| RunProgress::fold(&facts.stream(&RunProgress::subject(period))?)).await
    }
}
