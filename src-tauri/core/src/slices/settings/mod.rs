//! Creating a store, changing its settings, pausing its automations and moving a rehearsal's clock.

mod office;
#[cfg(test)]
mod scenarios;

pub use office::{SettingChange, SettingView};

use crate::{
    domain::{DEFAULT_RAIL, EventRecords, GENERAL, SettingsEvent},
    registry,
    slice::Slice,
};
use chrono::TimeDelta;
use engine::{
    Automation, Command, Decision, Events, Facts, Family, Invalid, Refusal, Result, Setting, Settings,
    store::StoreRefusal,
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
}

impl Refusal for SettingsRefusal {}

fn current(facts: &Facts) -> Result<Settings> {
    facts.stored_settings()
}

pub struct CreateStore {
    pub kind: StoreKind,
    pub store_id: String,
    pub time_zone: String,
}

impl Command for CreateStore {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        if !current(facts)?.store_id.is_empty() {
            return Err(StoreRefusal::StoreExists.into());
        }
        let (rehearsal, demo) = (self.kind != StoreKind::Live, self.kind == StoreKind::Demo);
        let (store_id, time_zone) = (self.store_id.clone(), self.time_zone.clone());
        Decision::record([
            SettingsEvent::StoreCreated { store_id, rehearsal, demo, time_zone }.on(&Settings::subject())
        ])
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
        let (settings, value) = (current(facts)?, self.setting.tidy(self.typed)?);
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
        let event = match (current(facts)?.paused.contains(&automation), self.paused) {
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
        let settings = current(facts)?;
        if !settings.rehearsal {
            return Err(SettingsRefusal::LiveStoreKeepsRealTime.into());
        } else if self.0 <= TimeDelta::zero() || self.0 > TimeDelta::days(366) {
            return Err(SettingsRefusal::ClockOutOfRange.into());
        }
        let offset_seconds = settings.clock_offset_seconds + self.0.num_seconds();
        Decision::record([SettingsEvent::ClockMoved { offset_seconds }.on(&Settings::subject())])
    }
}
