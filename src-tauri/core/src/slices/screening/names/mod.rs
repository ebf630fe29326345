//! Whether two names may be of one person or company, and how to find such names among thousands.

mod compare;
mod index;
#[cfg(test)]
mod tests;
mod words;

pub use index::Index;
pub use words::Name;
