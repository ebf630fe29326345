//! How an append changes the `todo` table and its totals.
//!
//! A stored row holds only what finds it again. Whatever is shown or decided comes from the subject's events.

use super::{
    row::{self, Bucket, Lane, Queue, Row},
    rows::Column,
    sql::{Connection, Value},
};
use crate::{Application, Instant, Map, Result, Stream, Tag};
use sha2::{Digest, Sha256};

const OR_REPLACE: &str = "ON CONFLICT (id) DO UPDATE SET shelf = excluded.shelf, minus_cents = excluded.minus_cents, \
                          queue = excluded.queue, next_at = excluded.next_at";

/// The key under which a bucket is stored, and its stored description.
pub fn bucket_key(bucket: &impl serde::Serialize) -> (i64, String) {
    let label = serde_json::to_string(bucket).expect("a bucket is plain data");
    let digest = Sha256::digest(&label);
    (i64::from_be_bytes(digest[..8].try_into().expect("a digest has 32 bytes")), label)
}

/// What is stored of a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Slot {
    bucket: i64,
    cents: i64,
    next: Option<(Queue, i64)>,
    listed: bool,
}

struct Change {
    id: Tag,
    before: Option<Slot>,
    after: Option<Slot>,
    /// The stored events can no longer be read, so the old row has to be taken from the table.
    before_is_lost: bool,
    /// It counts in the totals, and is not written.
    is_left_out: bool,
}

/// By how much the count and the amount of each bucket change.
type Deltas = Map<i64, (i64, i64)>;

#[derive(Default)]
pub(super) struct Changes {
    rows: Vec<Change>,
    buckets: Map<Bucket, (i64, String)>,
}

impl Changes {
    /// Notes the change from the row of the first `stored` events of a stream to the row of them all.
    pub fn add(&mut self, application: &Application, mut stream: Stream, stored: usize) {
        let after = row::row_of(application, &stream).map(|row| self.slot(&row));
        stream.events.truncate(stored);
        let before = row::project(application, &stream).map(|row| row.map(|row| self.slot(&row)));
        let (before_is_lost, before) = (before.is_err(), before.unwrap_or_default());
        if before != after {
            self.rows.push(Change { id: stream.tag, before, after, before_is_lost, is_left_out: false });
        }
    }

    pub fn forget(&mut self, subject: impl Fn(&Tag) -> bool) {
        self.rows.retain(|change| !subject(&change.id));
    }

    /// Leaves out the rows that open in one of these queues and are due, and gives their subjects.
    pub fn leave_out(&mut self, queues: &[Queue], now: Instant) -> Vec<Tag> {
        let is_due = |(queue, at): (Queue, i64)| at <= now.timestamp() && queues.contains(&queue);
        let opens = |change: &&mut Change| change.before.is_none() && !change.before_is_lost;
        let left_out = self.rows.iter_mut().filter(opens).filter_map(|change| {
            change.is_left_out = change.after?.next.is_some_and(is_due);
            change.is_left_out.then(|| change.id.clone())
        });
        left_out.collect()
    }

    /// The subjects whose rows are written or removed.
    pub fn written(&self) -> impl Iterator<Item = &Tag> {
        self.rows.iter().filter(|change| !change.is_left_out).map(|change| &change.id)
    }

    /// Writes the rows that are on a list, whether they are stored already or not. The totals have them.
    pub async fn put_on_lists(&self, connection: &mut Connection) -> Result<()> {
        let rows = self.rows.iter().filter_map(|change| Some((change.id.as_str(), change.after.as_ref()?)));
        write(connection, &Vec::from_iter(rows.filter(|(_, slot)| slot.listed)), OR_REPLACE).await
    }

    fn slot(&mut self, row: &Row) -> Slot {
        Slot {
            bucket: self.buckets.entry(row.bucket()).or_insert_with_key(bucket_key).0,
            cents: row.amount.cents,
            next: row.place_in_queue(),
            listed: row.lane != Lane::Closed,
        }
    }

