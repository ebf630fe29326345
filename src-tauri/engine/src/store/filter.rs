//! A choice of rows, which is always a choice of whole buckets.

use super::{
    row::{Bucket, Lane, State},
    todo::Total,
};
use crate::{Currency, Instant, List, Period, RailName, Tally};
use serde::{Deserialize, Serialize};

/// A field that is `None` matches every row.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase", default)]
pub struct Filter {
    pub lists: Vec<List>,
    /// Both open rows and cases, if not given.
    pub lane: Option<Lane>,
    pub states: Vec<State>,
    /// A reason code.
    pub reason: Option<String>,
    pub period: Option<Period>,
    pub rail: Option<RailName>,
    pub currency: Option<Currency>,
    pub late: Option<bool>,
    /// A login, or the empty text for cases that nobody has.
    pub assignee: Option<String>,
    pub snoozed: Option<bool>,
}

impl Filter {
    pub fn open(list: List) -> Self {
        Self { lists: vec![list], lane: Some(Lane::Open), ..Self::default() }
    }

    pub fn cases() -> Self {
        Self { lane: Some(Lane::Attention), ..Self::default() }
    }

    pub fn matches(&self, bucket: &Bucket, now: Instant) -> bool {
        (self.lists.is_empty() || self.lists.contains(&bucket.list))
            && self.lane.map_or(bucket.lane != Lane::Closed, |lane| lane == bucket.lane)
            && (self.states.is_empty() || self.states.contains(&bucket.state))
            && (self.reason.is_none() || self.reason == bucket.reason)
            && (self.period.is_none() || self.period == bucket.period)
            && (self.rail.is_none() || self.rail == bucket.rail)
            && self.currency.is_none_or(|currency| currency == bucket.currency)
            && self.late.is_none_or(|late| late == bucket.is_late(now))
            && self
                .assignee
                .as_deref()
                .is_none_or(|who| who == bucket.assignee.as_deref().unwrap_or_default())
            && self
                .snoozed
                .is_none_or(|snoozed| snoozed == bucket.snoozed_until.is_some_and(|until| until > now))
    }

    pub fn choose(&self, totals: &[Total], now: Instant) -> Vec<Total> {
        totals.iter().filter(|total| self.matches(&total.bucket, now)).cloned().collect()
    }
}

pub fn tally<'a>(totals: impl IntoIterator<Item = &'a Total>) -> Tally {
    let mut tally = Tally::default();
    totals.into_iter().for_each(|total| tally.add(total.count, total.amount));
    tally
}
