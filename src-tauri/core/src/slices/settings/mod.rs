//! Creating a store, changing its settings, pausing its automations and moving a rehearsal's clock.

#[cfg(test)]
mod scenarios;

use crate::{
    domain::{DEFAULT_RAIL, EventRecords, GENERAL, PolicyFacts, SettingsEvent},
    registry,
    slice::{Office, Operation, Slice},
    slices::{notices, runs::reschedule},
};
use chrono::TimeDelta;
use engine::{
    Automation, Cache, Command, Decision, Error, Events, Facts, Family, Invalid, Refusal, Result, Setting,
    Settings, Shape, off_thread, store::StoreRefusal,
};
use serde::{Deserialize, Serialize};

pub static SLICE: Slice =
    Slice { events: &[Events::of::<SettingsEvent>()], settings: GENERAL, ..Slice::NOTHING };

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum StoreKind {
    Live,
    Rehearsal,
    /// A rehearsal store that ignores the machine's rails.
    Demo,
}

impl StoreKind {
    pub fn of(settings: &Settings) -> Self {
        match (settings.rehearsal, settings.demo) {
            (_, true) => Self::Demo,
            (true, _) => Self::Rehearsal,
            _ => Self::Live,
        }
    }
}

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum SettingsRefusal {
    #[error("there is no setting \"{key}\". The settings are: {known}")]
    UnknownSetting { key: String, known: String },
    #[error("a live store keeps real time. Only a rehearsal store has a clock that can be set")]
    LiveStoreKeepsRealTime,
    #[error("the clock moves only forward, and at most a year at a time")]
    ClockOutOfRange,
    #[error("a live store has no rehearsal rail")]
    LiveStoreHasNoRehearsalRail,
    #[error(
        "{label}: a colleague made it \"{now}\" since you opened it, so nothing was saved. Save again to replace that"
    )]
    SettingChanged { label: &'static str, now: String },
}

impl Refusal for SettingsRefusal {}

pub struct CreateStore {
    pub kind: StoreKind,
    pub store_id: String,
    pub time_zone: String,
}

impl Command for CreateStore {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        if !facts.stored_settings()?.store_id.is_empty() {
            return Err(StoreRefusal::StoreExists.into());
        }
        let (rehearsal, demo) = (self.kind != StoreKind::Live, self.kind == StoreKind::Demo);
        let (store_id, time_zone) = (self.store_id.clone(), self.time_zone.clone());
        Decision::record([SettingsEvent::StoreCreated {
            store_id,
            rehearsal,
            demo,
            time_zone,
            keeps_accounts: true,
        }
        .on(&Settings::subject())])
    }
}

pub struct ChangeSetting<'a> {
    pub setting: &'a Setting,
    pub typed: &'a str,
}

impl Command for ChangeSetting<'_> {
    /// The settings as they will be.
    type Outcome = Settings;

    fn decide(&self, facts: &Facts) -> Result<Decision<Settings>> {
        let (settings, value) = (facts.stored_settings()?, self.setting.tidy(self.typed)?);
        let is_pretend = registry::rails().iter().any(|rail| !rail.is_real() && rail.name.as_str() == value);
        if self.setting.key == DEFAULT_RAIL.key && is_pretend && !settings.rehearsal {
            return Err(SettingsRefusal::LiveStoreHasNoRehearsalRail.into());
        }
        let (after, changed) = (settings.with(self.setting, &value), settings.text(self.setting) != value);
        let event = SettingsEvent::SettingChanged { key: self.setting.key.into(), value };
        Decision::with(changed.then(|| event.on(&Settings::subject())), after)
    }
}

pub struct PauseAutomation<'a> {
    pub automation: Automation,
    pub paused: bool,
    /// May be empty.
    pub reason: &'a str,
}

impl Command for PauseAutomation<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let automation = self.automation;
        if !crate::registry::automations().any(|known| known.name == automation) {
            return Err(Invalid::InvalidText(format!("there is no automation {automation}")).into());
        }
        let event = match (facts.stored_settings()?.paused.contains(&automation), self.paused) {
            (false, true) => SettingsEvent::AutomationPaused { automation },
            (true, false) => SettingsEvent::AutomationResumed { automation },
            _ => return Decision::nothing(),
        };
        Decision::record([event.on(&Settings::subject()).with_any_note(self.reason)?])
    }
}

pub struct MoveClock(pub TimeDelta);

