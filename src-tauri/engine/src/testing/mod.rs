//! For an application's tests: the hooks by which a simulation steps through commits, and a log in memory.

mod memory;
pub use memory::MemoryLog;

use crate::store::Append;
use std::cell::{Cell, RefCell};
use tokio::sync::{mpsc, oneshot};

/// Lets an actor that waits at the end of a step go on.
pub type NextStep = oneshot::Sender<()>;

thread_local! {
    /// Set while a simulated actor runs. All other work passes straight through.
    pub static STEP_HOOK: RefCell<Option<mpsc::UnboundedSender<NextStep>>> = const { RefCell::new(None) };
    pub static BEFORE_COMMIT: Cell<fn(&mut [Append])> = const { Cell::new(|_| ()) };
    /// Makes an embedded store on this thread behave as a team store.
    pub static TEAM: Cell<bool> = const { Cell::new(false) };
}

pub async fn step() {
    let Some(wings) = STEP_HOOK.with_borrow(Clone::clone) else { return };
    let (cue, waiting) = oneshot::channel();
    wings.send(cue).expect("the stage waits for its actor");
    if waiting.await.is_err() {
        // The simulation has crashed this actor's process.
        std::future::pending::<()>().await;
    }
}

pub(crate) async fn before_commit(batch: &mut [Append]) {
    BEFORE_COMMIT.get()(batch);
    step().await;
}
