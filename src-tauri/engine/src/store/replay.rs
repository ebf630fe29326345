//! Replaying all events: to compare the stored lists with them, or to make the lists anew.

use super::{
    Store, bucket_key,
    changes::Changes,
    read,
    row::{Bucket, Lane, Row},
    snapshot::Snapshot,
    sql::Value,
};
use crate::{Map, Money, Result, Tag};

const EVENTS_PER_PAGE: usize = 8192;

/// A row as `todo` holds it.
#[derive(Debug, sqlx::FromRow)]
pub struct StoredRow {
    pub id: String,
    #[sqlx(rename = "shelf")]
    bucket: i64,
    minus_cents: i64,
    queue: Option<String>,
    next_at: Option<i64>,
}

/// Counts the rows of a replay as `todo_totals` should have.
#[derive(Default)]
pub struct Replay {
    buckets: Map<Bucket, (i64, i64, i64)>,
}

impl Replay {
    /// Counts the row that a subject's events give it, and says how the stored one differs, if it does.
    pub fn compare(
        &mut self,
        row: Option<&Row>,
        stored: Option<&StoredRow>,
        may_be_unlisted: bool,
    ) -> Option<&'static str> {
        let key = row.map(|row| {
            let counted =
                self.buckets.entry(row.bucket()).or_insert_with_key(|bucket| (bucket_key(bucket).0, 0, 0));
            (counted.1, counted.2) = (counted.1 + 1, counted.2 + row.amount.cents);
            counted.0
        });
        let (row, stored) = match (row.filter(|row| row.lane != Lane::Closed), stored) {
            (None, None) => return None,
            (None, Some(_)) => return Some("is on a list, though its events put it on none"),
            (Some(_), None) => return (!may_be_unlisted).then_some("is missing from its list"),
            (Some(row), Some(stored)) => (row, stored),
        };
        let (queue, next_at) = row.place_in_queue().map(|(queue, at)| (queue.to_string(), at)).unzip();
        if key != Some(stored.bucket) {
            Some("is listed in another state than its events give")
        } else if stored.minus_cents != -row.amount.cents {
            Some("is listed with another amount than its events give")
        } else if (&stored.queue, stored.next_at) != (&queue, next_at) {
            Some("is queued for another processor or time than its events give")
        } else {
            None
        }
    }

    /// How many rows are on lists.
    pub fn listed(&self) -> i64 {
        self.buckets
            .iter()
            .filter(|(bucket, _)| bucket.lane != Lane::Closed)
            .map(|(_, counted)| counted.1)
            .sum()
    }
}

impl Snapshot {
    /// The stored rows after one id, through another or to the end.
    pub async fn rows(
        &mut self,
        after: Option<&Tag>,
        through: Option<&Tag>,
        limit: usize,
    ) -> Result<Vec<StoredRow>> {
        let sql = "SELECT id, shelf, minus_cents, queue, next_at FROM todo \
                   WHERE id > $1 AND id <= $2 ORDER BY id LIMIT $3";
        let end = read::prefix_end("");
        let (after, through) = (after.map_or("", Tag::as_str), through.map_or(end.as_str(), Tag::as_str));
        self.connection
            .fetch(sql, &[Value::Text(after), Value::Text(through), Value::Int(limit as i64)])
            .await
    }

    /// Describes the first stored total that differs from a complete replay's.
    pub async fn wrong_total(&mut self, replay: &Replay) -> Result<Option<String>> {
        let sql =
            "SELECT shelf, label, count, amount_cents FROM todo_totals WHERE count <> 0 OR amount_cents <> 0";
        let stored = self.connection.fetch::<(i64, String, i64, i64)>(sql, &[]).await?;
        let mut stored: Map<_, _> =
            stored.into_iter().map(|(key, label, count, cents)| ((key, label), (count, cents))).collect();
        let mut buckets: Vec<_> = replay.buckets.iter().collect();
        buckets.sort_by_key(|(bucket, counted)| (bucket.list, bucket.period, counted.0));
        for (bucket, &(_, count, cents)) in buckets {
            let found = stored.remove(&bucket_key(bucket)).unwrap_or_default();
            if found != (count, cents) {
                let period = bucket.period.map(|period| format!(" in {period}")).unwrap_or_default();
                let words = |(count, cents)| format!("{count} for {}", Money::new(cents, bucket.currency));
                let (list, state) = (bucket.list, bucket.state);
                let (found, replayed) = (words(found), words((count, cents)));
                return Ok(Some(format!(
                    "The total of {list} ({state}){period} is {found}; the events give {replayed}."
                )));
            }
        }
        Ok(stored.keys().min().map(|(_, label)| format!("There is a total that no events give: {label}.")))
    }
}

impl Store {
    /// Rebuilds all rows and totals from the events, in one transaction. Appends wait meanwhile; readers do not.
    /// `progress` hears how many events have been read.
    pub async fn rebuild(&self, progress: &(dyn Fn(u64) + Sync)) -> Result<()> {
        let application = self.application;
        let _turn = self.turn.lock().await;
        let mut connection = self.db.lock().await?;
        connection.execute("DELETE FROM todo", &[]).await?;
        connection.execute("DELETE FROM todo_totals", &[]).await?;
        application.index.rebuild(&mut connection).await?;
        let (mut after, mut read) = (None, 0);
        loop {
            let page = read::in_order_on(&mut connection, "", after.as_ref(), EVENTS_PER_PAGE).await?;
            let Some((last, _)) = page.last() else { return connection.commit().await };
            after = Some(last.clone());
            let mut changes = Changes::default();
            page.iter().for_each(|(subject, loaded)| changes.add(application, loaded.stream(subject), 0));
            changes.apply(&mut connection).await?;
            read += page.iter().map(|(_, loaded)| loaded.events.len() as u64).sum::<u64>();
            progress(read);
        }
    }
}
