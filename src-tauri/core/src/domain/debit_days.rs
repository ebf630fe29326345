//! How long before its due date a direct debit must be at the bank.

use super::{
    rail::RailName,
    settings::{Setting, Settings, Shape::Number},
};

/// The hour of the day at which a run starts.
pub const RUN_HOUR: u32 = 6;

pub const LEAD_DAYS: Setting = Setting::new(
    "sepa.lead-days",
    "2",
    Number(1, 5),
    "Business days that the bank needs a debit file in advance",
);
pub const CUT_OFF_HOUR: Setting = Setting::new(
    "sepa.cut-off-hour",
    "10",
    Number(1, 24),
    "Hour from which a file counts as the next business day's",
);

/// Business days before its due date on which a run must start, so that its debits are taken on that date.
pub fn run_lead_days(settings: &Settings, rails: &[RailName]) -> i64 {
    let misses_the_cut_off = settings.number(&CUT_OFF_HOUR) <= RUN_HOUR.into();
    match rails.contains(&RailName::Sepa) {
        true => settings.number(&LEAD_DAYS) + i64::from(misses_the_cut_off),
        false => 0,
    }
}
