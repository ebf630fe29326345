//! Telling people outside Owed: a chat webhook, and a ping for a dead man's switch. Both addresses are secrets.

use super::http::{
    address::Address,
    client::{Client, call},
};
use crate::machine::{Machine, MachineSetting};
use engine::{Error, Result};
use reqwest::{Method, RequestBuilder};
use secrecy::ExposeSecret;
use serde_json::{Value, json};
use std::time::Duration;
use url::Url;

const TIMEOUT: Duration = Duration::from_secs(10);

pub struct Hook {
    client: Client,
    url: Url,
    variable: &'static str,
}

impl Hook {
    /// `None` if the machine has no such address. May wait for the keychain.
    pub fn configured(machine: &Machine, setting: &MachineSetting) -> Result<Option<Self>> {
        let Some(secret) = machine.secret(setting) else { return Ok(None) };
        let url = Url::parse(secret.expose_secret())
            .map_err(|cause| setting.refuse(format!("must be a full address ({cause})")))?;
        let server = Address::parse(setting, &url.origin().ascii_serialization())?;
        Ok(Some(Self {
            client: Client::new(server, Default::default(), TIMEOUT)?,
            url,
            variable: setting.variable,
        }))
    }

    pub async fn say(&self, text: &str) -> Result<()> {
        self.deliver(self.client.request_to(Method::POST, self.url.clone()).json(&message(&self.url, text)))
            .await
    }

    pub async fn ping(&self) -> Result<()> {
        self.deliver(self.client.request_to(Method::GET, self.url.clone())).await
    }

    async fn deliver(&self, request: RequestBuilder) -> Result<()> {
        let cause = match call(request).await {
            Ok(reply) if (200..300).contains(&reply.status) => return Ok(()),
            Ok(reply) => format!("it answered {}", reply.status),
            Err(cause) => cause.to_string(),
        };
        Err(Error::unavailable("HookFailed", format!("{}: {cause}", self.variable)))
    }
}

/// A Teams workflow takes only a card. Slack, and the many that copy it, take text in which `<` starts a link.
fn message(url: &Url, text: &str) -> Value {
    let host = url.host_str().unwrap_or_default();
    if ![".logic.azure.com", ".api.powerplatform.com"].iter().any(|teams| host.ends_with(teams)) {
        return json!({ "text": text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;") });
    }
    let card = json!({
        "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
        "type": "AdaptiveCard",
        "version": "1.2",
        "body": [{ "type": "RichTextBlock", "inlines": [{ "type": "TextRun", "text": text }] }],
    });
    json!({ "type": "message", "attachments": [{ "contentType": "application/vnd.microsoft.card.adaptive", "content": card }] })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn teams_gets_a_card_and_others_get_text_that_stays_text() {
        let to = |url: &str| message(&url.parse().unwrap(), "<!here> & now");
        assert_eq!(to("https://chat.example.com/hook"), json!({ "text": "&lt;!here&gt; &amp; now" }));
        let card = to("https://example.logic.azure.com/workflows/1?sig=x");
        assert_eq!(card["attachments"][0]["content"]["body"][0]["inlines"][0]["text"], "<!here> & now");
    }
}
