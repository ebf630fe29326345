//! The outside world. Its vocabulary stops here.

pub mod gateway;
mod http;

pub use http::connect;
