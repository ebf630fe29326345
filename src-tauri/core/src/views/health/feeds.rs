//! Whether the policy system has gone dark.

use super::{Concern, ConcernCode::FeedLate, Place, Signs};
use crate::{
    domain::SettingsEvent,
    slices::feeds::{EVERY_HOURS, HEARD},
};
use chrono::TimeDelta;
use engine::{Facts, Result, Settings, time_in_words};

/// A nightly job does not end at the same minute each night.
const GRACE: TimeDelta = TimeDelta::hours(1);

pub(super) fn examine(facts: &Facts, signs: Signs) -> Result<Option<Concern>> {
    let hours = facts.settings.number(&EVERY_HOURS);
    if hours == 0 {
        return Ok(None);
    }
    let since = match signs.heartbeat(HEARD).filter(|heard| heard.at <= facts.now + GRACE) {
        Some(heard) => heard.at,
        // None has come yet, so the wait counts from when the admin said so.
        None => {
            let is_it = |happened: &_| matches!(happened, SettingsEvent::SettingChanged { key, .. } if key == EVERY_HOURS.key);
            let said = facts.stream(&Settings::subject())?.of().flatten().filter(|(_, it)| is_it(*it)).last();
            said.map_or(Ok(facts.now), |(event, _)| facts.stamp(event.position).map(|stamp| stamp.at))?
        }
    };
    let text = format!(
        "The policy system has sent no policies since {}, and is expected to every {hours} hours.",
        time_in_words(facts.settings.zone, since)
    );
    let is_late = (facts.now - since).abs() > TimeDelta::hours(hours) + GRACE;
    Ok(is_late.then(|| Concern::new(FeedLate, "policies", text).at(Place::Feeds)))
}
