//! Business settings, pauses and the rehearsal clock.

use super::{Office, Operation, wiring};
use crate::{
    automation::{Command, Decision, Facts},
    domain::{
        error::{Error, Result},
        rail::RailName,
        settings::{Automation, Shape},
    },
    slices::{
        collection_runs::reschedule,
        notices,
        settings::{ChangeSetting, MoveClock, PauseAutomation, SettingsRefusal},
    },
};
use chrono::TimeDelta;
use serde::Serialize;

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

impl Office {
    pub async fn settings(&self) -> Result<Vec<SettingView>> {
        self.allow(Operation::See)?;
        let settings = self.clerk.context().await?.settings;
        let shown =
            wiring::settings().filter(|setting| settings.rehearsal || !setting.key.starts_with("rehearsal."));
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

    /// A new time zone or lead time also moves the runs that have not started.
    pub async fn set_setting(&self, key: &str, typed: &str) -> Result<()> {
        self.allow(Operation::Configure)?;
        let setting = wiring::settings().find(|setting| setting.key == key).ok_or_else(|| {
            let known = wiring::settings().map(|setting| setting.key).collect::<Vec<_>>().join(", ");
            SettingsRefusal::UnknownSetting { key: key.into(), known }
        })?;
        let change = |facts: &Facts| {
            let Decision { events, outcome: after } = ChangeSetting { setting, typed }.decide(facts)?;
            notices::settings::check(&after)?;
            Decision::record(events.into_iter().chain(reschedule(&facts.schedule()?, &after)))
        };
        self.clerk.execute(change).await
    }

    /// The reason may be empty.
    pub async fn pause(&self, automation: Automation, paused: bool, reason: &str) -> Result<()> {
        self.allow(Operation::PauseAutomations)?;
        self.clerk.execute(PauseAutomation { automation, paused, reason }).await
    }

    pub async fn move_clock(&self, by: TimeDelta) -> Result<()> {
        self.allow(Operation::Configure)?;
        self.clerk.execute(MoveClock(by)).await
    }

    /// Tries a rail's address and credentials from this machine, and moves no money.
    pub async fn check_rail(&self, name: RailName) -> Result<()> {
        self.allow(Operation::Configure)?;
        self.rails_problem.clone().map_or(Ok(()), Err)?;
        let missing = || {
            Error::unavailable(
                "RailNotConfigured",
                format!("{} is not set up on this machine", name.in_words()),
            )
        };
        self.clerk.rail(name).ok_or_else(missing)?.check(&self.clerk.context().await?.moment()).await
    }
}