impl Command for MoveClock {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let settings = facts.stored_settings()?;
        if !settings.rehearsal {
            return Err(SettingsRefusal::LiveStoreKeepsRealTime.into());
        } else if self.0 <= TimeDelta::zero() || self.0 > TimeDelta::days(366) {
            return Err(SettingsRefusal::ClockOutOfRange.into());
        }
        let offset_seconds = settings.clock_offset_seconds + self.0.num_seconds();
        Decision::record([SettingsEvent::ClockMoved { offset_seconds }.on(&Settings::subject())])
    }
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct SettingView {
    pub key: &'static str,
    pub label: &'static str,
    pub value: String,
    pub default: &'static str,
    /// The least and most of a number.
    pub range: Option<(i64, i64)>,
    pub is_switch: bool,
}

#[derive(Clone, Debug, Deserialize, specta::Type)]
pub struct SettingChange {
    pub key: String,
    /// The value that the person saw. The change is refused if a colleague has replaced it since.
    pub was: Option<String>,
    pub typed: String,
}

fn find(key: &str) -> Result<&'static Setting, SettingsRefusal> {
    crate::registry::settings().find(|setting| setting.key == key).ok_or_else(|| {
        let known = crate::registry::settings().map(|setting| setting.key).collect::<Vec<_>>().join(", ");
        SettingsRefusal::UnknownSetting { key: key.into(), known }
    })
}

/// A new time zone or lead time also moves the runs that have not started.
#[derive(Clone, Copy)]
struct ChangeSettings<'a> {
    changes: &'a [SettingChange],
    /// A refusal names a setting as the window does, and not by its key.
    by_label: bool,
}

impl Command for ChangeSettings<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let named = |invalid| match invalid {
            Invalid::InvalidSetting { key, cause } if self.by_label => {
                Invalid::InvalidSetting { key: find(&key).map_or(key, |setting| setting.label.into()), cause }
            }
            other => other,
        };
        let (mut after, mut events) = (facts.stored_settings()?, Vec::new());
        for SettingChange { key, was, typed } in self.changes {
            let setting = find(key)?;
            let (now, value) = (after.text(setting), setting.tidy(typed).map_err(named)?);
            if was.as_ref().is_some_and(|was| was != now && value != now) {
                return Err(SettingsRefusal::SettingChanged { label: setting.label, now: now.into() }.into());
            }
            events.extend(ChangeSetting { setting, typed }.decide(facts)?.events);
            after = after.with(setting, &value);
        }
        notices::settings::check(&after).map_err(named)?;
        Decision::record(events.into_iter().chain(reschedule(&facts.schedule()?, &after)))
    }
}

impl Office {
    pub async fn settings(&self) -> Result<Vec<SettingView>> {
        self.allow(Operation::See)?;
        let settings = self.executor.context().await?.settings;
        let shown = crate::registry::settings()
            .filter(|setting| settings.rehearsal || !setting.key.starts_with("rehearsal."));
        let views = shown.map(|setting| SettingView {
            key: setting.key,
            label: setting.label,
            value: settings.text(setting).into(),
            default: setting.default,
            range: if let Shape::Number(least, most) = setting.shape { Some((least, most)) } else { None },
            is_switch: matches!(setting.shape, Shape::Switch),
        });
        Ok(views.collect())
    }

    /// One setting by its key, as the command line names it.
    pub async fn set_setting(&self, key: &str, typed: &str) -> Result<()> {
        self.allow(Operation::Configure)?;
        let changes = [SettingChange { key: key.into(), was: None, typed: typed.into() }];
        self.executor.execute(ChangeSettings { changes: &changes, by_label: false }).await
    }

    /// Saves a form of business settings and of this machine's, all or none. The office must be opened again to use
    /// the machine's.
    pub async fn save_settings(&self, business: &[SettingChange], own: Vec<(String, String)>) -> Result<()> {
        self.allow(Operation::Configure)?;
        let command = ChangeSettings { changes: business, by_label: true };
        if own.is_empty() {
            return self.executor.execute(command).await;
        }
        // The keychain is the likeliest to fail, so the store is tried first and written last.
        self.executor.preview_in(&mut Cache::default(), &[command]).await?.remove(0)?;
        let mut machine = self.options.machine.clone();
        off_thread(move || machine.save_all(&own)).await?;
        self.executor.execute(command).await.map_err(|error| Error {
            message: format!("this machine's settings were saved, but not the others: {}", error.message),
            ..error
        })
    }

    /// The reason may be empty.
    pub async fn pause(&self, automation: Automation, paused: bool, reason: &str) -> Result<()> {
        self.allow(Operation::PauseAutomations)?;
        self.executor.execute(PauseAutomation { automation, paused, reason }).await
    }

    pub async fn move_clock(&self, by: TimeDelta) -> Result<()> {
        self.allow(Operation::Configure)?;
        self.executor.execute(MoveClock(by)).await
    }
}
