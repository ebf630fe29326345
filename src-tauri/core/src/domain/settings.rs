//! Business settings. They are events, so that every machine agrees on them.

use super::{
    person::{Bic, Iban},
    rail::rail_named,
    restore::{LostActs, Restore, StorePast},
};
use chrono_tz::Tz;
use engine::{
    Automation, BY_ADMIN, BY_WORKER_OR_ADMIN, Family, Instant, Kind, Period, Position, Result, Settings,
    Stream, TIME_ZONE, Tag, time_in_words,
};
pub use keys::*;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum SettingsEvent {
    StoreCreated {
        store_id: String,
        rehearsal: bool,
        demo: bool,
        time_zone: String,
        /// False for a store of 0.1.0, which did not compare what was owed with what was billed.
        #[serde(default)]
        keeps_accounts: bool,
    },
    SettingChanged {
        key: String,
        value: String,
    },
    AutomationPaused {
        automation: Automation,
    },
    AutomationResumed {
        automation: Automation,
    },
    ClockMoved {
        offset_seconds: i64,
    },
    StoreWentBack {
        at: Instant,
        restored_to: Instant,
        through: Period,
        #[serde(default = "paused_in_format_2")]
        paused: Vec<Automation>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        lost: Vec<LostActs>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        kept: Option<Position>,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        default_rails: Vec<String>,
    },
    BankFilesConfirmed {
        went_out: bool,
    },
}

#[cfg(test)]
impl SettingsEvent {
    /// A restore that is noticed before anybody acts.
    pub fn went_back(
        at: Instant,
        restored_to: Instant,
        through: Period,
        paused: Vec<Automation>,
        lost: Vec<LostActs>,
    ) -> Self {
        Self::StoreWentBack { at, restored_to, through, paused, lost, kept: None, default_rails: Vec::new() }
    }
}

impl Family for SettingsEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("StoreCreated", &["settings"], BY_ADMIN),
        Kind::new("SettingChanged", &["settings"], BY_ADMIN),
        Kind::new("AutomationPaused", &["settings"], BY_ADMIN),
        Kind::new("AutomationResumed", &["settings"], BY_ADMIN),
        Kind::new("ClockMoved", &["settings"], BY_ADMIN),
        Kind::new("StoreWentBack", &["settings"], BY_WORKER_OR_ADMIN),
        Kind::new("BankFilesConfirmed", &["settings"], BY_ADMIN),
    ];

    fn sentence(&self, _: &Tag, zone: Tz) -> String {
        match self {
            Self::StoreCreated { rehearsal: true, .. } => "A rehearsal store was created.".into(),
            Self::StoreCreated { .. } => "A live store was created.".into(),
            Self::SettingChanged { key, value } => {
                // Settings of rails and slices are not listed here, so their labels are made from their keys.
                let general = GENERAL.iter().find(|setting| setting.key == key);
                let name = general.map_or_else(|| key.replace(['.', '-'], " "), |it| it.label.into());
                format!("The setting \"{name}\" became \"{value}\".")
            }
            Self::AutomationPaused { automation } => format!("The {automation} automation was paused."),
            Self::AutomationResumed { automation } => format!("The {automation} automation was resumed."),
            Self::ClockMoved { .. } => "The rehearsal clock was moved.".into(),
            Self::StoreWentBack { restored_to, .. } => {
                format!(
                    "The store was found to have gone back to {}, and was paused.",
                    time_in_words(zone, *restored_to)
                )
            }
            Self::BankFilesConfirmed { went_out: true } => {
                "Bank files may have gone out in the time that the store lost.".into()
            }
            Self::BankFilesConfirmed { .. } => {
                "No bank file went out in the time that the store lost.".into()
            }
        }
    }
}

