//! Pure decisions, and the executor that loads their facts and commits their events.
mod batch;
mod executor;
mod facts;
mod key_index;
mod reaction;

pub use executor::{Clock, Executor, Guard, RailHere, StoreMark};
pub use facts::{Cache, Command, Context, Decision, Facts, Missing};
pub use key_index::KeyedEvents;
pub use reaction::Reaction;
