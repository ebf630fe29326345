//! A policy: its events, what they add up to, and the instalments that follow from its terms.

mod events;
mod instalment;
mod state;
mod terms;

pub use events::{PolicyEvent, RefundEvent, RefundWait};
pub use instalment::{Cover, Exclusion, periods_near};
pub use state::{Cancellation, Policy, PolicyStatus, StoppedBy};
pub use terms::{COOLING_OFF_DAYS, Frequency, Terms};
