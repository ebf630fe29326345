//! What a slice acts out its chapters of the demo with.

mod stage;

pub use stage::{Stage, opening};

use futures::future::BoxFuture;

pub struct Chapter {
    pub scene: Scene,
    pub act: for<'a> fn(&'a Stage<'a>) -> BoxFuture<'a, engine::Result<()>>,
}

/// When a chapter takes place. Those of one scene are acted in the order of their slices.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scene {
    /// The book is imported, and no run has started. It is more than three months ago.
    Opening,
    /// The latest run is still to come. It is about seven weeks ago.
    BeforeTheLatestRun,
    /// The latest run is over. It is about two weeks ago.
    AfterTheRuns,
    /// Three days ago.
    LastDays,
}
