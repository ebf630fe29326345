//! A signed message on its way to Owed.

use hmac::{Hmac, KeyInit, Mac};
use reqwest::header::HeaderMap;

#[derive(Clone, Debug)]
pub struct Webhook {
    pub path: &'static str,
    pub headers: HeaderMap,
    pub body: String,
}

impl Webhook {
    /// Posts it to a worker listening on `address`, such as `127.0.0.1:8080`, and gives the reply's status.
    pub async fn deliver(&self, address: impl std::fmt::Display) -> u16 {
        #[allow(deprecated, reason = "ring is the provider that the product uses")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        let request = client
            .post(format!("http://{address}{}", self.path))
            .header("content-type", "application/json")
            .headers(self.headers.clone())
            .body(self.body.clone());
        request.send().await.expect("the worker takes webhooks").status().as_u16()
    }
}

pub(crate) fn hmac_sha256(key: &[u8], text: &str) -> Vec<u8> {
    let mac = Hmac::<sha2::Sha256>::new_from_slice(key).unwrap();
    mac.chain_update(text).finalize().into_bytes().to_vec()
}
