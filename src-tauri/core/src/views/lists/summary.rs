//! The lists in figures: how many rows each filter holds, what a worker has moved and what is left.

use super::policy_count;
use crate::{
    payments::{PAYOUTS, PREMIUMS},
    slice::{Office, Operation},
};
use engine::{
    Money, Result, Tally,
    store::{Filter, Lane, State, tally},
};
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct WorkSummary {
    pub collected: Tally,
    pub paid_out: Tally,
    pub not_collected: Tally,
    pub needs_attention: Tally,
}

impl WorkSummary {
    /// What has moved since then, and what is open now.
    pub fn since(mut self, before: &Self) -> Self {
        for (now, then) in [(&mut self.collected, &before.collected), (&mut self.paid_out, &before.paid_out)]
        {
            now.count -= then.count;
            then.totals.iter().for_each(|total| now.add(0, Money::new(-total.cents, total.currency)));
        }
        self
    }
}

impl Office {
    pub async fn standing(&self) -> Result<WorkSummary> {
        let (totals, now) = (self.store().totals().await?, self.executor.context().await?.now);
        let sum = |filter: Filter| tally(&filter.choose(&totals, now));
        let paid =
            |list| sum(Filter { lane: Some(Lane::Closed), states: vec![State::Paid], ..Filter::open(list) });
        Ok(WorkSummary {
            collected: paid(PREMIUMS),
            paid_out: paid(PAYOUTS),
            not_collected: sum(Filter::open(PREMIUMS)),
            needs_attention: sum(Filter::cases()),
        })
    }

    pub async fn policy_count(&self) -> Result<i64> {
        Ok(policy_count(&self.store().totals().await?))
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, specta::Type)]
pub struct Counted {
    pub all: i64,
    pub late: i64,
}

impl Office {
    pub async fn counts(&self, filters: &[Filter]) -> Result<Vec<Counted>> {
        self.allow(Operation::See)?;
        let (now, totals) = (self.executor.context().await?.now, self.store().totals().await?);
        let counted = |filter: &Filter| {
            let mut counted = Counted::default();
            for total in totals.iter().filter(|total| filter.matches(&total.bucket, now)) {
                counted.all += total.count;
                counted.late += if total.bucket.is_late(now) { total.count } else { 0 };
            }
            counted
        };
        Ok(filters.iter().map(counted).collect())
    }
}
