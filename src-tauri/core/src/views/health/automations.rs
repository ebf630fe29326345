//! Whether each automation is looking at its list.

use super::{Concern, ConcernCode::*, Place, Signs};
use crate::slices::runs::STARTING_RUNS;
use chrono::TimeDelta;
use engine::{Automation, Context, Instant, List, Trouble, WorkerStatus, store::Filter, time_in_words};
use serde::Serialize;

/// A worker leaves a heartbeat for each automation every 30 seconds, so this is three missed in a row.
const SILENCE_MAX: TimeDelta = TimeDelta::seconds(100);
/// While others work, one that has nothing on its list and has been silent this long is simply not in use.
const FORGOTTEN_AFTER: TimeDelta = TimeDelta::days(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type, strum::Display, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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
    let heartbeats =
        crate::registry::automations().filter_map(|it| signs.heartbeat(&it.name.heartbeat_name()));
    let latest = heartbeats.map(|heartbeat| heartbeat.at).min_by_key(|at| (context.now - *at).abs());
    let any_alive = latest.is_some_and(|at| (context.now - at).abs() <= SILENCE_MAX);
    let since = |at: Option<Instant>| {
        at.map(|at| format!(" since {}", time_in_words(context.settings.zone, at))).unwrap_or_default()
    };
    if !any_alive {
        let text =
            format!("Nothing has worked the lists{}. Keep the app open, or run `owed work`.", since(latest));
        concerns.push(Concern::new(NothingWorking, "", text));
    }
    let all: Vec<_> =
        crate::registry::automations().map(|it| look(context, signs, it.name, any_alive)).collect();
    concerns.extend(all.iter().filter_map(|AutomationHealth { automation, state, last_worked, error }| {
        let it = format!("The {automation} automation");
        Some(match (state, error) {
            _ if context.settings.paused_by_restore.contains(automation) => return None,
            (AutomationState::Paused, _) if *automation == STARTING_RUNS => {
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
    let heartbeat = signs.heartbeat(&automation.heartbeat_name());
    let silence = heartbeat.map_or(TimeDelta::MAX, |heartbeat| (context.now - heartbeat.at).abs());
    let error = failure(signs.latest_workers, automation);
    let has_rows = list_of(automation).is_some_and(|list| signs.buckets.figure(Filter::open(list)).count > 0);
    let state = if context.settings.paused.contains(&automation) {
        AutomationState::Paused
    } else if error.is_some() {
        AutomationState::Failing
    } else if any_alive && !has_rows && silence > FORGOTTEN_AFTER {
        AutomationState::NotInUse
    } else if silence > SILENCE_MAX {
        AutomationState::Stalled
    } else {
        AutomationState::Working
    };
    AutomationHealth { automation, state, last_worked: heartbeat.map(|heartbeat| heartbeat.at), error }
}

/// What fails on any worker, or what every one of them leaves to the others.
fn failure(workers: &[WorkerStatus], automation: Automation) -> Option<String> {
    let why = |troubles: &[Trouble]| {
        Some(troubles.iter().find(|it| it.automation == Some(automation))?.why.clone())
    };
    let left: Option<Vec<String>> = workers.iter().map(|worker| why(&worker.left_to_others)).collect();
    workers.iter().find_map(|worker| why(&worker.failures)).or_else(|| left?.pop())
}
