//! Business settings. They come from events, so that every machine agrees on them.

use crate::{Automation, Date, Instant, Invalid, Position, Result, Tag, local_day};
use chrono_tz::Tz;
use std::{
    any::Any,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};
pub const TIME_ZONE: Setting = Setting::new("time-zone", "UTC", Shape::Text(time_zone), "Time zone");

pub const FAULT_WAIT_FIRST: Setting = Setting::new(
    "retry.fault-first-hours",
    "1",
    Shape::Number(0, 168),
    "Hours to wait after a first technical fault",
);

pub const FAULT_WAIT_SECOND: Setting = Setting::new(
    "retry.fault-second-hours",
    "4",
    Shape::Number(0, 168),
    "Hours to wait after a second technical fault",
);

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

    /// Validates what a person typed, and gives the value to store.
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

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Empty until the store has been created.
    pub store_id: String,
    pub rehearsal: bool,
    pub demo: bool,
    pub zone: Tz,
    pub clock_offset_seconds: i64,
    pub paused: BTreeSet<Automation>,
    /// The paused automations that a restore paused, not a person.
    pub paused_by_restore: BTreeSet<Automation>,
    /// Whatever else the application works out from the same events.
    pub more: Option<Arc<dyn Any + Send + Sync>>,
    values: BTreeMap<String, String>,
    /// Each change, oldest first: its position, its key, and the value that it replaced unless that was the default.
    changes: Vec<(Position, String, Option<String>)>,
}

impl Settings {
    pub fn subject() -> Tag {
        Tag::from("settings")
    }

    /// These settings as they will be once a change is stored.
    pub fn with(&self, setting: &Setting, value: &str) -> Self {
        let mut changed = self.clone();
        changed.values.insert(setting.key.into(), value.into());
        changed.zone = changed.text(&TIME_ZONE).parse().unwrap_or_default();
        changed
    }

    /// Takes in a change that is stored at this position.
    pub fn change(&mut self, position: Position, key: &str, value: &str) {
        let before = self.values.insert(key.into(), value.into());
        self.changes.push((position, key.into(), before));
        self.zone = self.text(&TIME_ZONE).parse().unwrap_or_default();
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

    /// Each value that a setting had from one position through another.
    pub fn texts_between(&self, setting: &Setting, from: Position, through: Position) -> Vec<&str> {
        let changes =
            self.changes.iter().filter(|(at, key, _)| (from..=through).contains(at) && key == setting.key);
        changes.map(|(at, ..)| *at).chain([from]).map(|at| self.text_at(setting, at)).collect()
    }

    /// The position at which a value that had been set was last replaced.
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
