//! How one slice follows what another decides, without either knowing of the other.

use super::Facts;
use crate::domain::{error::Result, event::Event, settings::Settings};

/// Adds events to any decision, in the same commit and under the same guard. Only later sequels follow what it adds.
pub trait Sequel: Send + Sync {
    /// Asked once for a batch, so a sequel that is off costs a run nothing.
    fn is_on(&self, settings: &Settings) -> bool;

    /// `facts` do not hold the decided events yet.
    fn follow(&self, facts: &Facts, decided: &[Event]) -> Result<Vec<Event>>;
}

pub type Sequels = &'static [&'static dyn Sequel];
