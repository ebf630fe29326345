//! What a worker has moved, and what is left for it and for people.

use super::Office;
use crate::{
    domain::{
        error::Result,
        money::{Money, Tally},
    },
    slices::lists::{Filter, policy_count, tally},
    store::{Lane, List, State},
};
use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Standing {
    pub collected: Tally,
    pub paid_out: Tally,
    pub not_collected: Tally,
    pub needs_attention: Tally,
}

impl Standing {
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
    pub async fn standing(&self) -> Result<Standing> {
        let (totals, now) = (self.store().totals().await?, self.clerk.context().await?.now);
        let sum = |filter: Filter| tally(&filter.choose(&totals, now));
        let paid =
            |list| sum(Filter { lane: Some(Lane::Closed), states: vec![State::Paid], ..Filter::open(list) });
        Ok(Standing {
            collected: paid(List::Premiums),
            paid_out: paid(List::Payouts),
            not_collected: sum(Filter::open(List::Premiums)),
            needs_attention: sum(Filter::cases()),
        })
    }

    pub async fn policy_count(&self) -> Result<i64> {
        Ok(policy_count(&self.store().totals().await?))
    }
}
