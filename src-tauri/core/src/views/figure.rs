//! A count and an amount, with the filter that leads to its rows.

use crate::{
    domain::{Cause, Explained},
    payments::PREMIUMS,
    slices::runs::ARRIVALS,
};
use engine::{
    Instant, Money, Period, Reason, Tally,
    store::{Filter, Lane, State, Total, tally},
};
use serde::Serialize;
use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Figure {
    pub count: i64,
    pub totals: Vec<Money>,
    /// Since when the oldest of them has been late, if any is.
    pub late_since: Option<Instant>,
    pub filter: Filter,
}

/// Every bucket's total at one moment.
#[derive(Clone, Copy)]
pub struct Buckets<'a> {
    pub totals: &'a [Total],
    pub now: Instant,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct CauseGroup {
    pub cause: Cause,
    pub rows: Figure,
}

/// What has become of one period's premiums.
#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct PeriodFigures {
    pub period: Period,
    pub billed: Tally,
    pub collected: Tally,
    /// Settled elsewhere, withdrawn or written off.
    pub closed_otherwise: Tally,
    pub waiting: Figure,
    pub with_a_person: Figure,
    /// Waiting or with a person: what an act on the whole run applies to.
    pub owed: Figure,
}

impl<'a> Buckets<'a> {
    pub fn matching(&self, filter: &Filter) -> impl Iterator<Item = &'a Total> + Clone {
        self.totals.iter().filter(|total| filter.matches(&total.bucket, self.now))
    }

    pub fn figure(&self, filter: Filter) -> Figure {
        let chosen = self.matching(&filter);
        let late_since =
            chosen.clone().filter_map(|total| total.bucket.late_at).min().filter(|at| *at <= self.now);
        let Tally { count, totals } = tally(chosen);
        Figure { count, totals, late_since, filter }
    }

    /// The rows that match and have a cause, the commonest cause first.
    pub fn by_cause(&self, filter: &Filter) -> Vec<CauseGroup> {
        let codes: BTreeSet<&str> =
            self.matching(filter).filter_map(|total| total.bucket.reason.as_deref()).collect();
        let group = |code: &str| CauseGroup {
            cause: Reason::new(code).cause(),
            rows: self.figure(Filter { reason: Some(code.into()), ..filter.clone() }),
        };
        let mut groups: Vec<CauseGroup> = codes.into_iter().map(group).collect();
        groups.sort_by_key(|group| -group.rows.count);
        groups
    }

    pub fn period(&self, period: Period) -> PeriodFigures {
        let lane = |lane| Filter { lists: vec![PREMIUMS], period: Some(period), lane, ..Filter::default() };
        let (closed, owed) = (lane(Some(Lane::Closed)), lane(None));
        let paid = |total: &&Total| total.bucket.state == State::Paid;
        PeriodFigures {
            period,
            billed: tally(self.matching(&closed).chain(self.matching(&owed))),
            collected: tally(self.matching(&closed).filter(paid)),
            closed_otherwise: tally(self.matching(&closed).filter(|total| !paid(total))),
            waiting: self.figure(lane(Some(Lane::Open))),
            with_a_person: self.figure(lane(Some(Lane::Attention))),
            owed: self.figure(owed),
        }
    }

    pub fn joined_late(&self) -> Figure {
        self.figure(Filter { states: vec![State::JoinedLate], ..Filter::open(ARRIVALS) })
    }
}
