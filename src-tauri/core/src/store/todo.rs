//! The `todo` table and its totals: changed with every append, and read by processors.
//!
//! A stored row holds only what finds it again. Whatever is shown or decided comes from the subject's events.

use super::{
    Lane, Map, Projection, Queue, Row, Shelf, State, Store,
    read::{BETWEEN_FIELDS, BETWEEN_ROWS},
    row,
    sql::{Column, Connection, Value},
};
use crate::domain::{
    calendar::Instant,
    error::{Error, Result},
    event::Stream,
    ids::Tag,
    money::Money,
};
use sha2::{Digest, Sha256};

/// What is stored of a row.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Slot {
    pub shelf: Shelf,
    pub cents: i64,
    pub next: Option<(Queue, Instant)>,
    sending: bool,
}

impl From<Row> for Slot {
    fn from(row: Row) -> Self {
        Self {
            shelf: row.shelf(),
            cents: row.amount.cents,
            next: row.next,
            sending: row.state == State::Sending,
        }
    }
}

impl Slot {
    fn is_listed(&self) -> bool {
        self.shelf.lane != Lane::Closed
    }

    /// Whether the row only has to hide from its queue for a while, which needs no index to change.
    fn is_lease_of(&self, before: &Self) -> bool {
        let later = matches!((before.next, self.next), (Some((was, from)), Some((is, until))) if was == is && from <= until);
        self.sending && later && self.cents == before.cents && self.shelf == before.shelf
    }
}

pub(super) struct Change {
    pub before: Option<Slot>,
    pub after: Option<Slot>,
    /// The stored events can no longer be read, so only the table knows what they once gave.
    pub before_is_lost: bool,
}

impl Change {
    /// From the row of the first `stored` events of a stream to the row of them all.
    pub(super) fn of(projection: &dyn Projection, mut stream: Stream, stored: usize) -> Self {
        let after = row::row_of(projection, &stream).map(Slot::from);
        stream.events.truncate(stored);
        let before = row::project(projection, &stream);
        Self { before_is_lost: before.is_err(), before: before.ok().flatten().map(Slot::from), after }
    }
}

impl Shelf {
    /// The key under which it is stored, and its stored description.
    pub(super) fn stored(&self) -> (i64, String) {
        let label = serde_json::to_string(self).expect("a shelf is plain data");
        let digest = Sha256::digest(&label);
        (i64::from_be_bytes(digest[..8].try_into().expect("a digest has 32 bytes")), label)
    }
}

#[derive(Default)]
struct Deltas<'a> {
    keys: Map<&'a Shelf, i64>,
    by_key: Map<i64, (String, i64, i64)>,
}

impl<'a> Deltas<'a> {
    fn count(&mut self, slot: &'a Slot, sign: i64) -> i64 {
        let key = *self.keys.entry(&slot.shelf).or_insert_with(|| {
            let (key, label) = slot.shelf.stored();
            self.by_key.entry(key).or_default().0 = label;
            key
        });
        self.add(key, sign, sign * slot.cents);
        key
    }

    fn add(&mut self, key: i64, count: i64, cents: i64) {
        let delta = self.by_key.entry(key).or_default();
        (delta.1, delta.2) = (delta.1 + count, delta.2 + cents);
    }

    async fn store(&self, connection: &mut Connection) -> Result<()> {
        let changed: Vec<_> = self.by_key.iter().filter(|(_, delta)| (delta.1, delta.2) != (0, 0)).collect();
        let columns = [
            Column::Int(changed.iter().map(|(key, _)| **key).collect()),
            Column::Text(changed.iter().map(|(_, delta)| delta.0.as_str()).collect()),
            Column::Int(changed.iter().map(|(_, delta)| delta.1).collect()),
            Column::Int(changed.iter().map(|(_, delta)| delta.2).collect()),
        ];
        let add = "INSERT INTO todo_totals (shelf, label, count, amount_cents) {rows} ON CONFLICT (shelf) DO UPDATE \
                   SET count = todo_totals.count + excluded.count, \
                       amount_cents = todo_totals.amount_cents + excluded.amount_cents";
        connection.over_rows(add, &columns).await?;
        let shrunk =
            Column::Int(changed.iter().filter(|(_, delta)| delta.1 < 0).map(|(key, _)| **key).collect());
        connection
            .over_rows("DELETE FROM todo_totals WHERE shelf IN ({rows}) AND count = 0", &[shrunk])
            .await
            .map(drop)
    }
}

