//! The loop that works the lists.
mod processor;
mod progress;
mod reporter;
mod stalls;
mod status;
mod worker;

pub use processor::{BatchLimits, Deciding, Faults, Processor, drain, faults};
pub(crate) use progress::Progress;
pub(crate) use reporter::LastReport;
pub use stalls::{RecordStall, fault_wait, with_handling};
pub use status::{Trouble, WorkerStatus};
pub use worker::{BACKUP_HEARTBEAT, Worker};
