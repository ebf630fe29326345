//! Running all processors: until nothing more is due, or until told to stop.

use super::{
    processor::{Processor, drain},
    status::beating,
};
use crate::{Automation, Executor, Result};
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
const HEARTBEAT: Duration = Duration::from_secs(30);

const BACKUP_LOOK: Duration = Duration::from_secs(600);

/// Its detail says why the last daily backup failed, and is empty if it did not.
pub const BACKUP_HEARTBEAT: &str = "backup/daily";

pub struct Worker {
    pub executor: Executor,
    pub processors: Vec<Arc<dyn Processor>>,
}

impl Automation {
    /// The heartbeat that says when this automation last looked at its list. Its detail is the last error, if any.
    pub fn heartbeat_name(self) -> String {
        format!("automation/{self}")
    }
}

impl Worker {
    /// Works every list until a whole round passes with nothing recorded, here or by a worker that was quicker.
    pub async fn once(&self, stop: &CancellationToken) -> Result<()> {
        // Check for a restore first, or answers to the transfers it lost would look like answers to unknown ones. Then
        // read the answers that have arrived, or their requests would count as unanswered. Errors are ignored here:
        // they recur in the rounds below, which report them.
        _ = self.executor.keep_mark().await;
        let inboxes = self.processors.iter().filter(|processor| processor.hears_answers());
        join_all(inboxes.map(|processor| drain(processor, &self.executor, stop))).await;
        let (reporters, others): (Vec<_>, Vec<_>) = self.processors.iter().partition(|it| it.reports());
        loop {
            self.executor.keep_mark().await?;
            let before = self.executor.store.head().await?;
            let busy = watch::Sender::new(others.len());
            let mut passes =
                join_all(others.iter().map(|processor| self.keep_up(processor, &busy, stop))).await;
            self.executor.hand_off.clear(true);
            if self.executor.store.head().await? != before && !stop.is_cancelled() {
                continue;
            }
            passes.extend(join_all(reporters.iter().map(|it| drain(it, &self.executor, stop))).await);
            for (processor, pass) in others.iter().chain(&reporters).zip(&passes) {
                self.leave_heartbeat(processor.automation(), pass).await?;
            }
            return passes.into_iter().chain([self.back_up().await]).collect();
        }
    }

    /// One pass, and more for as long as other processors are still busy opening rows.
    async fn keep_up(
        &self,
        processor: &Arc<dyn Processor>,
        busy: &watch::Sender<usize>,
        stop: &CancellationToken,
    ) -> Result<()> {
        let mut others = busy.subscribe();
        loop {
            let breath = self.breath(processor);
            let pass = drain(processor, &self.executor, stop).await;
            busy.send_modify(|count| *count -= 1);
            tokio::select! {
                biased;
                _ = others.wait_for(|count| *count == 0) => return pass,
                () = breath, if pass.is_ok() => busy.send_modify(|count| *count += 1),
            }
        }
    }

    /// The pause after a pass that begins now. It ends early if rows are handed off to this processor.
    fn breath(&self, processor: &Arc<dyn Processor>) -> impl Future<Output = ()> + use<> {
        let (mut left, takes_them) = (self.executor.hand_off.watch(), processor.takes_hand_offs());
        async move {
            tokio::select! {
                () = sleep(PASS_GAP) => {}
                _ = left.changed(), if takes_them => {}
            }
        }
    }

    /// Works until `stop`, then finishes running batches. Each processor has its own loop, so a slow rail delays no
    /// other.
    pub async fn until(&self, stop: &CancellationToken) {
        // After a restore, the automations must be paused before any processor starts.
        _ = self.executor.keep_mark().await;
        let backups = stop.run_until_cancelled(async {
            loop {
                _ = self
                    .back_up()
                    .await
                    .inspect_err(|error| tracing::warn!(%error, "the daily backup failed"));
                sleep(BACKUP_LOOK).await;
            }
        });
        let follow_others = stop.run_until_cancelled(async {
            loop {
                // The processors report a lost database, and the senders a mark that cannot be written.
                _ = self.executor.keep_mark().await;
                self.executor.hand_off.clear(false);
                sleep(POLL).await;
            }
        });
        let work = join_all(self.processors.iter().map(|processor| self.keep_working(processor, stop)));
        tokio::join!(follow_others, backups, beating(&self.executor, work));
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

    async fn keep_working(&self, processor: &Arc<dyn Processor>, stop: &CancellationToken) {
        let (automation, mut commits) = (processor.automation(), self.executor.store.watch());
        let mut reported: Option<(i64, Result<()>)> = None;
        while !stop.is_cancelled() {
            commits.mark_unchanged();
            let breath = self.breath(processor);
            let pass = tokio::select! {
                pass = drain(processor, &self.executor, stop) => pass,
                never = self.heartbeat_while_busy(automation) => never,
            };
            // Health reads heartbeats by the store's clock, which jumps when a laptop wakes or a rehearsal moves it on.
            let now =
                self.executor.context().await.map(|context| context.now.timestamp()).unwrap_or_default();
            if reported
                .as_ref()
                .is_none_or(|(at, last)| *last != pass || now.abs_diff(*at) >= HEARTBEAT.as_secs())
            {
                if let Err(error) = &pass {
                    tracing::warn!(%automation, %error, "a pass failed");
                }
                _ = self.leave_heartbeat(automation, &pass).await;
                reported = Some((now, pass.clone()));
            }
            let rest = async {
                breath.await;
                _ = timeout(if pass.is_ok() { IDLE } else { POLL * 4 }, commits.changed()).await;
            };
            stop.run_until_cancelled(rest).await;
        }
    }

    /// A pass over a large run can take hours on a slow rail, and must not look like a stalled processor.
    async fn heartbeat_while_busy(&self, automation: Automation) -> Result<()> {
        loop {
            sleep(HEARTBEAT).await;
            _ = self.leave_heartbeat(automation, &Ok(())).await;
        }
    }

    async fn leave_heartbeat(&self, automation: Automation, pass: &Result<()>) -> Result<()> {
        let detail = pass.as_ref().err().map(ToString::to_string).unwrap_or_default();
        let at = self.executor.context().await?.now;
        self.executor.store.leave_heartbeat(&automation.heartbeat_name(), at, &detail).await
    }
}
