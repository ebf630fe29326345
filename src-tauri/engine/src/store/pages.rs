//! Pages of rows from any choice of buckets. A page costs the same wherever in the list it lies.

use super::{Store, sql::Value, todo::Total};
use crate::{Result, Tag};
use serde::{Deserialize, Serialize};

/// SQLite allows 500 parts in one `UNION ALL`, and both databases prepare a short statement faster.
const BUCKETS_PER_STATEMENT: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum Sort {
    /// And among rows with one deadline, the largest amount first.
    #[default]
    EarliestDeadline,
    LatestDeadline,
    LargestAmount,
    SmallestAmount,
}

/// A row's place in the order. The page after it starts with the next row.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Cursor {
    deadline: i64,
    minus_cents: i64,
    pub subject: Tag,
}

impl Sort {
    fn is_reversed(self) -> bool {
        matches!(self, Self::LatestDeadline | Self::SmallestAmount)
    }

    /// Rows without a deadline sort last, under a time that JavaScript can still hold.
    fn deadline(self, total: &Total) -> i64 {
        match self {
            Self::EarliestDeadline | Self::LatestDeadline => {
                total.bucket.late_at.map_or(1 << 50, |at| at.timestamp())
            }
            Self::LargestAmount | Self::SmallestAmount => 0,
        }
    }
}

impl Store {
    pub async fn page(
        &self,
        buckets: &[Total],
        sort: Sort,
        after: Option<&Cursor>,
        limit: usize,
    ) -> Result<Vec<Cursor>> {
        let (sign, beyond, order) = if sort.is_reversed() { (-1, "<", "DESC") } else { (1, ">", "ASC") };
        let mut buckets: Vec<(i64, &Total)> =
            buckets.iter().map(|total| (sort.deadline(total), total)).collect();
        buckets.retain(|(deadline, _)| after.is_none_or(|after| sign * deadline >= sign * after.deadline));
        buckets.sort_by_key(|(deadline, _)| sign * deadline);

        let mut connection = self.db.read().await?;
        let mut page: Vec<Cursor> = Vec::new();
        for part in buckets.chunks(BUCKETS_PER_STATEMENT) {
            if page.len() == limit && page.last().is_some_and(|last| sign * last.deadline < sign * part[0].0)
            {
                break;
            }
            let mut values =
                vec![Value::Text(after.map_or("", |after| after.subject.as_str())), Value::Int(limit as i64)];
            let mut selects = Vec::new();
            for (index, (deadline, total)) in part.iter().enumerate() {
                let from = after
                    .filter(|after| after.deadline == *deadline)
                    .map_or(-sign * i64::MAX, |a| a.minus_cents);
                values.extend([Value::Int(total.key), Value::Int(from)]);
                selects.push(format!(
                    "SELECT * FROM (SELECT {index} AS part, minus_cents, id FROM todo WHERE shelf = ${} \
                     AND (minus_cents, id) {beyond} (${}, $1) ORDER BY minus_cents {order}, id {order} LIMIT $2) AS s{index}",
                    values.len() - 1,
                    values.len()
                ));
            }
            let rows = connection.fetch::<(i32, i64, String)>(&selects.join(" UNION ALL "), &values).await?;
            page.extend(rows.into_iter().map(|(index, minus_cents, id)| Cursor {
                deadline: part[index as usize].0,
                minus_cents,
                subject: id.into(),
            }));
            page.sort_unstable_by(|a, b| if sort.is_reversed() { b.cmp(a) } else { a.cmp(b) });
            page.truncate(limit);
        }
        Ok(page)
    }
}
