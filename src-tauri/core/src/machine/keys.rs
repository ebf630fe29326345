//! Every machine setting, with its key in `owed.toml` and its environment variable.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "snake_case", tag = "is")]
pub enum Form {
    Text,
    /// A URL without a password.
    Address,
    Folder,
    Number {
        least: u32,
        most: u32,
        default: u32,
    },
    /// Lives in the environment or the keychain. The file says only that the keychain has it.
    Secret,
}

#[derive(Clone, Copy, Debug)]
pub struct MachineSetting {
    /// `gateway.url` is `url` under `[gateway]`.
    pub key: &'static str,
    pub variable: &'static str,
    pub form: Form,
    pub label: &'static str,
}

const fn setting(
    key: &'static str,
    variable: &'static str,
    form: Form,
    label: &'static str,
) -> MachineSetting {
    MachineSetting { key, variable, form, label }
}

#[rustfmt::skip]
mod all {
    use super::{Form::*, MachineSetting, setting};

    pub const DATABASE_URL: MachineSetting = setting("database.url", "OWED_DATABASE_URL", Address, "Team database");
    pub const DATABASE_PASSWORD: MachineSetting = setting("database.password", "OWED_DATABASE_PASSWORD", Secret, "Database password");
    pub const GATEWAY_URL: MachineSetting = setting("gateway.url", "OWED_GATEWAY_URL", Address, "Gateway address");
    pub const GATEWAY_TOKEN: MachineSetting = setting("gateway.token", "OWED_GATEWAY_TOKEN", Secret, "Gateway token");
    pub const GATEWAY_WEBHOOK_SECRET: MachineSetting = setting("gateway.webhook-secret", "OWED_GATEWAY_WEBHOOK_SECRET", Secret, "Gateway webhook secret");
    pub const GATEWAY_CONCURRENCY: MachineSetting = setting("gateway.concurrency", "OWED_GATEWAY_CONCURRENCY", Number { least: 1, most: 512, default: 64 }, "Calls to the gateway at once");
    pub const GATEWAY_TIMEOUT: MachineSetting = setting("gateway.timeout-seconds", "OWED_GATEWAY_TIMEOUT_SECONDS", Number { least: 1, most: 60, default: 30 }, "Seconds to wait for the gateway's reply");
    pub const SEPA_OUTBOX: MachineSetting = setting("sepa.outbox", "OWED_SEPA_OUTBOX", Folder, "Folder for files to the bank");
    pub const SEPA_INBOX: MachineSetting = setting("sepa.inbox", "OWED_SEPA_INBOX", Folder, "Folder for files from the bank");
    pub const STRIPE_KEY: MachineSetting = setting("stripe.key", "OWED_STRIPE_KEY", Secret, "Stripe secret key");
    pub const STRIPE_WEBHOOK_SECRET: MachineSetting = setting("stripe.webhook-secret", "OWED_STRIPE_WEBHOOK_SECRET", Secret, "Stripe webhook secret");
    pub const STRIPE_URL: MachineSetting = setting("stripe.url", "OWED_STRIPE_URL", Address, "Stripe address, if not Stripe's own");
    pub const STRIPE_RATE: MachineSetting = setting("stripe.requests-per-second", "OWED_STRIPE_REQUESTS_PER_SECOND", Number { least: 1, most: 10_000, default: 25 }, "Stripe's limit of requests a second to one endpoint");
    pub const ALERT_URL: MachineSetting = setting("alerts.url", "OWED_ALERT_URL", Secret, "Slack or Teams webhook for alerts");
    pub const PING_URL: MachineSetting = setting("alerts.ping-url", "OWED_PING_URL", Secret, "Address to ping every minute while all works");
    pub const SMTP_HOST: MachineSetting = setting("smtp.host", "OWED_SMTP_HOST", Text, "Mail server");
    pub const SMTP_PORT: MachineSetting = setting("smtp.port", "OWED_SMTP_PORT", Number { least: 1, most: 65_535, default: 587 }, "Mail server's port");
    pub const SMTP_TLS: MachineSetting = setting("smtp.tls", "OWED_SMTP_TLS", Text, "Encryption: on, or off for a server on this machine");
    pub const SMTP_USER: MachineSetting = setting("smtp.user", "OWED_SMTP_USER", Text, "Mail user");
    pub const SMTP_PASSWORD: MachineSetting = setting("smtp.password", "OWED_SMTP_PASSWORD", Secret, "Mail password");

    pub const ALL: &[MachineSetting] = &[
        DATABASE_URL, DATABASE_PASSWORD,
        GATEWAY_URL, GATEWAY_TOKEN, GATEWAY_WEBHOOK_SECRET, GATEWAY_CONCURRENCY, GATEWAY_TIMEOUT,
        SEPA_OUTBOX, SEPA_INBOX,
        STRIPE_KEY, STRIPE_WEBHOOK_SECRET, STRIPE_URL, STRIPE_RATE,
        ALERT_URL, PING_URL,
        SMTP_HOST, SMTP_PORT, SMTP_TLS, SMTP_USER, SMTP_PASSWORD,
    ];
}
pub use all::*;
