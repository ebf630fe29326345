//! What every slice shares: the policy, its holder, the schedule of runs, causes and settings. Nothing here does I/O.

mod cause;
pub mod country;
mod facts;
mod ids;
mod language;
pub mod month_tags;
mod payment_reference;
mod person;
mod policy;
mod rail;
mod record;
mod restore;
mod run;
mod search_terms;
mod settings;

pub use cause::*;
pub use facts::{Choices, FEEDING, PolicyFacts, RowOwner, changed_policies};
pub use ids::{ID_CHARACTERS_MAX, PolicyId, SubjectIds};
pub use language::{Language, Translated};
pub use payment_reference::PaymentReference;
pub use person::{Address, Bic, Correction, Iban, Person, checked_email, email_address};
pub use policy::*;
pub use rail::*;
pub use record::{EventRecords, Record, RedactionEvent};
pub use restore::{KnownRestores, LostAct, LostActs, Restore};
pub use run::{Billing, RUN_HOUR, RunEvent, RunProgress, Schedule, ScheduledRun};
pub use search_terms::*;
pub use settings::*;