pub(super) async fn apply(connection: &mut Connection, changes: Map<Tag, Change>) -> Result<()> {
    let mut changes: Vec<(&Tag, &Change)> =
        changes.iter().filter(|(_, change)| change.before != change.after).collect();
    changes.sort_unstable_by_key(|(id, _)| *id);
    let mut deltas = Deltas::default();
    let (mut written, mut leased, mut removed) = (Vec::new(), (Vec::new(), Vec::new()), Vec::new());
    for (id, Change { before, after, before_is_lost }) in changes {
        if *before_is_lost {
            let sql = "SELECT shelf, minus_cents FROM todo WHERE id = $1";
            let stored = connection.fetch::<(i64, i64)>(sql, &[Value::Text(id.as_str())]).await?;
            stored.into_iter().for_each(|(key, minus_cents)| deltas.add(key, -1, minus_cents));
        }
        if let (Some(before), Some(after @ Slot { next: Some((_, until)), .. })) = (before, after)
            && after.is_lease_of(before)
        {
            leased.0.push(id.as_str());
            leased.1.push(until.timestamp());
            continue;
        }
        before.iter().for_each(|slot| _ = deltas.count(slot, -1));
        match after.as_ref().map(|slot| (slot, deltas.count(slot, 1))) {
            Some((slot, key)) if slot.is_listed() => written.push((id.as_str(), key, slot)),
            _ if before.as_ref().is_some_and(Slot::is_listed) => removed.push(id.as_str()),
            _ => {}
        }
    }
    write(connection, &written).await?;
    let lease = "UPDATE todo SET next_at = v.column2 FROM ({rows}) AS v WHERE todo.id = v.column1";
    connection.over_rows(lease, &[Column::Text(leased.0), Column::Int(leased.1)]).await?;
    connection.over_rows("DELETE FROM todo WHERE id IN ({rows})", &[Column::Text(removed)]).await?;
    deltas.store(connection).await
}

async fn write(connection: &mut Connection, rows: &[(&str, i64, &Slot)]) -> Result<()> {
    let mut queues: Map<Queue, String> = Map::default();
    for (queue, _) in rows.iter().filter_map(|row| row.2.next) {
        queues.entry(queue).or_insert_with(|| queue.to_string());
    }
    let next_at =
        || Column::IntOrNull(rows.iter().map(|row| row.2.next.map(|(_, at)| at.timestamp())).collect());
    let columns = [
        Column::Text(rows.iter().map(|row| row.0).collect()),
        Column::Int(rows.iter().map(|row| row.1).collect()),
        Column::Int(rows.iter().map(|row| -row.2.cents).collect()),
        Column::TextOrNull(
            rows.iter().map(|row| row.2.next.map(|(queue, _)| queues[&queue].as_str())).collect(),
        ),
        next_at(),
        next_at(),
    ];
    let sql = "INSERT INTO todo (id, shelf, minus_cents, queue, queued_at, next_at) {rows} ON CONFLICT (id) DO UPDATE \
               SET shelf = excluded.shelf, minus_cents = excluded.minus_cents, queue = excluded.queue, \
                   queued_at = excluded.queued_at, next_at = excluded.next_at";
    connection.over_rows(sql, &columns).await.map(drop)
}

/// A row that its processor should look at. It is also the place from which to read on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DueRow {
    queued_at: i64,
    pub subject: Tag,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Total {
    pub(super) key: i64,
    pub shelf: Shelf,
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
        let sql = "SELECT string_agg(queued_at || '\x1f' || id, '\x1e') FROM (SELECT queued_at, id FROM todo \
                   WHERE queue = $1 AND (queued_at, id) > ($2, $3) AND queued_at <= $4 AND next_at <= $4 \
                   ORDER BY queued_at, id LIMIT $5) AS due";
        let queue = queue.to_string();
        let values = [
            Value::Text(&queue),
            Value::Int(after.map_or(i64::MIN, |row| row.queued_at)),
            Value::Text(after.map_or("", |row| row.subject.as_str())),
            Value::Int(now.timestamp()),
            Value::Int(limit as i64),
        ];
        let text = self.db.read().await?.fetch_text(sql, &values).await?;
        let mut rows: Vec<DueRow> = (text.split_terminator(BETWEEN_ROWS))
            .filter_map(|row| row.split_once(BETWEEN_FIELDS))
            .filter_map(|(at, id)| Some(DueRow { queued_at: at.parse().ok()?, subject: id.into() }))
            .collect();
        rows.sort_unstable();
        Ok(rows)
    }

    /// The count and amount on every shelf, closed ones included.
    pub async fn totals(&self) -> Result<Vec<Total>> {
        totals_on(&mut self.db.read().await?).await
    }
}

pub(super) async fn totals_on(connection: &mut Connection) -> Result<Vec<Total>> {
    let sql = "SELECT shelf, label, count, amount_cents FROM todo_totals WHERE count > 0 ORDER BY shelf";
    let rows = connection.fetch::<(i64, String, i64, i64)>(sql, &[]).await?;
    let total = |(key, label, count, cents): (i64, String, i64, i64)| {
        let shelf: Shelf =
            serde_json::from_str(&label).map_err(|cause| Error::broken("StoreDamaged", cause))?;
        Ok(Total { key, count, amount: Money::new(cents, shelf.currency), shelf })
    };
    rows.into_iter().map(total).collect()
}
