//! A DCB event store with todo lists, pure decisions, the loop that works the lists, and cases for what fails.
//!
//! It knows nothing of the business that runs on it. All that it needs to know comes in an [`Application`].

mod actor;
mod application;
mod bulk;
mod calendar;
mod case;
mod decision;
mod error;
mod event;
mod families;
mod files;
mod money;
mod name;
mod reason;
mod settings;
pub mod store;
mod tag;
#[cfg(feature = "testing")]
pub mod testing;
mod work;

pub use actor::{Actor, Role, Stamp};
pub use application::{Application, Erasable, Index, IndexChanges, RecordId};
pub use calendar::*;
pub use case::{ATTEMPTS_MAX, CaseEvent, Closing, Handling, deadline};
pub use decision::*;
pub use error::{Error, ErrorKind, Invalid, Refusal, Result};
pub use event::*;
pub use families::{Events, Families};
pub use files::{Readers, create_private_folder, folder_of, off_thread, put_in_place, sync_folder};
pub use money::{CENTS_MAX, Currency, Money, Tally};
pub use name::{Automation, List, Name, RailName};
pub use reason::Reason;
pub use settings::{FAULT_WAIT_FIRST, FAULT_WAIT_SECOND, Setting, Settings, Shape, TIME_ZONE};
pub use tag::{LIKENESS, Position, Tag, likeness};
pub use work::*;

/// A fast hash map. It does not resist hash flooding, so use it only for keys that no outsider chooses freely.
pub type Map<K, V> = foldhash::HashMap<K, V>;
