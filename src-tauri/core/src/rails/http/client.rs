//! One HTTP client set-up, and the one place that tells "nothing was tried" from "unknown".

use super::address::Address;
use crate::{machine::MachineSetting, payments::Answer};
use engine::{Error, Reason, Result};
use reqwest::{
    Method, RequestBuilder,
    header::{AUTHORIZATION, HeaderMap, HeaderValue},
};
use secrecy::{ExposeSecret, SecretString};
use serde::de::DeserializeOwned;
use std::time::Duration;

/// Hundreds of calls can be under way at once, and the answer about one payment is a few fields.
const REPLY_BYTES_MAX: usize = 64 << 10;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Many servers close an idle connection after five seconds, and a request that races with that has an unknown outcome.
const IDLE_TIMEOUT: Duration = Duration::from_secs(4);

pub struct Client {
    http: reqwest::Client,
    address: Address,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    body: Vec<u8>,
}

impl Reply {
    pub fn json<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&self.body).ok()
    }
}

/// Why a call brought no reply. The text is for logs and checks; it holds no URL, as paths hold ids.
#[derive(Debug, thiserror::Error)]
pub enum NoReply {
    #[error("no connection: {0}")]
    NeverLeft(String),
    #[error("no usable reply: {0}")]
    MayHaveArrived(String),
}

impl From<reqwest::Error> for NoReply {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |cause| cause.source());
        let root = causes.last().map(ToString::to_string).unwrap_or_default();
        if error.is_connect() { Self::NeverLeft(root) } else { Self::MayHaveArrived(root) }
    }
}

impl From<NoReply> for Answer {
    fn from(fault: NoReply) -> Self {
        tracing::debug!(%fault, "a call to a rail failed");
        match fault {
            NoReply::NeverLeft(_) => not_tried("no_connection"),
            NoReply::MayHaveArrived(_) => Self::Unknown,
        }
    }
}

pub fn not_tried(code: &str) -> Answer {
    Answer::NotTried(Reason::new(code))
}

/// The header for a token, marked so that no debug output shows it.
pub fn bearer(setting: &MachineSetting, token: Option<&SecretString>) -> Result<HeaderMap> {
    let Some(token) = token else { return Ok(HeaderMap::new()) };
    let mut value = HeaderValue::try_from(format!("Bearer {}", token.expose_secret()))
        .map_err(|_| setting.refuse("holds a line break or another control character"))?;
    value.set_sensitive(true);
    Ok(HeaderMap::from_iter([(AUTHORIZATION, value)]))
}

impl Client {
    /// `timeout` covers a whole call. It is at most a minute, so that a call begun within its lease is over before
    /// anyone asks what became of it.
    pub fn new(address: Address, headers: HeaderMap, timeout: Duration) -> Result<Self> {
        // An error here only says that a provider is installed already.
        #[allow(deprecated, reason = "ring builds everywhere, and sqlx and lettre use it too")]
        rustls::crypto::ring::default_provider().install_default().ok();
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("Owed/", env!("CARGO_PKG_VERSION")))
            .default_headers(headers)
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .timeout(timeout)
            .connect_timeout(CONNECT_TIMEOUT.min(timeout / 2))
            .pool_idle_timeout(IDLE_TIMEOUT);
        if address.is_loopback() {
            builder = builder.no_proxy();
        }
        if !address.is_encrypted() {
            builder = builder.tls_certs_only([]);
        }
        let http =
            builder.build().map_err(|cause| Error::unavailable("RailUnavailable", NoReply::from(cause)))?;
        Ok(Self { http, address })
    }

    /// For an address that is used whole, query and all.
    pub fn request_to(&self, method: Method, url: url::Url) -> RequestBuilder {
        self.http.request(method, url)
    }

    pub fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        self.http.request(method, self.address.with_path(path))
    }
}

pub async fn call(request: RequestBuilder) -> Result<Reply, NoReply> {
    call_up_to(request, REPLY_BYTES_MAX).await
}

/// A longer body is dropped unread. The status still counts, as that of an error page does.
pub async fn call_up_to(request: RequestBuilder, bytes_max: usize) -> Result<Reply, NoReply> {
    let mut response = request.send().await?;
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > bytes_max {
            body = Vec::new();
            break;
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Reply { status: response.status().as_u16(), headers: std::mem::take(response.headers_mut()), body })
}
