//! Whether notices go out, from whom, and how long a lapse takes.

use crate::{domain::CREDITOR_NAME, slice::MAIL_FROM};
use engine::{
    Invalid, Result, Setting, Settings,
    Shape::{Number, Switch},
};

pub const SEND_NOTICES: Setting = Setting::new("notices", "off", Switch, "Send notices to policyholders");
pub const WARN_AFTER_DAYS: Setting = Setting::new(
    "notices.warn-after-days",
    "14",
    Number(1, 365),
    "Days that a premium is unpaid before a lapse warning",
);
pub const DAYS_TO_PAY: Setting =
    Setting::new("notices.days-to-pay", "14", Number(1, 365), "Days that a lapse warning gives to pay");

pub const ALL: &[Setting] = &[SEND_NOTICES, MAIL_FROM, WARN_AFTER_DAYS, DAYS_TO_PAY];

/// Notices cannot be on without saying whom they come from.
pub fn check(settings: &Settings) -> Result<(), Invalid> {
    match [MAIL_FROM, CREDITOR_NAME]
        .iter()
        .find(|needed| settings.is_on(&SEND_NOTICES) && settings.text(needed).is_empty())
    {
        Some(needed) => Err(Invalid::InvalidSetting {
            key: needed.key.into(),
            cause: "must be set before notices are on".into(),
        }),
        None => Ok(()),
    }
}
