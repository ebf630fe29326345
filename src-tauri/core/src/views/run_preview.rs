//! What a run would bill, and how much of that could not be collected.

use crate::{
    domain::{Billing, PolicyFacts, RunProgress},
    slice::{Office, Operation, Progress},
    slices::{policies::Uncollectable, runs::preview_run},
};
use engine::{Facts, Period, Result};
use serde::Serialize;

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
}
