//! Which addresses a rail may have.

use crate::machine::MachineSetting;
use engine::{Refusal, Result};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use url::{Host, Url};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum RailRefusal {
    #[error("a rehearsal store must not reach real money: {0}")]
    LiveRailInRehearsal(&'static str),
    #[error("a live store would book test payments as real: OWED_STRIPE_KEY must be a live key")]
    TestKeyInLiveStore,
}

impl Refusal for RailRefusal {}

/// HTTPS, or HTTP on loopback.
#[derive(Clone, Debug)]
pub struct Address(Url);

impl Address {
    pub fn parse(setting: &MachineSetting, text: &str) -> Result<Self> {
        let url = Url::parse(text).map_err(|cause| {
            setting.refuse(format!("must be a full address such as https://pay.example.com ({cause})"))
        })?;
        let address = Self(url);
        let url = &address.0;
        if !(address.is_encrypted() || (url.scheme() == "http" && address.is_loopback())) {
            return Err(setting.refuse("must start with https://, or with http:// for this machine alone"));
        }
        if !url.username().is_empty() || url.password().is_some() || url.query().or(url.fragment()).is_some()
        {
            return Err(setting.refuse("must hold no login, no ? and no #"));
        }
        Ok(address)
    }

    pub fn is_encrypted(&self) -> bool {
        self.0.scheme() == "https"
    }

    pub fn is_loopback(&self) -> bool {
        match self.0.host() {
            Some(Host::Ipv4(ip)) => ip.is_loopback(),
            Some(Host::Ipv6(ip)) => ip.is_loopback(),
            Some(Host::Domain(name)) => name == "localhost",
            None => false,
        }
    }

    /// Each segment arrives as one segment, whatever characters it holds.
    pub fn with_path(&self, segments: &[&str]) -> String {
        let mut url = self.0.as_str().trim_end_matches('/').to_owned();
        for segment in segments {
            url.push('/');
            url.extend(utf8_percent_encode(segment, RESERVED));
        }
        url
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rails::gateway::settings::GATEWAY_URL;

    #[test]
    fn plain_http_is_for_loopback_only() {
        for good in ["https://pay.example.com/v2", "http://127.0.0.1:9", "http://LocalHost", "http://[::1]:9"]
        {
            assert!(Address::parse(&GATEWAY_URL, good).is_ok(), "{good}");
        }
        for bad in [
            "http://pay.example.com",
            "http://127.0.0.1.example.com",
            "http://localhost@example.com",
            "https://ada:hunter2@example.com",
            "https://example.com/?token=hunter2",
            "pay.example.com",
            "localhost:8080",
        ] {
            let refusal = Address::parse(&GATEWAY_URL, bad).unwrap_err().to_string();
            assert!(refusal.contains("OWED_GATEWAY_URL") && !refusal.contains("hunter2"), "{refusal}");
        }
    }

    #[test]
    fn a_path_keeps_the_address_s_prefix_and_escapes_the_rest() {
        let address = Address::parse(&GATEWAY_URL, "https://example.com/hub/").unwrap();
        assert_eq!(
            address.with_path(&["charges", "a/b?c+ü"]),
            "https://example.com/hub/charges/a%2Fb%3Fc%2B%C3%BC"
        );
    }
}
