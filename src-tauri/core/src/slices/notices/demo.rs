//! The demo's notices: most go out, two cannot, some wait for the post, and one formal notice goes unheeded.

use super::{Topic, settings};
use crate::{
    domain::Address,
    rails::rehearsal::Trouble,
    slice::{Action, MAIL_FROM, demo::Stage},
    slices::policies::{book::NewPolicy, demo as cast},
};
use chrono::TimeDelta;
use engine::Result;

/// A first premium is rejected, and both letters that follow run out before the history ends.
pub async fn warn_in_vain(stage: &Stage<'_>) -> Result<()> {
    for (setting, value) in [
        (MAIL_FROM, "office@example.com"),
        (settings::WARN_AFTER_DAYS, "3"),
        (settings::DAYS_TO_PAY, "2"),
        (settings::FORMAL_DAYS, "3"),
        (settings::SEND_NOTICES, "on"),
    ] {
        stage.admin.set_setting(setting.key, value).await?;
    }
    let period = stage.overdue.plus(-1);
    let number = cast::number_with(80_000, period, Some(Trouble::Rejected("account_closed")), None);
    let policy = stage.staff.issue_policy(&living_in("DE", cast::policy(number, period.day(28)))).await?;
    stage.work().await?;
    stage.until(stage.run_at(period) + TimeDelta::days(20)).await?;
    stage.until(stage.run_at(period) + TimeDelta::days(23)).await?;
    let ladder = Topic::LapseWarning.subject(&policy.collection(period));
    stage.act(&stage.staff, &ladder, Action::named("posted"), "By registered post").await?;
    for setting in [settings::DAYS_TO_PAY, settings::FORMAL_DAYS] {
        stage.admin.set_setting(setting.key, setting.default).await?;
    }
    Ok(())
}

fn living_in(country: &str, mut policy: NewPolicy) -> NewPolicy {
    let [street, postcode, town, country] =
        ["Musterweg 1", "00100", "Exampleton", country].map(|it| Some(it.into()));
    policy.account.address = Some(Address { street, postcode, town, country });
    policy
}

/// The first has no email address, and the second has one that the mail server refuses. The next two get letters.
pub fn hard_to_reach(mut policy: NewPolicy, nth: usize) -> NewPolicy {
    match nth {
        0 => policy.account.email = None,
        1 => policy.account.email = Some("moved.away@example.invalid".into()),
        2 | 3 => {
            policy.account.email = None;
            return living_in(["DE", "FR"][nth % 2], policy);
        }
        _ => {}
    }
    policy
}