fn rail(typed: &str) -> Result<String, String> {
    match rail_named(typed) {
        Ok(rail) if super::KnownRail::is_paid_by_transfer(rail) => {
            Err("cannot be transfer. Name that for each policy, in the book's rail column".into())
        }
        Ok(rail) => Ok(rail.to_string()),
        Err(_) if typed.is_empty() => Ok(String::new()),
        Err(cause) => Err(cause + " or empty"),
    }
}

pub fn one_line(typed: &str) -> Result<String, String> {
    let fits = (1..=140).contains(&typed.chars().count()) && !typed.contains(char::is_control);
    fits.then(|| typed.into()).ok_or("must be one line of 1 to 140 characters".into())
}

pub fn unless_empty(typed: &str, tidy: fn(&str) -> Result<String, String>) -> Result<String, String> {
    if typed.is_empty() { Ok(String::new()) } else { tidy(typed).map_err(|cause| cause + ", or empty") }
}

fn bic(typed: &str) -> Result<String, String> {
    unless_empty(typed, |typed| match typed.parse::<Bic>() {
        Ok(bic) => Ok(bic.as_str().into()),
        Err(_) => Err("must be a BIC of 8 or 11 characters".into()),
    })
}

pub fn optional_line(typed: &str) -> Result<String, String> {
    unless_empty(typed, one_line)
}

fn country(typed: &str) -> Result<String, String> {
    unless_empty(typed, |typed| Ok(super::country::code(typed)?))
}

fn iban(typed: &str) -> Result<String, String> {
    typed.parse::<Iban>().map(|iban| iban.as_str().into()).map_err(|cause| cause.to_string())
}

/// The check digits of a SEPA creditor id leave out its three-character business code.
fn creditor_id(typed: &str) -> Result<String, String> {
    let id = typed.replace(' ', "").to_ascii_uppercase();
    if !(8..=35).contains(&id.len()) || !id.bytes().all(|c| c.is_ascii_alphanumeric()) {
        return Err("must be a SEPA creditor id such as DE98ZZZ09999999999".into());
    }
    let digits = id[7..].chars().chain(id[..4].chars()).filter_map(|c| c.to_digit(36));
    let remainder = digits.fold(0, |sum, digit| (sum * if digit < 10 { 10 } else { 100 } + digit) % 97);
    (remainder == 1).then_some(id).ok_or("has wrong check digits".into())
}

#[rustfmt::skip]
mod keys {
    use engine::{FAULT_WAIT_FIRST, FAULT_WAIT_SECOND, Setting, Shape::{Number, Switch, Text}, TIME_ZONE};

    pub const DEFAULT_RAIL: Setting = Setting::new("default-rail", "", Text(super::rail), "Rail for policies that name none");
    pub const CREDITOR_NAME: Setting = Setting::new("creditor.name", "", Text(super::one_line), "The insurer's name");
    pub const CREDITOR_IBAN: Setting = Setting::new("creditor.iban", "", Text(super::iban), "The insurer's IBAN");
    pub const CREDITOR_ID: Setting = Setting::new("creditor.id", "", Text(super::creditor_id), "SEPA creditor id");
    pub const CREDITOR_BIC: Setting = Setting::new("creditor.bic", "", Text(super::bic), "The BIC of the insurer's bank, if it asks for one");
    pub const CREDITOR_STREET: Setting = Setting::new("creditor.street", "", Text(super::optional_line), "The insurer's street and number");
    pub const CREDITOR_POSTCODE: Setting = Setting::new("creditor.postcode", "", Text(super::optional_line), "The insurer's postcode");
    pub const CREDITOR_TOWN: Setting = Setting::new("creditor.town", "", Text(super::optional_line), "The insurer's town");
    pub const CREDITOR_COUNTRY: Setting = Setting::new("creditor.country", "", Text(super::country), "The insurer's country");
    pub const LEAD_DAYS: Setting = Setting::new("runs.lead-days", "0", Number(0, 8), "Business days that a run starts before its due date");
    pub const GRACE_HOURS: Setting = Setting::new("grace-hours", "24", Number(0, 720), "Hours until a premium is overdue");
    pub const ANSWER_MINUTES: Setting = Setting::new("answer-window-minutes", "60", Number(5, 1440), "Minutes until an unanswered request is looked up");
    pub const FUNDS_WAIT_FIRST: Setting = Setting::new("retry.funds-first-days", "3", Number(0, 30), "Business days to wait after a first lack of funds");
    pub const FUNDS_WAIT_SECOND: Setting = Setting::new("retry.funds-second-days", "5", Number(0, 30), "Business days to wait after a second lack of funds");
    pub const APPROVALS: Setting = Setting::new("approvals", "on", Switch, "On a team store, risky payouts and write-offs need a second person");
    pub const TROUBLE_PERCENT: Setting = Setting::new("rehearsal.trouble-percent", "3", Number(0, 100), "Percent of payments that the rehearsal rail gives trouble");

