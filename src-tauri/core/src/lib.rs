//! Owed's rules, store and rails. Imports point down this list: office, slices, rails, payments, automation, store,
//! machine, sheets, files, domain.

pub mod automation;
pub mod domain;
pub mod files;
pub mod machine;
pub mod office;
pub mod payments;
pub mod rails;
pub mod registry;
pub mod registry;
pub mod sheets;
#[cfg(test)]
mod simulation;
pub mod slice;
pub mod slices;
pub mod store;
