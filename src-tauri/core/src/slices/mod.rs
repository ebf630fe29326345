//! A folder for each piece of the business. Slices meet only through events; read-only views may read any list.

pub mod audit_log;
pub mod bank_files;
pub mod case_desk;
pub mod cases;
pub mod claims;
pub mod collection_runs;
pub mod cooling_off;
pub mod dashboard;
pub mod erasure;
pub mod health;
pub mod inbox;
pub mod lists;
pub mod notices;
pub mod overview;
pub mod payouts;
pub mod policies;
pub mod policy_page;
pub mod premium_collection;
pub mod recovery;
pub mod refunds;
pub mod report;
pub mod search;
pub mod settings;
pub mod team;
pub mod timeline;
pub mod verify;
