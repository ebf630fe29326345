//! Events, what they add up to, and the values they are made of. Nothing here does I/O.

pub mod account;
pub mod actor;
pub mod bank_file;
pub mod bank_import;
pub mod calendar;
pub mod case;
pub mod country;
pub mod debit_days;
pub mod error;
pub mod event;
pub mod families;
pub mod ids;
pub mod import;
pub mod inbox;
pub mod money;
pub mod month_tags;
pub mod notice;
pub mod policy;
pub mod rail;
pub mod reason;
pub mod record;
pub mod restore;
pub mod run;
pub mod settings;
pub mod team;
pub mod transfer;
