//! A policy: its events, what they add up to, and the instalments that follow from its terms.

mod account_events;
mod events;
mod instalment;
mod rates;
mod state;
mod tax;
mod terms;

pub use account_events::AccountEvent;
pub use events::{PolicyEvent, RefundEvent, RefundWait};
pub use instalment::{Cover, Exclusion};
pub use rates::{Applies, Rate, Restated};
pub use state::{Cancellation, Policy, PolicyStatus, StoppedBy};
pub use tax::{Tax, TaxPart, Taxes};
pub use terms::{BookTerms, COOLING_OFF_DAYS, CollectionDay, Frequency, Terms};
