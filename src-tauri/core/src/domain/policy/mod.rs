//! A policy.

mod terms;

pub use terms::*;
