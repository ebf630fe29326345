//! Lets one actor run at a time, from one step to the next, so that a seed decides every race and crash.
//!
//! A step ends before and after each commit and each call to a rail. No lock is held there.

use super::Flaw;
use crate::{
    domain::error::{Error, Result},
    store::Append,
};
use futures::future::LocalBoxFuture;
use std::cell::{Cell, RefCell};
use tokio::sync::{mpsc, oneshot};

const STEP_MOST: std::time::Duration = std::time::Duration::from_secs(60);

type Cue = oneshot::Sender<()>;

thread_local! {
    /// Set while an actor runs. Other tests, and the simulation's own reads and writes, pass straight through.
    static WINGS: RefCell<Option<mpsc::UnboundedSender<Cue>>> = const { RefCell::new(None) };
    pub(super) static FLAW: Cell<Option<Flaw>> = const { Cell::new(None) };
    pub(super) static TEAM: Cell<bool> = const { Cell::new(false) };
}

/// The core asks where a safeguard is to be taken away.
pub fn has(flaw: Flaw) -> bool {
    FLAW.get() == Some(flaw)
}

/// Whether several people work on this thread's store, be it an embedded one.
pub fn has_a_team() -> bool {
    TEAM.get()
}

pub async fn step() {
    let Some(wings) = WINGS.with_borrow(Clone::clone) else { return };
    let (cue, waiting) = oneshot::channel();
    wings.send(cue).expect("the stage waits for its actor");
    if waiting.await.is_err() {
        // Its process has crashed.
        std::future::pending::<()>().await;
    }
}

pub async fn before_commit(batch: &mut [Append]) {
    if has(Flaw::NoAppendCondition) {
        batch.iter_mut().for_each(|append| append.condition.0.clear());
    }
    if has(Flaw::NoStop) {
        let stops = |name: &str| matches!(name, "PaymentMethodStopped" | "PolicyPaymentStopped");
        batch.iter_mut().for_each(|append| append.events.retain(|event| !stops(&event.name)));
    }
    step().await;
}

/// Dropping it between two steps is a crash.
pub(super) struct Actor {
    work: LocalBoxFuture<'static, Result<()>>,
    cue: Option<Cue>,
}

impl Actor {
    pub fn new(work: impl Future<Output = Result<()>> + 'static) -> Self {
        Self { work: Box::pin(work), cue: None }
    }

    /// Runs to the end of its next step. `Some` once it has finished.
    pub async fn advance(&mut self) -> Option<Result<()>> {
        let (wings, mut stopped) = mpsc::unbounded_channel();
        WINGS.set(Some(wings));
        self.cue.take().into_iter().for_each(|cue| _ = cue.send(()));
        let outcome = tokio::select! {
            outcome = &mut self.work => Some(outcome),
            cue = stopped.recv() => {
                self.cue = cue;
                None
            }
            () = tokio::time::sleep(STEP_MOST) => Some(Err(Error::broken("Stuck", "a step never ended"))),
        };
        WINGS.set(None);
        outcome
    }
}
