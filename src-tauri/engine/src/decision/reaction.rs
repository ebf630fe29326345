//! Reactions let one part of an application add events to another's decisions, which need not know of it.

use super::facts::Facts;
use crate::{Event, Result, Settings};

/// Adds events to any decision, in the same commit and under the same condition. It sees what earlier reactions have
/// added, and not what later ones will.
#[derive(Clone, Copy)]
pub struct Reaction {
    /// Asked once for a batch, so a reaction that is off costs a run nothing.
    pub is_on: fn(&Settings) -> bool,
    /// Gives the events to add. The facts do not include the decided events yet.
    pub follow: fn(&Facts, &[Event]) -> Result<Vec<Event>>,
}

impl Reaction {
    pub const fn always(follow: fn(&Facts, &[Event]) -> Result<Vec<Event>>) -> Self {
        Self { is_on: |_| true, follow }
    }
}
