//! Pages of policies from any choice of buckets.

use super::{BEFORE_ID, PolicyBucket, filing::refile_ended};
use crate::domain::PolicyId;
use easy_ext::ext;
use engine::{
    Date, Error, Map, Result,
    store::{BETWEEN_FIELDS, BETWEEN_ROWS, Column, Store, prefix_end},
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum PolicySort {
    #[default]
    Id,
    Holder,
    /// Within each currency.
    Premium,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct PolicyOrder {
    pub sort: PolicySort,
    pub descending: bool,
}

#[derive(Clone, Debug)]
pub struct PolicyTotal {
    pub bucket: PolicyBucket,
    pub count: i64,
    /// One for each of its parts.
    keys: Vec<i64>,
}

impl PolicyOrder {
    /// For each bucket `column1`, its next keys after `column2`. Comparing the pair, and not the bucket by itself, leaves
    /// PostgreSQL no other index to choose.
    fn next_keys(self, count: usize) -> String {
        let key = match self.sort {
            PolicySort::Id => "id",
            PolicySort::Holder => "by_holder",
            PolicySort::Premium => "by_premium",
        };
        let (beyond, within, way) = if self.descending { ("<", ">=", "DESC") } else { (">", "<=", "ASC") };
        format!(
            "SELECT v.column1 || '\x1f' || (SELECT string_agg(k, '\x1e') FROM (SELECT {key} AS k FROM policy_index \
             WHERE (bucket, {key}) {beyond} (v.column1, v.column2) AND bucket {within} v.column1 \
             ORDER BY bucket {way}, {key} {way} LIMIT {count}) AS next) FROM ({{rows}}) AS v"
        )
    }

    fn compare(self, one: &str, other: &str) -> std::cmp::Ordering {
        if self.descending { other.cmp(one) } else { one.cmp(other) }
    }
}

#[ext(PolicyPages)]
pub impl Store {
    async fn policy_totals(&self, today: Date) -> Result<Vec<PolicyTotal>> {
        refile_ended(self, today).await?;
        let sql = "SELECT bucket, label, count FROM policy_buckets";
        let mut buckets: Map<String, (i64, Vec<i64>)> = Map::default();
        for (key, label, count) in self.database().read().await?.fetch::<(i64, String, i64)>(sql, &[]).await?
        {
            let bucket = buckets.entry(label).or_default();
            bucket.0 += count;
            bucket.1.push(key);
        }
        let damaged =
            |_| Error::broken("StoreDamaged", "the list of policies cannot be read; run `owed rebuild`");
        let total = |(label, (count, keys)): (String, _)| {
            Ok(PolicyTotal { bucket: serde_json::from_str(&label).map_err(damaged)?, count, keys })
        };
        buckets.into_iter().map(total).collect()
    }

    /// The policies after a cursor, and the cursor for the next page if this one is full.
    ///
    /// It takes a few keys from every bucket, and then twice as many from each that may have more for this page.
    async fn policy_page(
        &self,
        buckets: &[PolicyTotal],
        order: PolicyOrder,
        after: Option<&str>,
        limit: usize,
    ) -> Result<(Vec<PolicyId>, Option<String>)> {
        let start =
            after.map_or_else(|| if order.descending { prefix_end("") } else { String::new() }, Into::into);
        let mut open: Vec<(i64, String)> =
            buckets.iter().flat_map(|total| &total.keys).map(|key| (*key, start.clone())).collect();
        let (mut connection, mut page, mut count) = (self.database().read().await?, Vec::<String>::new(), 0);
        while !open.is_empty() {
            // Powers of two, so that few statements need preparing.
            count = (2 * count).max(limit.div_ceil(open.len())).min(limit).next_power_of_two();
            let columns = [
                Column::Int(open.iter().map(|(bucket, _)| *bucket).collect()),
                Column::Text(open.iter().map(|(_, after)| &**after).collect()),
            ];
            let found = connection.over_rows(&order.next_keys(count), &columns).await?;
            open.clear();
            for (bucket, keys) in found.iter().filter_map(|row| row.split_once(BETWEEN_FIELDS)) {
                let keys: Vec<&str> = keys.split(BETWEEN_ROWS).collect();
                let last = keys.iter().max_by(|a, b| order.compare(a, b)).filter(|_| keys.len() == count);
                open.extend(bucket.parse().ok().zip(last.map(|last| last.to_string())));
                page.extend(keys.into_iter().map(String::from));
            }
            page.sort_unstable_by(|a, b| order.compare(a, b));
            page.dedup();
            page.truncate(limit);
            open.retain(|(_, read)| {
                page.len() < limit || page.last().is_some_and(|last| order.compare(read, last).is_lt())
            });
        }
        let ids = page.iter().filter_map(|key| key.rsplit(BEFORE_ID).next()?.parse().ok()).collect();
        Ok((ids, page.pop().filter(|_| page.len() + 1 == limit)))
    }
}
