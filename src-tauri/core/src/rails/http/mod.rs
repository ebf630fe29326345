//! What the HTTP rails share.

pub mod address;
pub mod batch;
pub mod client;
pub mod signature;
pub mod standard_webhooks;
