//! The list of policies: any page of it, under any filter and in any order.

use super::{
    index::{PolicyBucket, PolicyOrder, PolicyPages, PolicyTotal},
    obstacles::{obstacle, working_rail},
};
use crate::{
    domain::{Frequency, PolicyFacts, PolicyId, PolicyStatus},
    slice::{Office, Operation},
};
use engine::{Cache, Context, Date, Error, Executor, Facts, Money, RailName, Result};
use futures::{Stream, stream};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const PAGE_ROWS_MAX: usize = 500;
const IDS_PER_STEP: usize = 4096;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(default)]
pub struct PolicyFilter {
    pub standing: Option<PolicyStatus>,
    /// The empty text stands for policies without one.
    pub product: Option<String>,
    /// The policy's own, else the default.
    pub rail: Option<RailName>,
    pub uncollectable: bool,
}

impl PolicyFilter {
    fn matches(&self, context: &Context, bucket: &PolicyBucket) -> bool {
        self.standing.is_none_or(|standing| standing == bucket.standing)
            && self
                .product
                .as_deref()
                .is_none_or(|product| product == bucket.product.as_deref().unwrap_or_default())
            && self.rail.is_none_or(|rail| Some(rail) == bucket.rail.or(context.default_rail))
            && (!self.uncollectable || is_obstructed(context, bucket))
    }

    /// How many of the matching policies have each value.
    fn counts<K: Ord>(
        &self,
        context: &Context,
        totals: &[PolicyTotal],
        value: impl Fn(&PolicyBucket) -> Option<K>,
    ) -> Vec<(K, i64)> {
        let mut counts = BTreeMap::new();
        for total in totals.iter().filter(|total| self.matches(context, &total.bucket)) {
            value(&total.bucket)
                .into_iter()
                .for_each(|value| *counts.entry(value).or_default() += total.count);
        }
        counts.into_iter().collect()
    }
}

/// Whether the policies in a bucket have an [`obstacle`].
fn is_obstructed(context: &Context, bucket: &PolicyBucket) -> bool {
    bucket.standing == PolicyStatus::InForce
        && !bucket.rail.is_some_and(crate::domain::KnownRail::is_paid_by_transfer)
        && working_rail(bucket.rail, context).is_none_or(|rail| bucket.unusable_on.contains(&rail))
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct PolicyRow {
    pub id: PolicyId,
    /// `None` once erased.
    pub holder: Option<String>,
    pub product: Option<String>,
    pub standing: PolicyStatus,
    pub held: bool,
    pub premium: Money,
    pub frequency: Frequency,
    pub starts_on: Date,
    pub rail: Option<RailName>,
    /// Why it cannot be collected.
    pub obstacle: Option<String>,
}

impl PolicyRow {
    pub fn of(facts: &Facts, id: &PolicyId) -> Result<Self> {
        let policy = facts.policy(id)?;
        let person = facts.person(policy.record)?.filter(|_| !policy.erased);
        Ok(Self {
            holder: person.map(|person| person.holder.clone()),
            standing: policy.standing(facts.today()),
            held: policy.held,
            premium: policy.terms.premium(),
            frequency: policy.terms.frequency,
            starts_on: policy.terms.starts_on,
            rail: policy.terms.rail.or(facts.default_rail),
            obstacle: obstacle(facts, &policy, person)?,
            product: policy.terms.product,
            id: policy.id,
        })
    }
}

#[derive(Clone, Debug, Serialize, specta::Type)]
pub struct PolicyRows {
    pub rows: Vec<PolicyRow>,
    pub next: Option<String>,
}

/// How many policies a filter matches, and how many it would with each other choice for one of its parts.
#[derive(Clone, Debug, Serialize, specta::Type)]
pub struct PolicyCounts {
    pub matching: i64,
    pub standings: Vec<(PolicyStatus, i64)>,
    pub products: Vec<(String, i64)>,
    pub rails: Vec<(RailName, i64)>,
    pub uncollectable: i64,
}

async fn buckets(executor: &Executor, filter: &PolicyFilter) -> Result<Vec<PolicyTotal>> {
    let context = executor.context().await?;
    let mut totals = executor.store.policy_totals(context.today()).await?;
    totals.retain(|total| filter.matches(&context, &total.bucket));
    Ok(totals)
}

/// All that a filter matches, some thousands at a time.
pub fn matching_policies<'a>(
    executor: &'a Executor,
    filter: &'a PolicyFilter,
    order: PolicyOrder,
) -> impl Stream<Item = Result<Vec<PolicyId>>> + Send + 'a {
    stream::try_unfold(Some(None::<String>), move |after| async move {
        let Some(after) = after else { return Ok::<_, Error>(None) };
        let buckets = buckets(executor, filter).await?;
        let (ids, next) = executor.store.policy_page(&buckets, order, after.as_deref(), IDS_PER_STEP).await?;
        Ok(Some((ids, next.map(Some))))
    })
}

impl Office {
    pub async fn count_policies(&self, filter: &PolicyFilter) -> Result<PolicyCounts> {
        self.allow(Operation::See)?;
        let context = &self.executor.context().await?;
        let (totals, same) = (&self.store().policy_totals(context.today()).await?, || filter.clone());
        let count =
            |filter: PolicyFilter| filter.counts(context, totals, |_| Some(())).pop().map_or(0, |all| all.1);
        Ok(PolicyCounts {
            matching: count(same()),
            standings: PolicyFilter { standing: None, ..same() }
                .counts(context, totals, |it| Some(it.standing)),
            products: PolicyFilter { product: None, ..same() }
                .counts(context, totals, |it| Some(it.product.clone().unwrap_or_default())),
            rails: PolicyFilter { rail: None, ..same() }
                .counts(context, totals, |it| it.rail.or(context.default_rail)),
            uncollectable: count(PolicyFilter { uncollectable: true, ..same() }),
        })
    }

    /// `after` is the `next` of the page before.
    pub async fn list_policies(
        &self,
        filter: &PolicyFilter,
        order: PolicyOrder,
        after: Option<&str>,
        limit: usize,
    ) -> Result<PolicyRows> {
        self.allow(Operation::See)?;
        let buckets = buckets(&self.executor, filter).await?;
        let (ids, next) =
            self.store().policy_page(&buckets, order, after, limit.clamp(1, PAGE_ROWS_MAX)).await?;
        let rows = self.executor.view_each(&mut Cache::default(), &ids, PolicyRow::of).await?;
        // A policy that cannot be read is a case already, and must not hide the others.
        Ok(PolicyRows { rows: rows.into_iter().flatten().collect(), next })
    }
}
