//! What all automations share: pure decisions and the clerk that commits them, the processor loop, the attempts
//! of premiums and payouts, and the Rail trait.

mod batch;
mod clerk;
mod facts;
mod guard;
mod handover;
mod heartbeat;
mod high_water;
pub mod mail;
mod processor;
pub mod rail;
#[cfg(test)]
pub mod scenario;
mod sequel;
mod stalls;
mod stop_index;
pub mod transfers;
mod worker;

pub use clerk::{Clerk, Clock};
pub use facts::{Cache, Command, Context, Decision, Facts};
pub use guard::Guard;
pub use heartbeat::Heartbeat;
pub use high_water::HighWater;
pub use processor::{Appetite, Faults, Processor, drain, faults};
pub use sequel::{Sequel, Sequels};
pub use stalls::with_handling;
pub use worker::{BACKUP_PULSE, Worker};
