//! What a machine needs to reach the gateway.

use crate::machine::{Form::*, MachineSetting, setting};

pub const GATEWAY_URL: MachineSetting =
    setting("gateway.url", "OWED_GATEWAY_URL", Address, "Gateway address");
pub const GATEWAY_TOKEN: MachineSetting =
    setting("gateway.token", "OWED_GATEWAY_TOKEN", Secret, "Gateway token");
pub const GATEWAY_WEBHOOK_SECRET: MachineSetting =
    setting("gateway.webhook-secret", "OWED_GATEWAY_WEBHOOK_SECRET", Secret, "Gateway webhook secret");
pub const GATEWAY_CONCURRENCY: MachineSetting = setting(
    "gateway.concurrency",
    "OWED_GATEWAY_CONCURRENCY",
    Number { least: 1, most: 512, default: 64 },
    "Calls to the gateway at once",
);
pub const GATEWAY_TIMEOUT: MachineSetting = setting(
    "gateway.timeout-seconds",
    "OWED_GATEWAY_TIMEOUT_SECONDS",
    Number { least: 1, most: 60, default: 30 },
    "Seconds to wait for the gateway's reply",
);

pub(super) const ALL: &[MachineSetting] =
    &[GATEWAY_URL, GATEWAY_TOKEN, GATEWAY_WEBHOOK_SECRET, GATEWAY_CONCURRENCY, GATEWAY_TIMEOUT];
