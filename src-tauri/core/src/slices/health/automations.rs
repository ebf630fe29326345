//! Whether each automation is looking at its list.

use super::{Concern, ConcernCode::*, Place, Signs};
use crate::{
    automation::Context,
    domain::{
        calendar::{Instant, time_in_words},
        settings::Automation,
    },
    slices::lists::Filter,
    store::List,
};
use chrono::TimeDelta;
use serde::Serialize;
use strum::VariantArray;

/// A processor leaves a pulse every 30 to 40 seconds, so this is four missed in a row.
const SILENCE_MAX: TimeDelta = TimeDelta::minutes(3);
/// While others work, one that has nothing on its list and has been silent this long is simply not in use.
const FORGOTTEN_AFTER: TimeDelta = TimeDelta::days(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum AutomationState {
    Working,
    Paused,
    Stalled,
    Failing,
    NotInUse,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct AutomationHealth {
    pub automation: Automation,
    pub state: AutomationState,
    pub last_worked: Option<Instant>,
    /// Why its last pass failed.
    pub error: Option<String>,
}

/// Each automation is named after the list that it works.
pub(super) fn list_of(automation: Automation) -> Option<List> {
    automation.to_string().replace('-', "_").parse().ok()
}

pub(super) fn examine(context: &Context, signs: Signs, concerns: &mut Vec<Concern>) -> Vec<AutomationHealth> {
    let pulses = Automation::VARIANTS.iter().filter_map(|automation| signs.pulse(&automation.pulse_name()));
    let latest = pulses.map(|pulse| pulse.at).max();
    let any_alive = latest.is_some_and(|at| context.now - at <= SILENCE_MAX);
    let since = |at: Option<Instant>| {
        at.map(|at| format!(" since {}", time_in_words(context.settings.zone, at))).unwrap_or_default()
    };
    if !any_alive {
        let text =
            format!("Nothing has worked the lists{}. Keep the app open, or run `owed work`.", since(latest));
        concerns.push(Concern::new(NothingWorking, "", text));
    }
    let all: Vec<_> = Automation::VARIANTS.iter().map(|&one| look(context, signs, one, any_alive)).collect();
    concerns.extend(all.iter().filter_map(|AutomationHealth { automation, state, last_worked, error }| {
        let it = format!("The {automation} automation");
        Some(match (state, error) {
            _ if context.settings.paused_by_restore.contains(automation) => return None,
            (AutomationState::Paused, _) if *automation == Automation::Runs => {
                Concern::new(AutomationPaused, automation, "Automatic starts of runs are paused.")
                    .at(Place::Runs)
            }
            (AutomationState::Paused, _) => {
                Concern::new(AutomationPaused, automation, format!("{it} is paused.")).at(Place::Runs)
            }
            (AutomationState::Stalled, _) if any_alive => Concern::new(
                AutomationStalled,
                automation,
                format!("{it} has not worked{}.", since(*last_worked)),
            ),
            (AutomationState::Failing, Some(error)) => {
                Concern::new(AutomationFailing, automation, format!("{it} is failing: {error}."))
            }
            _ => return None,
        })
    }));
    all
}

fn look(context: &Context, signs: Signs, automation: Automation, any_alive: bool) -> AutomationHealth {
    let pulse = signs.pulse(&automation.pulse_name());
    let silence = pulse.map_or(TimeDelta::MAX, |pulse| context.now - pulse.at);
    let error = pulse.map(|pulse| pulse.detail.clone()).filter(|detail| !detail.is_empty());
    let has_rows = list_of(automation).is_some_and(|list| signs.shelves.figure(Filter::open(list)).count > 0);
    let state = if context.settings.paused.contains(&automation) {
        AutomationState::Paused
    } else if any_alive && !has_rows && silence > FORGOTTEN_AFTER {
        AutomationState::NotInUse
    } else if silence > SILENCE_MAX {
        AutomationState::Stalled
    } else if error.is_some() {
        AutomationState::Failing
    } else {
        AutomationState::Working
    };
    AutomationHealth { automation, state, last_worked: pulse.map(|pulse| pulse.at), error }
}
