//! How Owed proves who it is to a mail server: with a password, or with an OAuth2 token (SASL XOAUTH2).

use crate::{
    machine::{Machine, MachineSetting, OAUTH_CLIENT, OAUTH_REFRESH_TOKEN, OAUTH_SECRET, OAUTH_URL},
    rails::http::{
        address::Address,
        client::{Client, call},
    },
};
use engine::Result;
use reqwest::{Method, header::HeaderMap};
use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use std::{
    sync::Arc,
    time::{Duration, Instant},
};
use tokio::sync::Mutex;

/// Microsoft 365's scope for an application's own access to SMTP and IMAP.
const APPLICATION_SCOPE: &str = "https://outlook.office365.com/.default";
/// A token is replaced this long before it expires, so that it outlasts a batch.
const MARGIN: Duration = Duration::from_secs(300);
const PATIENCE: Duration = Duration::from_secs(20);

pub(super) struct Login {
    pub user: String,
    proof: Proof,
}

enum Proof {
    Password(SecretString),
    Token(Arc<Tokens>),
}

impl Login {
    /// With tokens set up, a password is not used.
    pub fn new(
        user: &str,
        tokens: Option<&Arc<Tokens>>,
        password: Option<SecretString>,
        setting: &MachineSetting,
    ) -> Result<Self> {
        let proof = tokens.cloned().map(Proof::Token).or(password.map(Proof::Password));
        Ok(Self {
            user: user.into(),
            proof: proof.ok_or_else(|| setting.refuse("must be set, as a user is"))?,
        })
    }

    pub fn is_by_token(&self) -> bool {
        matches!(self.proof, Proof::Token(_))
    }

    /// The password, or a token that is still good. The error is words for an admin.
    pub async fn secret(&self) -> Result<SecretString, String> {
        match &self.proof {
            Proof::Password(password) => Ok(password.clone()),
            Proof::Token(tokens) => tokens.current().await,
        }
    }

    /// A token that was refused may have been revoked, so the next login asks for another.
    pub async fn was_refused(&self) {
        if let Proof::Token(tokens) = &self.proof {
            *tokens.latest.lock().await = None;
        }
    }
}

pub(super) struct Tokens {
    client: Client,
    client_id: String,
    client_secret: SecretString,
    refresh_token: Option<SecretString>,
    /// With the time until which it is used.
    latest: Mutex<Option<(SecretString, Instant)>>,
}

#[derive(Deserialize)]
struct Granted {
    access_token: String,
    #[serde(default)]
    expires_in: u32,
}

#[derive(Deserialize)]
struct Refused {
    error: String,
}

impl Tokens {
    /// `None` on a machine that has no address to get tokens from.
    pub fn of(machine: &Machine) -> Result<Option<Arc<Self>>> {
        let Some(url) = machine.text(&OAUTH_URL) else { return Ok(None) };
        let lacking = |setting: MachineSetting| setting.refuse("must be set, as a token address is");
        Ok(Some(Arc::new(Self {
            client: Client::new(Address::parse(&OAUTH_URL, url)?, HeaderMap::new(), PATIENCE)?,
            client_id: machine.text(&OAUTH_CLIENT).ok_or_else(|| lacking(OAUTH_CLIENT))?.into(),
            client_secret: machine.secret(&OAUTH_SECRET).ok_or_else(|| lacking(OAUTH_SECRET))?,
            refresh_token: machine.secret(&OAUTH_REFRESH_TOKEN),
            latest: Mutex::default(),
        })))
    }

    async fn current(&self) -> Result<SecretString, String> {
        let mut latest = self.latest.lock().await;
        if let Some((token, _)) = latest.as_ref().filter(|(_, until)| Instant::now() < *until) {
            return Ok(token.clone());
        }
        let Granted { access_token, expires_in } =
            self.ask().await.map_err(|cause| format!("no OAuth2 token was given: {cause}"))?;
        let until = Instant::now() + Duration::from_secs(expires_in.into()).saturating_sub(MARGIN);
        Ok(latest.insert((access_token.into(), until)).0.clone())
    }

    /// Google gives tokens for a user's refresh token, and Microsoft 365 to the application itself.
    async fn ask(&self) -> Result<Granted, String> {
        let grant = match &self.refresh_token {
            Some(token) => [("grant_type", "refresh_token"), ("refresh_token", token.expose_secret())],
            None => [("grant_type", "client_credentials"), ("scope", APPLICATION_SCOPE)],
        };
        let client = [("client_id", &*self.client_id), ("client_secret", self.client_secret.expose_secret())];
        let request = self.client.request(Method::POST, &[]).form(&[grant, client].concat());
        let reply = call(request).await.map_err(|cause| cause.to_string())?;
        reply.json().ok_or_else(|| match reply.json::<Refused>() {
            Some(refused) => refused.error.chars().take(60).collect(),
            None => format!("status {}", reply.status),
        })
    }
}
