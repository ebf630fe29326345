//! Running all processors: until nothing more is due, or until told to stop.

use super::{Clerk, Processor, drain, heartbeat::beating};
use crate::{
    domain::{error::Result, settings::Automation},
    store::Pulse,
};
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
const BREATH: Duration = Duration::from_millis(400);
const PULSE: Duration = Duration::from_secs(30);

const BACKUP_LOOK: Duration = Duration::from_secs(600);

/// Its detail says why the last daily backup failed, and is empty if it did not.
pub const BACKUP_PULSE: &str = "backup/daily";

pub struct Worker {
    pub clerk: Clerk,
    pub processors: Vec<Arc<dyn Processor>>,
}

impl Automation {
    /// The pulse that says when this automation last looked at its list. Its detail is the last error, if any.
    pub fn pulse_name(self) -> String {
        format!("automation/{self}")
    }
}

impl Worker {
    /// Works every list until a whole round passes with nothing recorded, here or by a worker that was quicker.
    pub async fn once(&self, stop: &CancellationToken) -> Result<()> {
        // A restore is noticed first, or news of what it lost would be taken for news of something unknown.
        // Then answers that have come in meanwhile are heard, or a request would be taken for unanswered.
        // What fails here fails again in the rounds below, and is reported there.
        _ = self.clerk.keep_mark().await;
        let inboxes = self.processors.iter().filter(|processor| processor.automation() == Automation::Inbox);
        join_all(inboxes.map(|processor| drain(processor, &self.clerk, stop))).await;
        loop {
            self.clerk.keep_mark().await?;
            let before = self.clerk.store.head().await?;
            let busy = watch::Sender::new(self.processors.len());
            let passes =
                join_all(self.processors.iter().map(|processor| self.keep_up(processor, &busy, stop))).await;
            self.clerk.handover.clear(true);
            if self.clerk.store.head().await? != before && !stop.is_cancelled() {
                continue;
            }
            for (processor, pass) in self.processors.iter().zip(&passes) {
                self.leave_pulse(processor.automation(), pass).await?;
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
            let breath = self.breath(processor.automation());
            let pass = drain(processor, &self.clerk, stop).await;
            busy.send_modify(|count| *count -= 1);
            tokio::select! {
                biased;
                _ = others.wait_for(|count| *count == 0) => return pass,
                () = breath, if pass.is_ok() => busy.send_modify(|count| *count += 1),
            }
        }
    }

    /// The pause after a pass that begins now. Premiums get none if billing hands over more meanwhile.
    fn breath(&self, automation: Automation) -> impl Future<Output = ()> + use<> {
        let mut left = self.clerk.handover.watch();
        async move {
            tokio::select! {
                () = sleep(BREATH) => {}
                _ = left.changed(), if automation == Automation::Premiums => {}
            }
        }
    }

    /// Each processor has its own loop, so a slow rail holds up no other list. Batches in hand are finished.
    pub async fn until(&self, stop: &CancellationToken) {
        // A store that has gone back in time is paused before anything looks at it.
        _ = self.clerk.keep_mark().await;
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
                _ = self.clerk.keep_mark().await;
                self.clerk.handover.clear(false);
                sleep(POLL).await;
            }
        });
        let work = join_all(self.processors.iter().map(|processor| self.keep_working(processor, stop)));
        tokio::join!(follow_others, backups, beating(&self.clerk, work));
    }

    /// A rehearsal holds nothing that could be lost, and a team's server has backups of its own.
    async fn back_up(&self) -> Result<()> {
        let context = self.clerk.context().await?;
        if context.team || context.settings.rehearsal {
            return Ok(());
        }
        let outcome = self.clerk.store.back_up_daily().await;
        let detail = outcome.as_ref().err().map(|error| error.message.clone()).unwrap_or_default();
        outcome.and(
            self.clerk.store.leave_pulse(&Pulse { name: BACKUP_PULSE.into(), at: context.now, detail }).await,
        )
    }

    async fn keep_working(&self, processor: &Arc<dyn Processor>, stop: &CancellationToken) {
        let (automation, mut commits) = (processor.automation(), self.clerk.store.watch());
        let mut reported: Option<(i64, Result<()>)> = None;
        while !stop.is_cancelled() {
            commits.mark_unchanged();
            let breath = self.breath(automation);
            let pass = tokio::select! {
                pass = drain(processor, &self.clerk, stop) => pass,
                never = self.pulse_while_busy(automation) => never,
            };
            // Health reads pulses by the store's clock, which jumps when a laptop wakes or a rehearsal moves it on.
            let now = self.clerk.context().await.map(|context| context.now.timestamp()).unwrap_or_default();
            if reported
                .as_ref()
                .is_none_or(|(at, last)| *last != pass || now.abs_diff(*at) >= PULSE.as_secs())
            {
                if let Err(error) = &pass {
                    tracing::warn!(%automation, %error, "a pass failed");
                }
                _ = self.leave_pulse(automation, &pass).await;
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
    async fn pulse_while_busy(&self, automation: Automation) -> Result<()> {
        loop {
            sleep(PULSE).await;
            _ = self.leave_pulse(automation, &Ok(())).await;
        }
    }

    async fn leave_pulse(&self, automation: Automation, pass: &Result<()>) -> Result<()> {
        let detail = pass.as_ref().err().map(ToString::to_string).unwrap_or_default();
        let at = self.clerk.context().await?.now;
        self.clerk.store.leave_pulse(&Pulse { name: automation.pulse_name(), at, detail }).await
    }
}
