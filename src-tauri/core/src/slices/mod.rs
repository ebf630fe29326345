//! A folder for each piece of the business. Slices meet only through events.

pub mod policies;
