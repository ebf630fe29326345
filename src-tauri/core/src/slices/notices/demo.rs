//! The demo's notices: most go out, two cannot, and one warning goes unheeded.

use super::settings;
use crate::{
    rails::rehearsal::Trouble,
    slice::{MAIL_FROM, demo::Stage},
    slices::policies::{book::NewPolicy, demo as cast},
};
use chrono::TimeDelta;
use engine::Result;

/// A first premium is rejected, and the warning that follows runs out before the history ends.
pub async fn warn_in_vain(stage: &Stage<'_>) -> Result<()> {
    for (setting, value) in [
        (MAIL_FROM, "office@example.com"),
        (settings::WARN_AFTER_DAYS, "3"),
        (settings::DAYS_TO_PAY, "7"),
        (settings::SEND_NOTICES, "on"),
    ] {
        stage.admin.set_setting(setting.key, value).await?;
    }
    let period = stage.overdue.plus(-1);
    let number = cast::number_with(80_000, period, Some(Trouble::Rejected("account_closed")), None);
    stage.staff.issue_policy(&cast::policy(number, period.day(28))).await?;
    stage.work().await?;
    stage.until(stage.run_at(period) + TimeDelta::days(20)).await
}

/// The first has no email address, and the second has one that the mail server refuses.
pub fn hard_to_reach(mut policy: NewPolicy, nth: usize) -> NewPolicy {
    match nth {
        0 => policy.account.email = None,
        1 => policy.account.email = Some("moved.away@example.invalid".into()),
        _ => {}
    }
    policy
}
