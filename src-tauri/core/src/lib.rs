//! Owed's rules, store and rails. Imports point down this list: office, slices, rails, automation, store, domain.

pub mod automation;
pub mod domain;
pub mod rails;
