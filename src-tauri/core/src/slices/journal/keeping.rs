//! Keeping the journal up with the log. Its cursor moves in the transaction that writes the entries, so that each
//! event is booked once, whoever else is booking and whatever crashes.

use super::{
    booking::{EVENTS_PER_STRETCH, book},
    entry::Entry,
};
use crate::slice::{Office, Operation, Progress};
use async_trait::async_trait;
use chrono::TimeDelta;
use engine::{
    Automation, Context, ErrorKind, Executor, Faults, Position, Processor, Result, Tag,
    store::{
        Queue,
        sql::{Connection, Value},
    },
};
use futures::TryStreamExt;
use tokio_util::sync::CancellationToken;

/// Between steps a worker renews its turn, and may stop.
const EVENTS_PER_STEP: i64 = 8 * EVENTS_PER_STRETCH;

/// A worker books once nothing has been recorded for this long, which keeps it out of a run's way.
const REST: TimeDelta = TimeDelta::minutes(1);
/// In a store that never rests, it books what has waited this long.
const WAIT_MAX: TimeDelta = TimeDelta::hours(1);

const TABLES: [&str; 5] = ["journal", "journal_days", "journal_items", "journal_ages", "journal_cursor"];

/// How far the journal has got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    /// Every event up to this one is booked.
    pub position: Position,
    pub last_number: i64,
}

impl Cursor {
    pub(super) async fn read(connection: &mut Connection) -> Result<Self> {
        let mut rows =
            connection.fetch::<(i64, i64)>("SELECT position, number FROM journal_cursor", &[]).await?;
        Ok(rows.pop().map(|(position, last_number)| Self { position, last_number }).unwrap_or_default())
    }
}

async fn cursor(executor: &Executor) -> Result<Cursor> {
    Cursor::read(&mut executor.store.database().read().await?).await
}

/// Books the next events up to a position, and says how far the journal is then.
async fn step(executor: &Executor, through: Position) -> Result<Position> {
    let mut from = cursor(executor).await?;
    let end = through.min(from.position + EVENTS_PER_STEP);
    let mut stretches = book(executor, (from.position, from.last_number), [end]);
    while let Some(booked) = stretches.try_next().await? {
        let mut connection = executor.store.lock().await?;
        let now = Cursor::read(&mut connection).await?;
        // A store that was frozen meanwhile is being copied table by table. The next step is refused.
        let is_frozen = !connection.is_postgres()
            && !connection.fetch::<(i64,)>("SELECT 1 FROM moved", &[]).await?.is_empty();
        if now != from || is_frozen {
            return Ok(now.position);
        }
        Entry::write(&mut connection, &booked.entries).await?;
        booked.totals.write(&mut connection).await?;
        let sql = "INSERT INTO journal_cursor (one, position, number) VALUES (1, $1, $2) \
                   ON CONFLICT (one) DO UPDATE SET position = excluded.position, number = excluded.number";
        from =
            Cursor { position: booked.through, last_number: from.last_number + booked.entries.len() as i64 };
        connection.execute(sql, &[Value::Int(from.position), Value::Int(from.last_number)]).await?;
        connection.commit().await?;
    }
    Ok(from.position)
}

pub(super) struct Bookkeeper;

impl Bookkeeper {
    /// The position up to which a worker books now.
    async fn goal(executor: &Executor, booked: Position) -> Result<Position> {
        let (store, now) = (&executor.store, executor.context().await?.now);
        let Some((head, at)) = store.last_commit(Position::MAX, None).await? else { return Ok(0) };
        if now - at >= REST {
            return Ok(head);
        }
        let oldest = store.commits(booked, 1).await?.pop().filter(|it| now - it.stamp.at >= WAIT_MAX);
        let Some(oldest) = oldest else { return Ok(booked) };
        let as_old = store.last_commit(booked + EVENTS_PER_STRETCH, Some(now - WAIT_MAX)).await?;
        Ok(as_old.map_or(0, |(position, _)| position).max(oldest.last_position))
    }
}

#[async_trait]
impl Processor for Bookkeeper {
    fn automation(&self) -> Automation {
        Automation::new("journal")
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        Vec::new()
    }

    async fn work(&self, _: &Executor, _: &[Tag], _: &CancellationToken) -> Result<Faults> {
        Ok(Faults::new())
    }

    async fn after_pass(&self, executor: &Executor, stop: &CancellationToken) -> Result<()> {
        let mut booked = cursor(executor).await?.position;
        while !stop.is_cancelled() {
            let goal = Self::goal(executor, booked).await?;
            if goal <= booked
                || (goal - booked > EVENTS_PER_STRETCH && !executor.store.take_turn("journal").await?)
            {
                break;
            }
            booked = match step(executor, goal).await {
                // An event that cannot be read is a case already, and whoever asks for the journal is told of it.
                Err(error) if error.kind == ErrorKind::Broken => break,
                outcome => outcome?,
            };
        }
        Ok(())
    }
}

impl Office {
    /// Books all that the workers have not come to yet.
    pub async fn keep_journal(&self, progress: Progress<'_>) -> Result<()> {
        self.allow(Operation::SeeReports)?;
        self.keep_journal_through(self.store().head().await?.position, progress).await
    }

    pub(crate) async fn keep_journal_through(&self, through: Position, progress: Progress<'_>) -> Result<()> {
        let first = cursor(&self.executor).await?.position;
        let mut booked = first;
        while booked < through {
            booked = step(&self.executor, through).await?;
            progress((booked.min(through) - first).max(0) as u64, Some((through - first) as u64));
        }
        Ok(())
    }

    /// Books up to a position if that takes a moment. Otherwise it gives the number of events that wait.
    pub(crate) async fn keep_journal_if_quick(&self, through: Position) -> Result<i64> {
        let behind = through - cursor(&self.executor).await?.position;
        if behind > 2 * EVENTS_PER_STRETCH {
            return Ok(behind);
        }
        self.keep_journal_through(through, &|_, _| ()).await.map(|()| 0)
    }

    /// The same events give the same entries under the same numbers.
    pub(crate) async fn rebuild_journal(&self, progress: Progress<'_>) -> Result<()> {
        let mut connection = self.store().lock().await?;
        for table in TABLES {
            connection.execute(&format!("DELETE FROM {table}"), &[]).await?;
        }
        connection.commit().await?;
        self.keep_journal(progress).await
    }
}