    pub const GENERAL: &[Setting] = &[
        TIME_ZONE, DEFAULT_RAIL, CREDITOR_NAME, CREDITOR_IBAN, CREDITOR_ID, LEAD_DAYS, GRACE_HOURS, ANSWER_MINUTES,
        FAULT_WAIT_FIRST, FAULT_WAIT_SECOND, FUNDS_WAIT_FIRST, FUNDS_WAIT_SECOND, APPROVALS,
        TROUBLE_PERCENT,
    ];
}

pub fn settings_from(stream: &Stream) -> Result<Settings> {
    let (mut settings, mut past) = (Settings::default(), StorePast::default());
    for member in stream.of::<SettingsEvent>() {
        let (event, happened) = member?;
        match happened {
            SettingsEvent::StoreCreated { store_id, rehearsal, demo, time_zone, keeps_accounts } => {
                past.began_without_accounts = !keeps_accounts;
                (settings.store_id, settings.rehearsal, settings.demo) =
                    (store_id.clone(), *rehearsal, *demo);
                settings = settings.with(&TIME_ZONE, time_zone);
            }
            SettingsEvent::SettingChanged { key, value } => settings.change(event.position, key, value),
            SettingsEvent::AutomationPaused { automation } => drop(settings.paused.insert(*automation)),
            SettingsEvent::AutomationResumed { automation } => {
                settings.paused.remove(automation);
                settings.paused_by_restore.remove(automation);
            }
            &SettingsEvent::StoreWentBack {
                at: noticed_at,
                restored_to,
                through,
                ref paused,
                ref lost,
                kept,
                ref default_rails,
            } => {
                for acts in lost {
                    past.lost_acts.entry(acts.policy.clone()).or_default().push(acts.clone());
                }
                let position = event.position;
                past.restores.push(Restore {
                    position,
                    noticed_at,
                    restored_to,
                    kept: kept.unwrap_or(position),
                    default_rails: default_rails.clone(),
                    through,
                    bank_files_went_out: None,
                });
                let newly = paused.iter().copied().filter(|it| settings.paused.insert(*it));
                settings.paused_by_restore.extend(newly);
            }
            SettingsEvent::BankFilesConfirmed { went_out } => {
                past.restores.iter_mut().for_each(|it| _ = it.bank_files_went_out.get_or_insert(*went_out));
            }
            SettingsEvent::ClockMoved { offset_seconds } => settings.clock_offset_seconds = *offset_seconds,
        }
    }

    settings.more = Some(Arc::new(past));
    Ok(settings)
}

/// Format 2 did not name the automations that a restore pauses.
fn paused_in_format_2() -> Vec<Automation> {
    ["premiums", "inbox", "refunds", "payouts", "notices"].map(Automation::new).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_creditor_id_is_checked_without_its_business_code() {
        assert_eq!(CREDITOR_ID.tidy("de98 zzz 09999999999").unwrap(), "DE98ZZZ09999999999");
        assert!(CREDITOR_ID.tidy("DE98ABC09999999999").is_ok());
        assert!(CREDITOR_ID.tidy("DE97ZZZ09999999999").is_err());
    }
}
