//! The lists and their health in Prometheus's text format. Every label is a name that the program itself declares.

use super::{
    figure::{Buckets, Figure},
    health::{AutomationState, Health, RailState},
    lists,
};
use crate::{
    registry,
    slice::{Office, Operation},
};
use engine::{
    Instant, Result,
    store::{Filter, Lane, Sort},
};
use std::fmt::Display;
use strum::VariantArray;

/// The open rows or the cases of one list.
struct Rows {
    labels: String,
    all: Figure,
    late: Figure,
    /// When the one with the earliest deadline fell due.
    oldest: Option<Instant>,
}

/// Each sample is its labels and its value.
fn gauge<V: Display>(name: &str, help: &str, samples: impl IntoIterator<Item = (String, V)>) -> String {
    let lines = samples.into_iter().map(|(labels, value)| match labels.is_empty() {
        true => format!("owed_{name} {value}\n"),
        false => format!("owed_{name}{{{labels}}} {value}\n"),
    });
    format!("# HELP owed_{name} {help}\n# TYPE owed_{name} gauge\n{}", String::from_iter(lines))
}

fn working(is_working: bool) -> String {
    gauge("working", "1 while /healthz answers 200.", [(String::new(), u8::from(is_working))])
}

/// The other figures are left out, since old ones would look like calm.
pub fn of_a_lost_store() -> String {
    working(false)
}

impl Office {
    pub async fn metrics(&self, health: &Health) -> Result<String> {
        self.allow(Operation::See)?;
        let (totals, now, mut all) = (self.store().totals().await?, health.checked_at, Vec::new());
        let buckets = Buckets { totals: &totals, now };
        for list in registry::lists().map(|it| it.list) {
            for (lane, name) in [(Lane::Open, "open"), (Lane::Attention, "case")] {
                let filter = Filter { lane: Some(lane), ..Filter::open(list) };
                let chosen = filter.choose(&totals, now);
                let first = lists::page(&self.executor, &chosen, Sort::EarliestDeadline, None, 1).await?;
                all.push(Rows {
                    labels: format!("list=\"{list}\",lane=\"{name}\""),
                    late: buckets.figure(Filter { late: Some(true), ..filter.clone() }),
                    all: buckets.figure(filter),
                    oldest: first.rows.first().map(|row| row.due_at),
                });
            }
        }
        Ok(of_health(health) + &of_lists(&all, now))
    }
}

fn of_lists(all: &[Rows], now: Instant) -> String {
    let each =
        |value: &dyn Fn(&Rows) -> i64| Vec::from_iter(all.iter().map(|it| (it.labels.clone(), value(it))));
    let amounts = |figure: fn(&Rows) -> &Figure| {
        all.iter().flat_map(move |it| {
            let labels = |currency: &str| format!("{},currency=\"{currency}\"", it.labels);
            figure(it).totals.iter().map(move |money| (labels(money.currency.code()), money.decimal()))
        })
    };
    let since = |at: Option<Instant>| at.map_or(0, |at| (now - at).num_seconds().max(0));
    [
        gauge("rows", "Rows on a list.", each(&|it| it.all.count)),
        gauge("amount", "Their sum, in whole units of each currency.", amounts(|it| &it.all)),
        gauge(
            "oldest_age_seconds",
            "How long ago the row with the earliest deadline fell due.",
            each(&|it| since(it.oldest)),
        ),
        gauge("late_rows", "Rows that are past their deadline.", each(&|it| it.late.count)),
        gauge("late_amount", "The sum of the late rows.", amounts(|it| &it.late)),
        gauge(
            "lateness_seconds",
            "How long ago the earliest deadline passed.",
            each(&|it| since(it.late.late_since)),
        ),
    ]
    .concat()
}

/// A sample for every state, with 1 for the present one.
fn states<S: VariantArray + PartialEq + Display>(
    of: String,
    present: S,
) -> impl Iterator<Item = (String, u8)> {
    S::VARIANTS.iter().map(move |state| (format!("{of},state=\"{state}\""), u8::from(*state == present)))
}

fn of_health(health: &Health) -> String {
    let rails =
        health.rails.iter().flat_map(|it| states::<RailState>(format!("rail=\"{}\"", it.rail), it.state));
    let automations = (health.automations.iter())
        .flat_map(|it| states::<AutomationState>(format!("automation=\"{}\"", it.automation), it.state));
    // What a concern is about is left out, since that need not be a name of ours.
    let concerns = health.concerns.iter().map(|it| format!("code=\"{}\",level=\"{}\"", it.code, it.level));
    let concerns = std::collections::BTreeSet::from_iter(concerns).into_iter().map(|labels| (labels, 1));
    let alive = health.workers.iter().filter(|worker| worker.alive).count();
    [
        working(health.is_working()),
        gauge("concern", "1 for each kind of concern that the overview shows.", concerns),
        gauge("rail_state", "1 for the state that a rail is in.", rails),
        gauge("automation_state", "1 for the state that an automation is in.", automations),
        gauge("workers", "Workers that are alive.", [(String::new(), alive)]),
    ]
    .concat()
}
