//! `owed settings`, `owed pause` and `owed resume`

use crate::{call::Call, output::table};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use owed_core::engine::{Automation, Result};
use serde_json::{Map, Value};

#[derive(clap::Subcommand)]
pub enum Settings {
    /// Show every setting
    Show,
    /// Change a setting, for every machine that uses this store
    Set { key: String, value: String },
}

impl Settings {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        if let Self::Set { key, value } = &self {
            office.set_setting(key, value).await?;
        }
        let mut settings = office.settings().await?;
        settings.retain(|setting| !matches!(&self, Self::Set { key, .. } if key != setting.key));
        let values: Map<String, Value> =
            settings.iter().map(|setting| (setting.key.into(), setting.value.clone().into())).collect();
        let rows =
            settings.into_iter().map(|setting| vec![setting.key.into(), setting.value, setting.label.into()]);
        call.answer(&values, |_| table(&["key", "value", "meaning"], rows))
    }
}

#[derive(clap::Args)]
pub struct Pause {
    /// Pausing runs stops only their automatic start
    #[arg(value_parser = PossibleValuesParser::new(owed_core::registry::automations().map(|it| it.name.to_string())).try_map(|name| name.parse::<Automation>()))]
    automation: Automation,
    #[arg(long, default_value = "", hide_default_value = true, value_name = "TEXT")]
    reason: String,
}

impl Pause {
    pub async fn run(self, call: &Call, paused: bool) -> Result<()> {
        call.office().await?.pause(self.automation, paused, &self.reason).await?;
        call.done(format!(
            "The {} automation is {}.",
            self.automation,
            if paused { "paused" } else { "working" }
        ))
    }
}
