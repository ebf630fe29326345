//! Running all processors: until nothing more is due, or until told to stop.

use super::{
    processor::{Processor, drain},
    reporter::{Reporter, Watched},
};
use crate::{Executor, Result};
use futures::future::join_all;
use std::{sync::Arc, time::Duration};
use tokio::{
    sync::watch,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

/// How often commits by other processes are looked for.
const POLL: Duration = Duration::from_millis(500);
/// How often a list is looked at when nothing is being committed, since time alone makes rows due.
const IDLE: Duration = Duration::from_secs(10);
/// The least time between two passes, so that a run's commits do not keep every other processor spinning.
const PASS_GAP: Duration = Duration::from_millis(400);

const BACKUP_LOOK: Duration = Duration::from_secs(600);
const BACKUP_RETRY: Duration = Duration::from_secs(60);

/// Its detail says why the last daily backup failed, and is empty if it did not.
pub const BACKUP_HEARTBEAT: &str = "backup/daily";

pub struct Worker {
    pub executor: Executor,
    pub processors: Vec<Arc<dyn Processor>>,
    /// Tells this worker's machine from others of the same login and host name.
    pub place: String,
}

impl Worker {
    /// Works every list until a whole round passes with nothing recorded, here or by a worker that was quicker.
    pub async fn once(&self, stop: &CancellationToken) -> Result<()> {
        let reporter = Reporter::of(self);
        let passes = self.rounds(&reporter.watched, stop).await;
        reporter.machine.pass_ended(&passes.clone().map(drop));
        let reported = reporter.report_pass().await;
        let backed_up = if reported.is_ok() { self.back_up().await } else { reported };
        passes?.into_iter().chain([backed_up]).collect()
    }

    /// Gives the outcome of each processor's last pass.
    async fn rounds(&self, watched: &[Watched<'_>], stop: &CancellationToken) -> Result<Vec<Result<()>>> {
        // Check for a restore first, or answers to the transfers it lost would look like answers to unknown ones. Then
        // read the answers that have arrived, or their requests would count as unanswered. Errors are ignored here:
        // they recur in the rounds below, which report them.
        _ = self.executor.keep_mark().await;
        let inboxes = watched.iter().filter(|it| it.processor.hears_answers());
        join_all(inboxes.map(|it| drain(it.processor, &it.executor, stop))).await;
        let (last, others): (Vec<_>, Vec<_>) = watched.iter().partition(|it| it.processor.reports());
        loop {
            self.executor.keep_mark().await?;
            let before = self.executor.store.head().await?;
            let busy = watch::Sender::new(others.len());
            let mut passes = join_all(others.iter().map(|it| self.keep_up(it, &busy, stop))).await;
            if self.executor.store.head().await? == before || stop.is_cancelled() {
                passes.extend(join_all(last.iter().map(|it| drain(it.processor, &it.executor, stop))).await);
                return Ok(passes);
            }
        }
    }

    /// One pass, and more for as long as other processors are still busy opening rows.
    async fn keep_up(
        &self,
        Watched { processor, executor }: &Watched<'_>,
        busy: &watch::Sender<usize>,
        stop: &CancellationToken,
    ) -> Result<()> {
        let mut others = busy.subscribe();
        loop {
            let breath = sleep(PASS_GAP);
            let pass = drain(processor, executor, stop).await;
            busy.send_modify(|count| *count -= 1);
            tokio::select! {
                biased;
                _ = others.wait_for(|count| *count == 0) => return pass,
                () = breath, if pass.is_ok() => busy.send_modify(|count| *count += 1),
            }
        }
    }

    /// Works until `stop`, then finishes running batches. Each processor has its own loop, so a slow rail delays no
    /// other.
    pub async fn until(&self, stop: &CancellationToken) {
        // After a restore, the automations must be paused before any processor starts.
        _ = self.executor.keep_mark().await;
        let reporter = Reporter::of(self);
        let backups = stop.run_until_cancelled(async {
            loop {
                let outcome = self
                    .back_up()
                    .await
                    .inspect_err(|error| tracing::warn!(%error, "the daily backup failed"));
                sleep(if outcome.is_ok() { BACKUP_LOOK } else { BACKUP_RETRY }).await;
            }
        });
        let follow_others = stop.run_until_cancelled(async {
            loop {
                reporter.machine.pass_ended(&self.executor.keep_mark().await);
                sleep(POLL).await;
            }
        });
        let work = join_all(reporter.watched.iter().map(|it| self.keep_working(it, stop)));
        tokio::join!(follow_others, backups, reporter.report_during(work));
    }

    /// The daily backup. A rehearsal needs none, and a team's server has backups of its own.
    async fn back_up(&self) -> Result<()> {
        let context = self.executor.context().await?;
        if context.team || context.settings.rehearsal {
            return Ok(());
        }
        let outcome = self.executor.store.back_up_daily().await;
        let detail = outcome.as_ref().err().map(|error| error.message.clone()).unwrap_or_default();
        outcome.and(self.executor.store.leave_heartbeat(BACKUP_HEARTBEAT, context.now, &detail).await)
    }

    async fn keep_working(&self, Watched { processor, executor }: &Watched<'_>, stop: &CancellationToken) {
        let (automation, mut commits) = (processor.automation(), self.executor.store.watch());
        let mut logged = None;
        while !stop.is_cancelled() {
            commits.mark_unchanged();
            let breath = sleep(PASS_GAP);
            let pass = drain(processor, executor, stop).await;
            if let Some(error) = pass.as_ref().err().filter(|error| logged.as_ref() != Some(*error)) {
                tracing::warn!(%automation, %error, "a pass failed");
            }
            logged = pass.clone().err();
            let rest = async {
                breath.await;
                _ = timeout(if pass.is_ok() { IDLE } else { POLL * 4 }, commits.changed()).await;
            };
            stop.run_until_cancelled(rest).await;
        }
    }
}
