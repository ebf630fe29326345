//! Webhook signatures: an HMAC-SHA256 over a time and a body.

use crate::payments::MessageRefusal;
use engine::{Instant, Result};
use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

const AGE_SECONDS_MAX: u64 = 300;

pub struct SigningKey(Hmac<Sha256>);

impl SigningKey {
    /// `None` for an empty key, with which anyone could sign.
    pub fn new(bytes: &[u8]) -> Option<Self> {
        Hmac::new_from_slice(bytes).ok().filter(|_| !bytes.is_empty()).map(Self)
    }

    /// Of the parts joined by dots.
    pub fn sign(&self, parts: &[&[u8]]) -> Vec<u8> {
        self.0.clone().chain_update(parts.join(&b'.')).finalize().into_bytes().to_vec()
    }

    /// Passes if `timestamp` is recent and one signature, compared in constant time, covers the parts joined by dots.
    pub fn verify(
        &self,
        timestamp: &str,
        parts: &[&[u8]],
        mut signatures: impl Iterator<Item = Vec<u8>>,
        now: Instant,
    ) -> Result<(), MessageRefusal> {
        let recent = timestamp.parse().is_ok_and(|sent| now.timestamp().abs_diff(sent) <= AGE_SECONDS_MAX);
        let mac = self.0.clone().chain_update(parts.join(&b'.'));
        let signed = signatures.any(|signature| mac.clone().verify_slice(&signature).is_ok());
        (recent && signed).then_some(()).ok_or(MessageRefusal::BadSignature)
    }
}
