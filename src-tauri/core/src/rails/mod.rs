//! The outside world. Its vocabulary stops here.

pub mod alerts;
pub mod gateway;
mod http;
pub mod mail;
pub mod rehearsal;
pub mod sepa;
pub mod stripe;

pub use http::connect;
