//! Policies, and the book they come from.

pub mod book;
mod changes;

pub use changes::{ChangePolicy, PolicyChange, PolicyRefusal};
