//! Policies, and the book they come from.

pub mod book;
