//! Whoever is told by webhook what became of the money.

use async_trait::async_trait;
use engine::Result;

#[async_trait]
pub trait Receiver: Send + Sync {
    /// Passes once the receiver has accepted the message. The error's text holds nothing of its reply but the status.
    async fn deliver(&self, id: &str, body: &str) -> Result<()>;
}
