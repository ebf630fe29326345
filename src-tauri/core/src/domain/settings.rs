//! Business settings. They are events, so that every machine agrees on them.

mod limits;

pub use limits::Limits;

use super::{
    account::Iban,
    calendar::{Date, Instant, Period, local_day, time_in_words},
    error::{Invalid, Result},
    event::{BY_ADMIN, BY_WORKER_OR_ADMIN, Family, Kind, Stream},
    ids::{PolicyId, Position, Tag},
    rail::rail_named,
    restore::{LostActs, Restore},
};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// What an admin can pause. Pausing runs stops only their automatic start.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    specta::Type,
    strum::Display,
    strum::EnumString,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Automation {
    Runs,
    Premiums,
    Inbox,
    CoolingOff,
    Refunds,
    Payouts,
    Notices,
}

impl Automation {
    /// Billing sends nothing, and brings back the premiums to be traced. Messages wait, since those about lost
    /// attempts would all become cases.
    fn unsafe_after_restore() -> impl Iterator<Item = Self> {
        let all = <Self as strum::VariantArray>::VARIANTS.iter().copied();
        all.filter(|automation| !matches!(automation, Self::Runs | Self::CoolingOff))
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        <Self as strum::VariantArray>::VARIANTS.iter().map(Into::into)
    }
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum SettingsEvent {
    StoreCreated {
        store_id: String,
        rehearsal: bool,
        demo: bool,
        time_zone: String,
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
    /// It pauses every automation but runs and cooling-off windows.
    StoreWentBack {
        at: Instant,
        restored_to: Instant,
        through: Period,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        lost: Vec<LostActs>,
    },
    BankFilesConfirmed {
        went_out: bool,
    },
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
                // Rails and notices keep their settings themselves, so theirs go by the words of their keys.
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

/// What a setting's value must look like.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Number(i64, i64),
    Switch,
    /// Checked and tidied by a function, which says what is wrong with a bad value.
    Text(fn(&str) -> Result<String, String>),
}

#[derive(Clone, Copy, Debug)]
pub struct Setting {
    pub key: &'static str,
    pub default: &'static str,
    pub shape: Shape,
    pub label: &'static str,
}

impl Setting {
    pub const fn new(key: &'static str, default: &'static str, shape: Shape, label: &'static str) -> Self {
        Self { key, default, shape, label }
    }

    /// The value as it is stored.
    pub fn tidy(&self, typed: &str) -> Result<String, Invalid> {
        let typed = typed.trim();
        let tidied = match self.shape {
            Shape::Number(least, most) => match typed.parse::<i64>() {
                Ok(number) if (least..=most).contains(&number) => Ok(number.to_string()),
                _ => Err(format!("must be a whole number from {least} to {most}")),
            },
            Shape::Switch => match typed.to_lowercase().as_str() {
                "on" | "true" | "yes" => Ok("on".into()),
                "off" | "false" | "no" => Ok("off".into()),
                _ => Err("must be on or off".into()),
            },
            Shape::Text(tidy) => tidy(typed),
        };
        tidied.map_err(|cause| Invalid::InvalidSetting { key: self.key.into(), cause })
    }
}

fn time_zone(typed: &str) -> Result<String, String> {
    let known = chrono_tz::TZ_VARIANTS.iter().find(|zone| zone.name().eq_ignore_ascii_case(typed));
    known.map(|zone| zone.name().into()).ok_or("must be a time zone such as Europe/Berlin".into())
}

fn rail(typed: &str) -> Result<String, String> {
    match rail_named(typed) {
        Ok(rail) => Ok(rail.to_string()),
        Err(_) if typed.is_empty() => Ok(String::new()),
        Err(cause) => Err(cause + " or empty"),
    }
}

fn limits(typed: &str) -> Result<String, String> {
    typed.parse::<Limits>().map(|limits| limits.to_string())
}

pub fn one_line(typed: &str) -> Result<String, String> {
    let fits = (1..=140).contains(&typed.chars().count()) && !typed.contains(char::is_control);
    fits.then(|| typed.into()).ok_or("must be one line of 1 to 140 characters".into())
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
    use super::{Setting, Shape::{Number, Switch, Text}};

    pub const TIME_ZONE: Setting = Setting::new("time-zone", "UTC", Text(super::time_zone), "Time zone");
    pub const DEFAULT_RAIL: Setting = Setting::new("default-rail", "", Text(super::rail), "Rail for policies that name none");
    pub const CREDITOR_NAME: Setting = Setting::new("creditor.name", "", Text(super::one_line), "The insurer's name");
    pub const CREDITOR_IBAN: Setting = Setting::new("creditor.iban", "", Text(super::iban), "The insurer's IBAN");
    pub const CREDITOR_ID: Setting = Setting::new("creditor.id", "", Text(super::creditor_id), "SEPA creditor id");
    pub const LEAD_DAYS: Setting = Setting::new("runs.lead-days", "0", Number(0, 8), "Business days that a run starts before its due date");
    pub const GRACE_HOURS: Setting = Setting::new("grace-hours", "24", Number(0, 720), "Hours until a premium is overdue");
    pub const ANSWER_MINUTES: Setting = Setting::new("answer-window-minutes", "60", Number(5, 1440), "Minutes until an unanswered request is looked up");
    pub const FAULT_WAIT_FIRST: Setting = Setting::new("retry.fault-first-hours", "1", Number(0, 168), "Hours to wait after a first technical fault");
    pub const FAULT_WAIT_SECOND: Setting = Setting::new("retry.fault-second-hours", "4", Number(0, 168), "Hours to wait after a second technical fault");
    pub const FUNDS_WAIT_FIRST: Setting = Setting::new("retry.funds-first-days", "3", Number(0, 30), "Business days to wait after a first lack of funds");
    pub const FUNDS_WAIT_SECOND: Setting = Setting::new("retry.funds-second-days", "5", Number(0, 30), "Business days to wait after a second lack of funds");
    pub const APPROVALS: Setting = Setting::new("approvals", "on", Switch, "On a team store, risky payouts and write-offs need a second person");
    pub const APPROVAL_ABOVE: Setting = Setting::new("approvals.above", "5000", Text(super::limits), "Most that one account gets in 30 days without a second person");
    pub const TROUBLE_PERCENT: Setting = Setting::new("rehearsal.trouble-percent", "3", Number(0, 100), "Percent of payments that the rehearsal rail gives trouble");

    pub const GENERAL: &[Setting] = &[
        TIME_ZONE, DEFAULT_RAIL, CREDITOR_NAME, CREDITOR_IBAN, CREDITOR_ID, LEAD_DAYS, GRACE_HOURS, ANSWER_MINUTES,
        FAULT_WAIT_FIRST, FAULT_WAIT_SECOND, FUNDS_WAIT_FIRST, FUNDS_WAIT_SECOND, APPROVALS, APPROVAL_ABOVE,
        TROUBLE_PERCENT,
    ];
}
pub use keys::*;

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Empty until the store has been created.
    pub store_id: String,
    pub rehearsal: bool,
    pub demo: bool,
    pub zone: Tz,
    pub clock_offset_seconds: i64,
    pub paused: BTreeSet<Automation>,
    /// Those of them that no person paused.
    pub paused_by_restore: BTreeSet<Automation>,
    /// Each time that the store was found to have gone back, oldest first.
    pub restores: Vec<Restore>,
    /// Here, so that a run reads nothing more for a policy that has none.
    pub lost_acts: BTreeMap<PolicyId, Vec<LostActs>>,
    values: BTreeMap<String, String>,
    /// Each change, oldest first: where it stands, its key, and the value that it replaced unless that was the default.
    changes: Vec<(Position, String, Option<String>)>,
}

impl Settings {
    pub fn subject() -> Tag {
        Tag::from("settings")
    }