    pub async fn apply(&self, connection: &mut Connection) -> Result<()> {
        let mut totals = Deltas::default();
        let mut count = |bucket: i64, sign: i64, cents: i64| {
            let total = totals.entry(bucket).or_default();
            *total = (total.0 + sign, total.1 + sign * cents);
        };
        let (mut opened, mut moved, mut closed) = (Vec::new(), Vec::new(), Vec::new());
        for Change { id, before, after, before_is_lost, is_left_out } in &self.rows {
            if *before_is_lost {
                let sql = "SELECT shelf, minus_cents FROM todo WHERE id = $1";
                let stored = connection.fetch::<(i64, i64)>(sql, &[Value::Text(id.as_str())]).await?;
                stored.into_iter().for_each(|(bucket, minus_cents)| count(bucket, -1, -minus_cents));
            }
            before.iter().for_each(|slot| count(slot.bucket, -1, slot.cents));
            after.iter().for_each(|slot| count(slot.bucket, 1, slot.cents));
            match after {
                _ if *is_left_out => {}
                Some(slot) if slot.listed && before.is_none() && !before_is_lost => {
                    opened.push((id.as_str(), slot))
                }
                Some(slot) if slot.listed => moved.push((id.as_str(), slot)),
                _ if before.is_some_and(|slot| slot.listed) => closed.push(id.as_str()),
                _ => {}
            }
        }
        write(connection, &opened, "").await?;
        write(connection, &moved, OR_REPLACE).await?;
        connection.over_rows("DELETE FROM todo WHERE id {in}", &[Column::Text(closed)]).await?;
        self.add_to_totals(connection, totals).await
    }

    async fn add_to_totals(&self, connection: &mut Connection, totals: Deltas) -> Result<()> {
        let labels: Map<i64, &str> =
            self.buckets.values().map(|(key, label)| (*key, label.as_str())).collect();
        let changed: Vec<(i64, (i64, i64))> =
            totals.into_iter().filter(|(_, delta)| *delta != (0, 0)).collect();
        let columns = [
            Column::Int(changed.iter().map(|(bucket, _)| *bucket).collect()),
            Column::Text(
                changed.iter().map(|(bucket, _)| labels.get(bucket).copied().unwrap_or_default()).collect(),
            ),
            Column::Int(changed.iter().map(|(_, delta)| delta.0).collect()),
            Column::Int(changed.iter().map(|(_, delta)| delta.1).collect()),
        ];
        let add = "INSERT INTO todo_totals (shelf, label, count, amount_cents) {rows} ON CONFLICT (shelf) DO UPDATE \
                   SET count = todo_totals.count + excluded.count, \
                       amount_cents = todo_totals.amount_cents + excluded.amount_cents \
                   RETURNING CASE WHEN count = 0 THEN CAST(shelf AS TEXT) END";
        let emptied = connection.over_rows(add, &columns).await?;
        let emptied = Column::Int(emptied.iter().filter_map(|bucket| bucket.parse().ok()).collect());
        connection.over_rows("DELETE FROM todo_totals WHERE shelf {in}", &[emptied]).await.map(drop)
    }
}

async fn write(connection: &mut Connection, rows: &[(&str, &Slot)], if_there: &str) -> Result<()> {
    let mut queues: Map<Queue, String> = Map::default();
    for (queue, _) in rows.iter().filter_map(|(_, slot)| slot.next) {
        queues.entry(queue).or_insert_with(|| queue.to_string());
    }
    let columns = [
        Column::Text(rows.iter().map(|(id, _)| *id).collect()),
        Column::Int(rows.iter().map(|(_, slot)| slot.bucket).collect()),
        Column::Int(rows.iter().map(|(_, slot)| -slot.cents).collect()),
        Column::TextOrNull(
            rows.iter().map(|(_, slot)| slot.next.map(|(queue, _)| queues[&queue].as_str())).collect(),
        ),
        Column::IntOrNull(rows.iter().map(|(_, slot)| slot.next.map(|(_, at)| at)).collect()),
    ];
    let sql = format!("INSERT INTO todo (id, shelf, minus_cents, queue, next_at) {{rows}} {if_there}");
    connection.over_rows(&sql, &columns).await.map(drop)
}
