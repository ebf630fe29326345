//! Lets one actor run at a time, from one step to the next, so that a seed decides every race and crash.
//!
//! A step ends before and after each commit and each call to a rail. No lock is held there.

use super::Flaw;
use engine::{
    Error, Result,
    store::Append,
    testing::{BEFORE_COMMIT, NextStep, STEP_HOOK},
};
use futures::future::LocalBoxFuture;
use std::cell::Cell;
use tokio::sync::mpsc;

const STEP_MOST: std::time::Duration = std::time::Duration::from_secs(60);

thread_local! {
    pub(super) static FLAW: Cell<Option<Flaw>> = const { Cell::new(None) };
}

/// The core asks where a safeguard is to be taken away.
pub fn has(flaw: Flaw) -> bool {
    FLAW.get() == Some(flaw)
}

fn take_safeguards_away(batch: &mut [Append]) {
    if has(Flaw::NoAppendCondition) {
        batch.iter_mut().for_each(|append| append.condition.0.clear());
    }
    if has(Flaw::NoStop) {
        let stops = |name: &str| matches!(name, "PaymentMethodStopped" | "PolicyPaymentStopped");
        batch.iter_mut().for_each(|append| append.events.retain(|event| !stops(&event.name)));
    }
}

/// Dropping it between two steps is a crash.
pub(super) struct Actor {
    work: LocalBoxFuture<'static, Result<()>>,
    cue: Option<NextStep>,
}

impl Actor {
    pub fn new(work: impl Future<Output = Result<()>> + 'static) -> Self {
        Self { work: Box::pin(work), cue: None }
    }

    /// Runs to the end of its next step. `Some` once it has finished.
    pub async fn advance(&mut self) -> Option<Result<()>> {
        let (wings, mut stopped) = mpsc::unbounded_channel();
        STEP_HOOK.set(Some(wings));
        BEFORE_COMMIT.set(take_safeguards_away);
        self.cue.take().into_iter().for_each(|cue| _ = cue.send(()));
        let outcome = tokio::select! {
            outcome = &mut self.work => Some(outcome),
            cue = stopped.recv() => {
                self.cue = cue;
                None
            }
            () = tokio::time::sleep(STEP_MOST) => Some(Err(Error::broken("Stuck", "a step never ended"))),
        };
        STEP_HOOK.set(None);
        outcome
    }
}
