//! What differs from bank to bank, and the dates that follow from it.

use crate::domain::{
    calendar::{Date, Instant, add_business_days, is_business_day, local_time},
    settings::{
        Setting, Settings,
        Shape::{Number, Switch, Text},
    },
    transfer::Direction,
};

pub const BIC: Setting =
    Setting::new("creditor.bic", "", Text(bic), "The BIC of the insurer's bank, if it asks for one");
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
pub const FILE_SIZE: Setting =
    Setting::new("sepa.file-size", "5000", Number(1, 50_000), "Most payments in one bank file");
pub const BATCH_BOOKING: Setting =
    Setting::new("sepa.batch-booking", "on", Switch, "The bank may book a whole file as one sum");
pub const USE_OUTBOX: Setting = Setting::new(
    "sepa.use-outbox",
    "on",
    Switch,
    "Files go to the outbox folder, if there is one, and not by hand",
);
pub const REHEARSAL_BANK: Setting =
    Setting::new("rehearsal.bank", "off", Switch, "In a rehearsal store, a pretend bank answers the outbox");

pub const ALL: &[Setting] =
    &[BIC, LEAD_DAYS, CUT_OFF_HOUR, FILE_SIZE, BATCH_BOOKING, USE_OUTBOX, REHEARSAL_BANK];

fn bic(typed: &str) -> Result<String, String> {
    let bic = typed.replace(' ', "").to_ascii_uppercase();
    let shaped = matches!(bic.len(), 8 | 11)
        && bic.bytes().all(|c| c.is_ascii_alphanumeric())
        && bic[4..6].bytes().all(|c| c.is_ascii_alphabetic());
    (shaped || bic.is_empty()).then_some(bic).ok_or("must be a BIC of 8 or 11 characters, or empty".into())
}

fn first_business_day_from(day: Date) -> Date {
    if is_business_day(day) { day } else { add_business_days(day, 1) }
}

fn cut_off(settings: &Settings, day: Date) -> Instant {
    local_time(settings.zone, day, settings.number(&CUT_OFF_HOUR) as u32)
}

fn lead_days(settings: &Settings, direction: Direction) -> i64 {
    match direction {
        Direction::Collect => settings.number(&LEAD_DAYS),
        Direction::PayOut => 0,
    }
}

/// The first day on which a file written now can move money.
pub fn earliest_day(settings: &Settings, direction: Direction, now: Instant) -> Date {
    let today = settings.day(now);
    let handed_in = match now < cut_off(settings, today) {
        true => first_business_day_from(today),
        false => add_business_days(today, 1),
    };
    add_business_days(handed_in, lead_days(settings, direction))
}

/// A debit is never taken before it is due. A payout goes as soon as it can.
pub fn settlement_day(settings: &Settings, direction: Direction, due_at: Instant, earliest: Date) -> Date {
    match direction {
        Direction::Collect => first_business_day_from(settings.day(due_at)).max(earliest),
        Direction::PayOut => earliest,
    }
}

/// The last moment at which the bank takes a file for that day.
pub fn hand_in_by(settings: &Settings, direction: Direction, settles_on: Date) -> Instant {
    cut_off(settings, add_business_days(settles_on, -lead_days(settings, direction)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn day(direction: Direction, now: &str, due: &str) -> String {
        let settings = Settings::default().with(&crate::domain::settings::TIME_ZONE, "Europe/Berlin");
        let earliest = earliest_day(&settings, direction, now.parse().unwrap());
        let day = settlement_day(&settings, direction, due.parse().unwrap(), earliest);
        assert!(hand_in_by(&settings, direction, day) > now.parse::<Instant>().unwrap());
        day.to_string()
    }

    #[test]
    fn a_debit_handed_in_early_enough_is_taken_on_its_due_date() {
        assert_eq!(day(Direction::Collect, "2027-01-28T05:00:00Z", "2027-02-01T05:00:00Z"), "2027-02-01");
        assert_eq!(day(Direction::Collect, "2027-01-25T05:00:00Z", "2027-02-01T05:00:00Z"), "2027-02-01");
    }

    #[test]
    fn the_cut_off_is_in_the_store_s_time_zone() {
        assert_eq!(day(Direction::Collect, "2027-01-28T08:59:59Z", "2027-02-01T05:00:00Z"), "2027-02-01");
        assert_eq!(day(Direction::Collect, "2027-01-28T09:00:00Z", "2027-02-01T05:00:00Z"), "2027-02-02");
    }

    #[test]
    fn closed_days_are_skipped() {
        assert_eq!(day(Direction::Collect, "2027-04-26T05:00:00Z", "2027-05-01T04:00:00Z"), "2027-05-03");
        assert_eq!(day(Direction::Collect, "2027-03-26T05:00:00Z", "2027-03-26T05:00:00Z"), "2027-04-01");
        assert_eq!(day(Direction::PayOut, "2027-03-25T12:00:00Z", "2027-04-20T05:00:00Z"), "2027-03-30");
    }

    #[test]
    fn a_bic_is_tidied_or_refused() {
        assert_eq!(BIC.tidy("bank de ff xxx").unwrap(), "BANKDEFFXXX");
        assert!(BIC.tidy("BANK12FF").is_err() && BIC.tidy("BANKÜEF").is_err());
    }
}
