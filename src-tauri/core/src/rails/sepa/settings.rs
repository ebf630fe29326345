//! What differs from bank to bank, and the dates that follow from it.

use super::party::is_identifier;
use crate::{
    domain::{Address, CREDITOR_IBAN, CREDITOR_ID, RUN_HOUR, unless_empty},
    machine::{Form::Folder, MachineSetting, setting},
    payments::{Direction, bank::REHEARSAL_BANK},
};
use engine::{
    Date, Instant, Result, Setting, Settings,
    Shape::{Number, Switch, Text},
    add_business_days, is_business_day, local_time,
};

pub use crate::domain::{
    CREDITOR_BIC as BIC, CREDITOR_COUNTRY as COUNTRY, CREDITOR_POSTCODE as POSTCODE,
    CREDITOR_STREET as STREET, CREDITOR_TOWN as TOWN,
};

pub const INITIATOR_ID: Setting = Setting::new(
    "sepa.initiator-id",
    "",
    Text(identifier),
    "The id of whoever hands the files in, if the bank has given one",
);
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

pub const SEPA_OUTBOX: MachineSetting =
    setting("sepa.outbox", "OWED_SEPA_OUTBOX", Folder, "Folder for files to the bank");
pub const SEPA_INBOX: MachineSetting =
    setting("sepa.inbox", "OWED_SEPA_INBOX", Folder, "Folder for files from the bank");

pub const ALL: &[Setting] = &[
    BIC,
    STREET,
    POSTCODE,
    TOWN,
    COUNTRY,
    INITIATOR_ID,
    LEAD_DAYS,
    CUT_OFF_HOUR,
    FILE_SIZE,
    BATCH_BOOKING,
    USE_OUTBOX,
    REHEARSAL_BANK,
];

fn identifier(typed: &str) -> Result<String, String> {
    unless_empty(typed, |typed| {
        let cause = "must be up to 35 letters, digits, spaces and / - ? : ( ) . , ' +";
        is_identifier(typed).then(|| typed.into()).ok_or(cause.into())
    })
}

pub(super) fn insurer_address(settings: &Settings) -> Address {
    let [street, postcode, town, country] =
        [STREET, POSTCODE, TOWN, COUNTRY].map(|setting| Some(settings.text(&setting).into()));
    Address { street, postcode, town, country }
}

/// Empty unless it is needed, since banks refuse fields that they do not expect. Spanish banks want the creditor id
/// on debits. On payouts they want the tax number and then the suffix, both of which a Spanish creditor id holds.
pub(super) fn initiator_id(settings: &Settings, direction: Direction) -> String {
    let (given, creditor) = (settings.text(&INITIATOR_ID), settings.text(&CREDITOR_ID));
    if !given.is_empty() || !settings.text(&CREDITOR_IBAN).starts_with("ES") {
        given.into()
    } else if direction == Direction::PayOut && creditor.starts_with("ES") {
        [&creditor[7..], &creditor[4..7]].concat()
    } else {
        creditor.into()
    }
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

/// A run that starts after the cut-off needs a day more.
pub(super) fn run_lead_days(settings: &Settings) -> i64 {
    settings.number(&LEAD_DAYS) + i64::from(settings.number(&CUT_OFF_HOUR) <= RUN_HOUR.into())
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
        let settings = Settings::default().with(&engine::TIME_ZONE, "Europe/Berlin");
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
