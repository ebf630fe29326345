//! What a machine needs to reach Stripe.

use crate::machine::{Form::*, MachineSetting, setting};

pub const STRIPE_KEY: MachineSetting = setting("stripe.key", "OWED_STRIPE_KEY", Secret, "Stripe secret key");
pub const STRIPE_WEBHOOK_SECRET: MachineSetting =
    setting("stripe.webhook-secret", "OWED_STRIPE_WEBHOOK_SECRET", Secret, "Stripe webhook secret");
pub const STRIPE_URL: MachineSetting =
    setting("stripe.url", "OWED_STRIPE_URL", Address, "Stripe address, if not Stripe's own");
pub const STRIPE_RATE: MachineSetting = setting(
    "stripe.requests-per-second",
    "OWED_STRIPE_REQUESTS_PER_SECOND",
    Number { least: 1, most: 10_000, default: 25 },
    "Stripe's limit of requests a second to one endpoint",
);

pub(super) const ALL: &[MachineSetting] = &[STRIPE_KEY, STRIPE_WEBHOOK_SECRET, STRIPE_URL, STRIPE_RATE];
