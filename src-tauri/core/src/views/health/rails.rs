//! Whether every open row has a rail that somebody can reach, and whether that rail answers.

use super::{Concern, ConcernCode::*, Level, Place, Signs, automations::list_of, counted};
use crate::{
    domain::{Cause, Explained, KnownRail, declared_rails},
    payments::{Direction, PAYOUTS, PREMIUMS, RailHeartbeats, Routing},
    registry,
    slices::inbox::TRANSLATING,
    views::lists::policy_count,
};
use engine::{
    Context, Instant, RailName, Reason,
    store::{Lane, State, Total},
    time_in_words,
};
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type, strum::Display, strum::VariantArray)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum RailState {
    Ready,
    Down,
    /// Rows wait for it, and no machine that works the lists has it.
    Missing,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct RailHealth {
    pub rail: RailName,
    pub state: RailState,
    pub is_default: bool,
    pub last_worked: Option<Instant>,
    pub outage: Option<Cause>,
}

/// The open rows that wait for a rail, or with `None`, for a default rail that there is not.
fn waiting_for<'a>(context: &Context, signs: Signs<'a>, rail: Option<RailName>) -> Vec<&'a Total> {
    let goes_by = |Total { bucket, .. }: &&Total| match (bucket.rail, bucket.list) {
        _ if bucket.lane != Lane::Open
            || matches!(bucket.state, State::Held | State::Waiting) && bucket.list == PREMIUMS =>
        {
            false
        }
        (Some(named), _) => Some(named) == rail,
        (None, PREMIUMS) => context.rail_for(Direction::Collect) == rail,
        (None, PAYOUTS) => context.rail_for(Direction::PayOut) == rail,
        (None, _) => false,
    };
    signs.buckets.totals.iter().filter(goes_by).collect()
}

fn rows_wait(rows: &[&Total]) -> String {
    counted(rows.iter().map(|total| total.count).sum(), "row waits", "rows wait")
}

pub(super) fn examine(context: &Context, signs: Signs, concerns: &mut Vec<Concern>) -> Vec<RailHealth> {
    let unrouted = waiting_for(context, signs, None);
    let set_up = if let Some(problem) = signs.rails_problem {
        Some((RailsMisconfigured, format!("This machine's rails cannot be used: {}.", problem.message)))
    } else if context.rails.is_empty() {
        Some((NoRail, "No rail is set up, so nothing can be collected or paid.".into()))
    } else if !unrouted.is_empty() {
        Some((
            NoDefaultRail,
            format!("{} for a default rail. Choose one in the settings.", rows_wait(&unrouted)),
        ))
    } else if context.default_rail.is_none() && policy_count(signs.buckets.totals) > 0 {
        Some((
            NoDefaultRail,
            "There is no default rail, so a policy that names none cannot be collected.".into(),
        ))
    } else {
        None
    };
    concerns.extend(set_up.map(|(code, text)| {
        let level = if unrouted.is_empty() { code.level() } else { Level::Stopped };
        Concern { level, ..Concern::new(code, "", text).at(Place::Settings) }
    }));
    // Rows may wait for a rail that this version does not declare.
    let undeclared: BTreeSet<RailName> = signs
        .buckets
        .totals
        .iter()
        .filter_map(|total| total.bucket.rail)
        .filter(|&rail| registry::rail(rail).is_none())
        .collect();
    declared_rails()
        .filter(|rail| !rail.is_paid_by_transfer())
        .chain(undeclared)
        .filter_map(|rail| look(context, signs, rail, concerns))
        .collect()
}

fn look(context: &Context, signs: Signs, rail: RailName, concerns: &mut Vec<Concern>) -> Option<RailHealth> {
    let (rows, is_default) = (waiting_for(context, signs, Some(rail)), context.default_rail == Some(rail));
    let last_worked = signs.heartbeat(&rail.worked_heartbeat()).map(|heartbeat| heartbeat.at);
    let known = context.rails.contains(&rail);
    if !known && !is_default && rows.is_empty() {
        return None;
    }
    let workers = signs.latest_workers;
    let abandoned = context.team && !workers.is_empty() && !workers.iter().any(|it| it.rails.contains(&rail));
    // Only a request can show that an outage is over, so it is ignored if no rows wait. Polling needs no row.
    let outage = crate::registry::automations().map(|it| it.name).find_map(|automation| {
        let waited_for = automation == TRANSLATING
            || rows.iter().any(|total| Some(total.bucket.list) == list_of(automation));
        signs
            .heartbeat(&rail.outage_heartbeat(automation))
            .filter(|heartbeat| waited_for && !heartbeat.detail.is_empty())
    });
    let cause = outage.map(|heartbeat| Reason::new(&heartbeat.detail).cause());
    let (name, waiting) = (rail.in_words(), rows_wait(&rows));
    let state = if !known || (abandoned && !rows.is_empty()) {
        let text = match registry::rail(rail).and_then(|rail| rail.needs).filter(|_| !known) {
            _ if rows.is_empty() => format!("The default rail is {name}, which is not set up."),
            Some(needs) => format!("{waiting} for {name}, which needs {needs} under Settings."),
            None => format!("{waiting} for {name}, which no working machine has set up."),
        };
        concerns.push(Concern::new(RailMissing, rail, text).at(Place::Settings));
        RailState::Missing
    } else if let (Some(heartbeat), Some(Cause { title, .. })) = (outage, &cause) {
        let since = time_in_words(context.settings.zone, heartbeat.at);
        let waiting = if rows.is_empty() { "Owed waits".into() } else { waiting };
        let text =
            format!("{waiting} for {name}, which has been down since {since}. {title}; Owed keeps trying.");
        concerns.push(Concern::new(RailOutage, rail, text).at(Place::Settings));
        RailState::Down
    } else {
        RailState::Ready
    };
    Some(RailHealth { rail, state, is_default, last_worked, outage: cause })
}
