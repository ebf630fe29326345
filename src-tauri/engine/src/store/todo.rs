//! Reading the `todo` table: what is due, and the totals.

use super::{
    Store,
    read::{BETWEEN_FIELDS, BETWEEN_ROWS, prefix_end},
    row::{Bucket, Queue},
    sql::{Connection, Value},
};
use crate::{Error, Instant, Money, Result, Tag};

/// A row that its processor should look at. It is also the place from which to read on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DueRow {
    next_at: i64,
    pub subject: Tag,
}

impl DueRow {
    pub(super) fn read(text: &str) -> Option<Self> {
        let (at, id) = text.split_once(BETWEEN_FIELDS)?;
        Some(Self { next_at: at.parse().ok()?, subject: id.into() })
    }
}

impl std::fmt::Display for DueRow {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}{BETWEEN_FIELDS}{}", self.next_at, self.subject)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Total {
    pub(super) key: i64,
    pub bucket: Bucket,
    pub count: i64,
    pub amount: Money,
}

impl Store {
    /// The rows of a queue that are due, those that have waited longest first.
    pub async fn due(
        &self,
        queue: Queue,
        now: Instant,
        after: Option<&DueRow>,
        limit: usize,
    ) -> Result<Vec<DueRow>> {
        let sql = "SELECT string_agg(next_at || '\x1f' || id, '\x1e') FROM (SELECT next_at, id FROM todo \
                   WHERE queue = $1 AND (next_at, id) > ($2, $3) AND next_at <= $4 \
                   ORDER BY next_at, id LIMIT $5) AS due";
        let queue = queue.to_string();
        let values = [
            Value::Text(&queue),
            Value::Int(after.map_or(i64::MIN, |row| row.next_at)),
            Value::Text(after.map_or("", |row| row.subject.as_str())),
            Value::Int(now.timestamp()),
            Value::Int(limit as i64),
        ];
        let text = self.db.read().await?.fetch_text(sql, &values).await?;
        let mut rows: Vec<DueRow> = text.split_terminator(BETWEEN_ROWS).filter_map(DueRow::read).collect();
        rows.sort_unstable();
        Ok(rows)
    }

    /// The subjects of one kind whose rows are open or cases. It is one read, so none is missed while it changes state.
    pub async fn listed(&self, kind: &str) -> Result<Vec<Tag>> {
        let (sql, prefix) = ("SELECT id FROM todo WHERE id > $1 AND id < $2 ORDER BY id", format!("{kind}:"));
        let values = [Value::Text(&prefix), Value::Text(&prefix_end(&prefix))];
        let rows = self.db.read().await?.fetch::<(String,)>(sql, &values).await?;
        Ok(rows.into_iter().map(|(id,)| id.into()).collect())
    }

    /// The count and amount of every bucket, closed ones included.
    pub async fn totals(&self) -> Result<Vec<Total>> {
        totals_on(&mut self.db.read().await?).await
    }
}

pub(super) async fn totals_on(connection: &mut Connection) -> Result<Vec<Total>> {
    let sql = "SELECT shelf, label, count, amount_cents FROM todo_totals WHERE count > 0 ORDER BY shelf";
    let rows = connection.fetch::<(i64, String, i64, i64)>(sql, &[]).await?;
    let total = |(key, label, count, cents): (i64, String, i64, i64)| {
        let bucket: Bucket =
            serde_json::from_str(&label).map_err(|cause| Error::broken("StoreDamaged", cause))?;
        Ok(Total { key, count, amount: Money::new(cents, bucket.currency), bucket })
    };
    rows.into_iter().map(total).collect()
}
