//! A check around whatever a clerk is asked to record, as for something that a person has confirmed.

use super::Facts;
use crate::domain::{error::Result, event::Event};

/// It runs inside the decision, so all that it reads guards the append too, and nothing can slip in between the
/// check and the commit.
pub trait Guard: Send + Sync {
    /// Gives the events of `decide`, or refuses them. It runs again whenever the decision does.
    fn check(&self, facts: &Facts, decide: &mut dyn FnMut() -> Result<Vec<Event>>) -> Result<Vec<Event>>;

    /// The events that it last let through are stored.
    fn stored(&self) {}
}