    pub fn fold(stream: &Stream) -> Result<Self> {
        let mut settings = Self::default();
        for member in stream.of::<SettingsEvent>() {
            let (event, happened) = member?;
            match happened {
                SettingsEvent::StoreCreated { store_id, rehearsal, demo, time_zone } => {
                    (settings.store_id, settings.rehearsal, settings.demo) =
                        (store_id.clone(), *rehearsal, *demo);
                    settings.values.insert(TIME_ZONE.key.into(), time_zone.clone());
                }
                SettingsEvent::SettingChanged { key, value } => {
                    let before = settings.values.insert(key.clone(), value.clone());
                    settings.changes.push((event.position, key.clone(), before));
                }
                SettingsEvent::AutomationPaused { automation } => drop(settings.paused.insert(*automation)),
                SettingsEvent::AutomationResumed { automation } => {
                    settings.paused.remove(automation);
                    settings.paused_by_restore.remove(automation);
                }
                &SettingsEvent::StoreWentBack { at: noticed_at, restored_to, through, ref lost } => {
                    for acts in lost {
                        settings.lost_acts.entry(acts.policy.clone()).or_default().push(acts.clone());
                    }
                    let position = event.position;
                    settings.restores.push(Restore {
                        position,
                        noticed_at,
                        restored_to,
                        through,
                        bank_files_went_out: None,
                    });
                    let newly = Automation::unsafe_after_restore().filter(|it| settings.paused.insert(*it));
                    settings.paused_by_restore.extend(newly);
                }
                SettingsEvent::BankFilesConfirmed { went_out } => {
                    settings
                        .restores
                        .iter_mut()
                        .for_each(|it| _ = it.bank_files_went_out.get_or_insert(*went_out));
                }
                SettingsEvent::ClockMoved { offset_seconds } => {
                    settings.clock_offset_seconds = *offset_seconds
                }
            }
        }
        settings.zone = settings.text(&TIME_ZONE).parse().unwrap_or_default();
        Ok(settings)
    }

    /// These settings as they will be once a change is stored.
    pub fn with(&self, setting: &Setting, value: &str) -> Self {
        let mut changed = self.clone();
        changed.values.insert(setting.key.into(), value.into());
        changed.zone = changed.text(&TIME_ZONE).parse().unwrap_or_default();
        changed
    }

    pub fn text(&self, setting: &Setting) -> &str {
        self.values.get(setting.key).map_or(setting.default, String::as_str)
    }

    /// The value that a setting had at a position of the log.
    pub fn text_at(&self, setting: &Setting, position: Position) -> &str {
        match self.changes.iter().find(|(at, key, _)| *at > position && key == setting.key) {
            Some((.., before)) => before.as_deref().unwrap_or(setting.default),
            None => self.text(setting),
        }
    }

    /// Where a value that had been set was last replaced.
    pub fn changed_at(&self, setting: &Setting) -> Option<Position> {
        self.changes
            .iter()
            .rfind(|(_, key, before)| key == setting.key && before.is_some())
            .map(|(at, ..)| *at)
    }

    pub fn number(&self, setting: &Setting) -> i64 {
        self.text(setting).parse().expect("a number setting is checked before it is stored")
    }

    pub fn is_on(&self, setting: &Setting) -> bool {
        self.text(setting) == "on"
    }

    pub fn day(&self, at: Instant) -> Date {
        local_day(self.zone, at)
    }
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
