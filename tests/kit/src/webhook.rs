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
        self.deliver_by(&client(), address).await
    }

    pub async fn deliver_by(&self, client: &reqwest::Client, address: impl std::fmt::Display) -> u16 {
        let request = client
            .post(format!("http://{address}{}", self.path))
            .header("content-type", "application/json")
            .headers(self.headers.clone())
            .body(self.body.clone());
        let reply = request.send().await.expect("the worker takes webhooks");
        let status = reply.status().as_u16();
        // A reply that is read to its end leaves its connection for the next.
        _ = reply.bytes().await;
        status
    }
}

pub fn client() -> reqwest::Client {
    #[allow(deprecated, reason = "ring is the provider that the product uses")]
    rustls::crypto::ring::default_provider().install_default().ok();
    reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap()
}

pub(crate) fn hmac_sha256(key: &[u8], text: &str) -> Vec<u8> {
    let mac = Hmac::<sha2::Sha256>::new_from_slice(key).unwrap();
    mac.chain_update(text).finalize().into_bytes().to_vec()
}
