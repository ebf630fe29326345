//! What is owed and what is late, from the totals of the buckets: the cost does not grow with the rows.

mod office;
mod runs;

pub use office::Overview;
pub use runs::{RunPhase, RunsView, runs};

use super::{
    figure::{Buckets, CauseGroup, Figure, PeriodFigures},
    lists::policy_count,
};
use engine::{
    Facts, Instant, List, Result,
    store::{Filter, Lane, State},
};
use runs::RunView;
use serde::Serialize;
use std::collections::BTreeSet;

const PERIODS_SHOWN: usize = 12;

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ListFigures {
    pub list: List,
    /// Open or with a person.
    pub owed: Figure,
    pub open: Figure,
    /// Open and late. A late case is counted among the cases.
    pub late: Figure,
    pub with_a_person: Figure,
    /// The states that have rows.
    pub states: Vec<(State, Figure)>,
}

/// The needs-attention lane, across all lists. Only `all` and `snoozed` count snoozed cases.
#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct CaseLanes {
    pub all: Figure,
    pub late: Figure,
    pub snoozed: Figure,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Figures {
    pub now: Instant,
    pub policies: i64,
    /// The overdue ones, oldest first, and then the coming one.
    pub runs_not_started: Vec<RunView>,
    /// The latest run that has started.
    pub current_run: Option<RunView>,
    pub lists: Vec<ListFigures>,
    pub cases: CaseLanes,
    /// Oldest first.
    pub periods: Vec<PeriodFigures>,
    /// Cases, and rows that wait for another attempt.
    pub failures: Vec<CauseGroup>,
}

pub fn figures(facts: &Facts, buckets: Buckets) -> Result<Figures> {
    let (mut runs_not_started, started): (Vec<RunView>, Vec<RunView>) =
        runs(facts, buckets)?.runs.into_iter().partition(|run| run.progress.is_none());
    runs_not_started.reverse();
    Ok(Figures {
        now: facts.now,
        policies: policy_count(buckets.totals),
        runs_not_started,
        current_run: started.first().cloned(),
        lists: crate::registry::lists().map(|it| list_figures(buckets, it.list)).collect(),
        cases: case_lanes(buckets),
        periods: started.into_iter().take(PERIODS_SHOWN).rev().map(|run| run.premiums).collect(),
        failures: buckets.by_cause(&Filter::default()),
    })
}

fn list_figures(buckets: Buckets, list: List) -> ListFigures {
    let all = Filter { lists: vec![list], ..Filter::default() };
    let states: BTreeSet<State> = buckets.matching(&all).map(|total| total.bucket.state).collect();
    let in_state = |state| (state, buckets.figure(Filter { states: vec![state], ..all.clone() }));
    ListFigures {
        list,
        open: buckets.figure(Filter::open(list)),
        late: buckets.figure(Filter { late: Some(true), ..Filter::open(list) }),
        with_a_person: buckets.figure(Filter { lane: Some(Lane::Attention), ..all.clone() }),
        states: states.into_iter().map(in_state).collect(),
        owed: buckets.figure(all),
    }
}

fn case_lanes(buckets: Buckets) -> CaseLanes {
    CaseLanes {
        all: buckets.figure(Filter::cases()),
        late: buckets.figure(Filter { late: Some(true), snoozed: Some(false), ..Filter::cases() }),
        snoozed: buckets.figure(Filter { snoozed: Some(true), ..Filter::cases() }),
    }
}
