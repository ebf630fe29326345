//! SEPA by file: direct debits and credit transfers go out as ISO 20022 files, and the bank answers with files.

pub mod findings;
pub mod ids;
mod party;
mod rail;
pub mod read;
pub mod reasons;
pub mod redact;
pub mod rehearsal_bank;
pub mod settings;
mod write;
mod xml;

pub use rail::Sepa;
