//! What is owed and what is late, from the totals of the shelves: the cost does not grow with the rows.

mod figure;
mod runs;

pub use figure::{CauseGroup, Figure, PeriodFigures, Shelves};
pub use runs::{RunPhase, RunView, RunsView, runs};

use super::lists::{Filter, policy_count};
use crate::{
    automation::Facts,
    domain::{calendar::Instant, error::Result},
    store::{Lane, List, State},
};
use serde::Serialize;
use std::collections::BTreeSet;
use strum::VariantArray;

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

pub fn figures(facts: &Facts, shelves: Shelves) -> Result<Figures> {
    let (mut runs_not_started, started): (Vec<RunView>, Vec<RunView>) =
        runs(facts, shelves)?.runs.into_iter().partition(|run| run.progress.is_none());
    runs_not_started.reverse();
    Ok(Figures {
        now: facts.now,
        policies: policy_count(shelves.totals),
        runs_not_started,
        current_run: started.first().cloned(),
        lists: List::VARIANTS.iter().map(|&list| list_figures(shelves, list)).collect(),
        cases: case_lanes(shelves),
        periods: started.into_iter().take(PERIODS_SHOWN).rev().map(|run| run.premiums).collect(),
        failures: shelves.by_cause(&Filter::default()),
    })
}

fn list_figures(shelves: Shelves, list: List) -> ListFigures {
    let all = Filter { lists: vec![list], ..Filter::default() };
    let states: BTreeSet<State> = shelves.matching(&all).map(|total| total.shelf.state).collect();
    let in_state = |state| (state, shelves.figure(Filter { states: vec![state], ..all.clone() }));
    ListFigures {
        list,
        open: shelves.figure(Filter::open(list)),
        late: shelves.figure(Filter { late: Some(true), ..Filter::open(list) }),
        with_a_person: shelves.figure(Filter { lane: Some(Lane::Attention), ..all.clone() }),
        states: states.into_iter().map(in_state).collect(),
        owed: shelves.figure(all),
    }
}

fn case_lanes(shelves: Shelves) -> CaseLanes {
    CaseLanes {
        all: shelves.figure(Filter::cases()),
        late: shelves.figure(Filter { late: Some(true), snoozed: Some(false), ..Filter::cases() }),
        snoozed: shelves.figure(Filter { snoozed: Some(true), ..Filter::cases() }),
    }
}
