//! The journal: double entry, numbered without gaps, and made from the events after they are committed.
//!
//! An entry follows from its event and earlier ones alone. So the journal can be made anew at any time and comes out
//! the same, and nothing that happens later changes a closed month.

mod accounts;
mod booking;
mod check;
mod datev;
mod entry;
mod export;
mod keeping;
mod periods;
mod reading;
mod totals;

pub use accounts::{Chart, LedgerAccount};
pub use entry::{Entry, EntryKind};
pub use export::{ENTRY_HEADERS, JournalExport, JournalFormat, JournalPage, JournalRow};
pub use periods::{AccountBalance, Closings, PeriodEvent};
pub use reading::{EntryFilter, Item, ItemFilter, Journal};
pub use totals::DayTotal;

use crate::slice::Slice;
use engine::Events;
use std::sync::Arc;

pub static SLICE: Slice = Slice {
    events: &[Events::of::<PeriodEvent>()],
    processors: |_| vec![Arc::new(keeping::Bookkeeper)],
    settings: &[
        accounts::RECEIVABLE,
        accounts::BANK,
        accounts::TRANSIT,
        accounts::UNMATCHED,
        accounts::PAY_BACKS,
        accounts::PREMIUM,
        accounts::TAX,
        accounts::CHARGES,
        accounts::WRITE_OFFS,
        accounts::CLAIMS,
        accounts::BANK_FEES,
        accounts::ELSEWHERE,
        accounts::DIFFERENCES,
        accounts::OTHER_BUSINESS,
        accounts::OPENING,
        datev::CONSULTANT,
        datev::CLIENT,
        datev::YEAR_STARTS,
        datev::ACCOUNT_LENGTH,
    ],
    ..Slice::NOTHING
};
