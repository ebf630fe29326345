//! Machine settings, each with its key in `owed.toml` and its environment variable. A rail declares its own.

pub use all::*;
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
    /// `smtp.host` is `host` under `[smtp]`.
    pub key: &'static str,
    pub variable: &'static str,
    pub form: Form,
    pub label: &'static str,
}

pub const fn setting(
    key: &'static str,
    variable: &'static str,
    form: Form,
    label: &'static str,
) -> MachineSetting {
    MachineSetting { key, variable, form, label }
}

#[rustfmt::skip]
mod all {
    use super::Form::*;
    use super::MachineSetting;
    use super::setting;

    pub const DATABASE_URL: MachineSetting = setting("database.url", "OWED_DATABASE_URL", Address, "Team database");
    pub const DATABASE_PASSWORD: MachineSetting = setting("database.password", "OWED_DATABASE_PASSWORD", Secret, "Database password");
    pub const ALERT_URL: MachineSetting = setting("alerts.url", "OWED_ALERT_URL", Secret, "Slack or Teams webhook for alerts");
    pub const PING_URL: MachineSetting = setting("alerts.ping-url", "OWED_PING_URL", Secret, "Address to ping every minute while all works");
    pub const METRICS_TOKEN: MachineSetting = setting("metrics.token", "OWED_METRICS_TOKEN", Secret, "Token with which other machines may read /metrics");
    pub const FEED_INBOX: MachineSetting = setting("feeds.inbox", "OWED_FEED_INBOX", Folder, "Folder for the policy system's files");
    pub const FEED_OUTBOX: MachineSetting = setting("feeds.outbox", "OWED_FEED_OUTBOX", Folder, "Folder for status files");
    pub const FEED_WEBHOOK_SECRET: MachineSetting = setting("feeds.webhook-secret", "OWED_FEED_WEBHOOK_SECRET", Secret, "Secret of the policy system's webhooks");
    pub const FEED_URL: MachineSetting = setting("feeds.url", "OWED_FEED_URL", Address, "Address for Owed's webhooks");
    pub const FEED_SIGNING_SECRET: MachineSetting = setting("feeds.signing-secret", "OWED_FEED_SIGNING_SECRET", Secret, "Secret of Owed's webhooks");
    pub const SCREENING_FOLDER: MachineSetting = setting("screening.folder", "OWED_SCREENING_FOLDER", Folder, "Folder to load sanctions lists from");
    pub const SCREENING_URLS: MachineSetting = setting("screening.urls", "OWED_SCREENING_URLS", Text, "Addresses of sanctions lists, with spaces between them");
    pub const BORDEREAUX_OUTBOX: MachineSetting = setting("bordereaux.outbox", "OWED_BORDEREAUX_OUTBOX", Folder, "Folder to put bordereaux in. Without one, a person sends them");
    pub const SMTP_HOST: MachineSetting = setting("smtp.host", "OWED_SMTP_HOST", Text, "Mail server");
    pub const SMTP_PORT: MachineSetting = setting("smtp.port", "OWED_SMTP_PORT", Number { least: 1, most: 65_535, default: 587 }, "Mail server's port");
    pub const SMTP_TLS: MachineSetting = setting("smtp.tls", "OWED_SMTP_TLS", Text, "Encryption: on, or off for a server on this machine");
    pub const SMTP_USER: MachineSetting = setting("smtp.user", "OWED_SMTP_USER", Text, "Mail user");
    pub const SMTP_PASSWORD: MachineSetting = setting("smtp.password", "OWED_SMTP_PASSWORD", Secret, "Mail password");
    pub const SMTP_HELLO: MachineSetting = setting("smtp.hello", "OWED_SMTP_HELLO", Text, "This machine's full host name, to greet the server with");
    pub const SMTP_PER_MINUTE: MachineSetting = setting("smtp.per-minute", "OWED_SMTP_PER_MINUTE", Number { least: 0, most: 60_000, default: 0 }, "Most mails a minute, or 0 for no limit");
    pub const OAUTH_URL: MachineSetting = setting("smtp.oauth-url", "OWED_SMTP_OAUTH_URL", Address, "OAuth2 token address");
    pub const OAUTH_CLIENT: MachineSetting = setting("smtp.oauth-client", "OWED_SMTP_OAUTH_CLIENT", Text, "OAuth2 client id");
    pub const OAUTH_SECRET: MachineSetting = setting("smtp.oauth-secret", "OWED_SMTP_OAUTH_SECRET", Secret, "OAuth2 client secret");
    pub const OAUTH_REFRESH_TOKEN: MachineSetting = setting("smtp.oauth-refresh-token", "OWED_SMTP_OAUTH_REFRESH_TOKEN", Secret, "OAuth2 refresh token, for Google");
    pub const IMAP_HOST: MachineSetting = setting("imap.host", "OWED_IMAP_HOST", Text, "IMAP server of the mailbox for bounces");
    pub const IMAP_PORT: MachineSetting = setting("imap.port", "OWED_IMAP_PORT", Number { least: 1, most: 65_535, default: 993 }, "IMAP server's port");
    pub const IMAP_TLS: MachineSetting = setting("imap.tls", "OWED_IMAP_TLS", Text, "IMAP encryption: on, or off for a server on this machine");
    pub const IMAP_USER: MachineSetting = setting("imap.user", "OWED_IMAP_USER", Text, "IMAP user, if not the mail user");
    pub const IMAP_PASSWORD: MachineSetting = setting("imap.password", "OWED_IMAP_PASSWORD", Secret, "IMAP password, if not the mail password");
    pub const IMAP_FOLDER: MachineSetting = setting("imap.folder", "OWED_IMAP_FOLDER", Text, "IMAP folder, if not INBOX");
    pub const LETTERS_FOLDER: MachineSetting = setting("letters.folder", "OWED_LETTERS_FOLDER", Folder, "Folder for each day's letters");

    pub(super) const OF_LETTERS: &[MachineSetting] = &[
        SMTP_HELLO, SMTP_PER_MINUTE, OAUTH_URL, OAUTH_CLIENT, OAUTH_SECRET, OAUTH_REFRESH_TOKEN,
        IMAP_HOST, IMAP_PORT, IMAP_TLS, IMAP_USER, IMAP_PASSWORD, IMAP_FOLDER, LETTERS_FOLDER,
    ];
}

pub(super) fn every_setting() -> impl Iterator<Item = &'static MachineSetting> {
    const BEFORE: &[MachineSetting] = &[DATABASE_URL, DATABASE_PASSWORD];
    const AFTER: &[MachineSetting] = &[
        ALERT_URL,
        PING_URL,
        METRICS_TOKEN,
        SMTP_HOST,
        SMTP_PORT,
        SMTP_TLS,
        SMTP_USER,
        SMTP_PASSWORD,
        SCREENING_FOLDER,
        SCREENING_URLS,
        BORDEREAUX_OUTBOX,
        FEED_INBOX,
        FEED_OUTBOX,
        FEED_WEBHOOK_SECRET,
        FEED_SIGNING_SECRET,
        FEED_URL,
    ];
    BEFORE
        .iter()
        .chain(crate::registry::rails().iter().flat_map(|rail| rail.machine_settings))
        .chain(AFTER)
        .chain(all::OF_LETTERS)
}
