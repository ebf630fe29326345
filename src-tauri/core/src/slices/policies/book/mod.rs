//! The policy book as a file: one policy a row. Reading it needs no store.

mod columns;
mod entry;
mod form;
mod words;

#[cfg(test)]
mod tests;

pub use columns::COLUMNS;
pub use entry::{Entry, Listing, Status};
pub use form::NewPolicy;

pub type Book = crate::sheets::Register<Entry>;
