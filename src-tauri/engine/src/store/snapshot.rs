//! The whole store at one moment, for readers that compare its tables with each other while others write.

use super::{
    Store,
    commits::{self, Commit, Head},
    read::{self, Loaded, Streams},
    rows::Column,
    sql::{Connection, Value},
    todo::{self, Total},
};
use crate::{Event, Position, Result, Tag};
use std::collections::BTreeSet;

pub struct Snapshot {
    pub(super) connection: Connection,
    pub head: Head,
}

impl Store {
    /// Keep it no longer than needed: until it is dropped, SQLite's write-ahead log can only grow.
    pub async fn snapshot(&self) -> Result<Snapshot> {
        let mut connection = self.db.snapshot().await?;
        Ok(Snapshot { head: commits::head(&mut connection).await?, connection })
    }
}

impl Snapshot {
    pub async fn commits(&mut self, after: Position, limit: usize) -> Result<Vec<Commit>> {
        commits::commits_on(&mut self.connection, after, limit).await
    }

    pub async fn log(&mut self, after: Position, through: Position) -> Result<Vec<Event>> {
        read::log_on(&mut self.connection, after, through).await
    }

    pub async fn subjects(&mut self, subjects: &[Tag]) -> Result<Streams> {
        read::subjects_on(&mut self.connection, subjects).await
    }

    pub async fn subjects_in_order(
        &mut self,
        after: Option<&Tag>,
        events: usize,
    ) -> Result<Vec<(Tag, Loaded)>> {
        read::in_order_on(&mut self.connection, "", after, events).await
    }

    pub async fn totals(&mut self) -> Result<Vec<Total>> {
        todo::totals_on(&mut self.connection).await
    }

    /// An event that lies outside the positions from 1 to the head, if there is one.
    pub async fn event_outside_commits(&mut self) -> Result<Option<Position>> {
        let sql = "SELECT coalesce((SELECT min(position) FROM events WHERE position < 1), \
                   (SELECT min(position) FROM events WHERE position > $1))";
        Ok(self.connection.fetch::<(Option<i64>,)>(sql, &[Value::Int(self.head.position)]).await?[0].0)
    }

    /// The first of these events' further tags that the index of tags lacks, and how many it should hold for them.
    pub async fn unindexed(&mut self, events: &[Event]) -> Result<(Option<Position>, i64)> {
        let mut wanted: Vec<(&str, Position)> = events
            .iter()
            .flat_map(|event| event.tags.iter().map(|tag| (tag.as_str(), event.position)))
            .collect();
        wanted.sort_unstable();
        wanted.dedup();
        let count = wanted.len() as i64;
        let (tags, positions) = wanted.into_iter().unzip();
        let sql = "SELECT CAST(min(v.column2) AS TEXT) FROM ({rows}) AS v \
                   WHERE NOT EXISTS (SELECT 1 FROM event_tags t WHERE t.tag = v.column1 AND t.position = v.column2)";
        let lacking = self.connection.over_rows(sql, &[Column::Text(tags), Column::Int(positions)]).await?;
        Ok((lacking.iter().filter_map(|position| position.parse().ok()).min(), count))
    }

    pub async fn records_missing(&mut self, mut ids: Vec<Position>) -> Result<BTreeSet<Position>> {
        ids.sort_unstable();
        let sql = "SELECT CAST(v.column1 AS TEXT) FROM ({rows}) AS v \
                   WHERE NOT EXISTS (SELECT 1 FROM records r WHERE r.position = v.column1)";
        let missing = self.connection.over_rows(sql, &[Column::Int(ids)]).await?;
        Ok(missing.iter().filter_map(|id| id.parse().ok()).collect())
    }

    pub async fn tags_indexed(&mut self) -> Result<i64> {
        Ok(self.connection.fetch::<(i64,)>("SELECT count(*) FROM event_tags", &[]).await?[0].0)
    }
}
