//! What should have happened by now and hasn't? The three lists, and what is late on any other.

use super::lists::{self, RowView};
use crate::{
    domain::{PolicyFacts, RunProgress},
    payments::PREMIUMS,
    slice::{Office, Operation},
    slices::runs::{RUNS, missing_runs, scheduled_row},
};
use engine::{
    Executor, Facts, Instant, Money, Result,
    store::{Filter, Lane, Sort, State, Total},
};
use serde::Serialize;

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    /// The whole list.
    pub count: i64,
    pub overdue: i64,
    pub totals: Vec<Money>,
    pub items: Vec<RowView>,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Dashboard {
    pub now: Instant,
    pub runs_not_started: Listing,
    pub premiums_not_collected: Listing,
    pub needs_attention: Listing,
    pub late_elsewhere: Listing,
}

/// Runs missed while nothing was working are not on the list yet, and are shown all the same. Of those still to
/// come, only the first is.
pub fn runs_not_started(facts: &Facts) -> Result<Vec<RowView>> {
    let mut schedule = facts.schedule()?;
    let missed = missing_runs(&schedule, &facts.settings, facts.now)
        .into_iter()
        .filter(|(_, run)| run.starts_at <= facts.now);
    schedule.runs.extend(missed);
    let waiting = schedule.runs.iter().filter(|(_, run)| run.started.is_none());
    let mut runs: Vec<RowView> = (waiting.map(|(period, run)| (RunProgress::subject(*period), run)))
        .map(|(subject, run)| RowView::new(&subject, scheduled_row(&subject, run), facts.now))
        .collect();
    runs.truncate(runs.iter().filter(|run| run.overdue).count() + 1);
    Ok(runs)
}

async fn listing(executor: &Executor, buckets: &[Total], now: Instant, limit: usize) -> Result<Listing> {
    let (mut items, mut after) = (Vec::new(), None);
    while items.len() < limit {
        let page =
            lists::page(executor, buckets, Sort::EarliestDeadline, after.as_ref(), limit - items.len())
                .await?;
        items.extend(page.rows);
        let Some(next) = page.next else { break };
        after = Some(next);
    }
    let (all, late) = (
        engine::store::tally(buckets),
        engine::store::tally(buckets.iter().filter(|total| total.bucket.is_late(now))),
    );
    Ok(Listing { count: all.count, overdue: late.count, totals: all.totals, items })
}

impl Office {
    /// It only reads, and starts nothing.
    pub async fn dashboard(&self, limit: usize) -> Result<Dashboard> {
        self.allow(Operation::See)?;
        let executor = &self.executor;
        let (now, totals) = (executor.context().await?.now, executor.store.totals().await?);
        let mut runs = executor.view(runs_not_started).await?;
        let (count, overdue) = (runs.len() as i64, runs.iter().filter(|run| run.overdue).count() as i64);
        runs.truncate(limit);
        let mut elsewhere =
            Filter { lane: Some(Lane::Open), late: Some(true), ..Filter::default() }.choose(&totals, now);
        elsewhere.retain(|total| {
            !matches!((total.bucket.list, total.bucket.state), (PREMIUMS, _) | (RUNS, State::Open))
        });
        let premiums = Filter::open(PREMIUMS).choose(&totals, now);
        Ok(Dashboard {
            now,
            runs_not_started: Listing { count, overdue, totals: Vec::new(), items: runs },
            premiums_not_collected: listing(executor, &premiums, now, limit).await?,
            needs_attention: listing(executor, &Filter::cases().choose(&totals, now), now, limit).await?,
            late_elsewhere: listing(executor, &elsewhere, now, limit).await?,
        })
    }
}
