//! What a slice acts out its chapter of the demo with.

pub mod cast;
mod stage;

pub use stage::{Stage, opening};
