//! A check around every decision of an executor, such as that it matches the preview a person confirmed.

use super::facts::Facts;
use crate::{Event, Result};

/// It runs inside the decision, so all that it reads guards the append too, and nothing can slip in between the
/// check and the commit.
pub trait Guard: Send + Sync {
    /// Gives the events of `decide`, or refuses them. It runs again whenever the decision does.
    fn check(&self, facts: &Facts, decide: &mut dyn FnMut() -> Result<Vec<Event>>) -> Result<Vec<Event>>;

    /// Called once the events that last passed the check are stored.
    fn stored(&self) {}
}
