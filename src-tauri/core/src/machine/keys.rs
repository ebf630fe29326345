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
    pub const SCREENING_FOLDER: MachineSetting = setting("screening.folder", "OWED_SCREENING_FOLDER", Folder, "Folder to load sanctions lists from");
    pub const SCREENING_URLS: MachineSetting = setting("screening.urls", "OWED_SCREENING_URLS", Text, "Addresses of sanctions lists, with spaces between them");
    pub const BORDEREAUX_OUTBOX: MachineSetting = setting("bordereaux.outbox", "OWED_BORDEREAUX_OUTBOX", Folder, "Folder to put bordereaux in. Without one, a person sends them");
    pub const SMTP_HOST: MachineSetting = setting("smtp.host", "OWED_SMTP_HOST", Text, "Mail server");
    pub const SMTP_PORT: MachineSetting = setting("smtp.port", "OWED_SMTP_PORT", Number { least: 1, most: 65_535, default: 587 }, "Mail server's port");
    pub const SMTP_TLS: MachineSetting = setting("smtp.tls", "OWED_SMTP_TLS", Text, "Encryption: on, or off for a server on this machine");
    pub const SMTP_USER: MachineSetting = setting("smtp.user", "OWED_SMTP_USER", Text, "Mail user");
    pub const SMTP_PASSWORD: MachineSetting = setting("smtp.password", "OWED_SMTP_PASSWORD", Secret, "Mail password");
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
    ];
    BEFORE.iter().chain(crate::registry::rails().iter().flat_map(|rail| rail.machine_settings)).chain(AFTER)
}
