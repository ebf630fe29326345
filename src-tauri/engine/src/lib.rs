//! A DCB event store with todo lists, pure decisions, the loop that works the lists, and cases for what fails.
//!
//! It knows nothing of the business that runs on it. All that it needs to know comes in an [`Application`].

mod actor;
mod application;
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
pub use calendar::{
    Date, Instant, Period, Zone, add_business_days, business_days_after, day_in_words, end_of_day, instant,
    is_business_day, local_day, local_time, month_in_words, past_day, plausible_day, time_in_words,
};
pub use case::{ATTEMPTS_MAX, CaseEvent, Closing, Handling, deadline};
pub use decision::{
    Cache, Clock, Command, Context, Decision, Executor, Facts, Guard, KeyedEvents, Missing, RailHere,
    Reaction, StoreMark,
};
pub use error::{Error, ErrorKind, Invalid, Refusal, Result};
pub use event::{
    BY_ADMIN, BY_STAFF, BY_SUPERVISOR, BY_WORKER, BY_WORKER_OR_ADMIN, BY_WORKER_OR_STAFF, CLOSED_BY_HAND,
    Event, Family, Kind, Stream, WITH_ROWS,
};
pub use families::{Events, Families};
pub use files::{create_private_folder, folder_of, off_thread, sync_folder};
pub use money::{CENTS_MAX, Currency, Money, Tally};
pub use name::{Automation, List, Name, RailName};
pub use reason::Reason;
pub use settings::{FAULT_WAIT_FIRST, FAULT_WAIT_SECOND, Setting, Settings, Shape, TIME_ZONE};
pub use tag::{LIKENESS, Position, Tag, likeness};
pub use work::{
    BACKUP_HEARTBEAT, BatchLimits, Deciding, Faults, HandOff, Processor, RecordStall, Worker, WorkerStatus,
    drain, fault_wait, faults, with_handling,
};

/// A fast hash map. It does not resist hash flooding, so use it only for keys that no outsider chooses freely.
pub type Map<K, V> = foldhash::HashMap<K, V>;
