//! What the slices and the rails share about moving money.

pub mod bank;
mod description;

pub use description::{InRehearsals, RailDescription};
