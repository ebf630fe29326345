//! Some policyholders pay by SEPA file, and the rehearsal bank answers.

use crate::{
    payments::bank::REHEARSAL_BANK,
    rails,
    slice::demo::Stage,
    slices::policies::{book::NewPolicy, demo as cast},
};
use engine::Result;

/// Enough for a few returns in every run.
const PAYERS: std::ops::RangeInclusive<usize> = 70_001..=70_150;

pub async fn sign_up_direct_debits(stage: &Stage<'_>) -> Result<()> {
    stage.admin.set_setting(REHEARSAL_BANK.key, "on").await?;
    for number in PAYERS {
        let starts_on = stage.overdue.plus(-6 - number as i32 % 30).day(1 + number as u32 % 28);
        stage
            .staff
            .issue_policy(&NewPolicy { rail: Some(rails::sepa::NAME), ..cast::policy(number, starts_on) })
            .await?;
    }
    Ok(())
}
