//! The policy book as a file: one policy a row. Reading it needs no store.

mod columns;
mod entry;
mod form;
mod mandates;

#[cfg(test)]
mod tests;

pub use entry::{Entry, Listing, Status};
pub use form::{NewPolicy, NewTerms};
pub use mandates::{MandateUse, mandates_with_two_accounts};

pub use columns::COLUMNS;

pub type Book = crate::sheets::Register<Entry>;
