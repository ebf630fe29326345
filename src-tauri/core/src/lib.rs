//! Owed's business. Imports point down this list: demo and server, office, views, slices, slice, rails, payments,
//! domain, sheets and machine, and last the engine. Only `registry` looks upward.

mod demo;
pub mod domain;
pub mod machine;
pub mod office;
pub mod payments;
pub mod rails;
pub mod registry;
#[cfg(test)]
mod scenario;
mod server;
pub mod sheets;
#[cfg(test)]
mod simulation;
pub mod slice;
pub mod slices;
pub mod views;

pub use ::engine;
