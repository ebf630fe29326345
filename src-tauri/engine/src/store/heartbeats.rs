//! Signs of life from automations, rails and workers. They are not events: each replaces the last, and no money
//! depends on them.

use super::{
    Store,
    read::prefix_end,
    sql::{Column, Value},
};
use crate::{Instant, Result, instant};
use chrono::TimeDelta;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Heartbeat {
    /// `kind/name`, such as `rail/gateway`.
    pub name: String,
    pub at: Instant,
    pub detail: String,
}

impl Store {
    pub async fn leave_heartbeat(&self, name: &str, at: Instant, detail: &str) -> Result<()> {
        let sql = "INSERT INTO pulses (name, at, detail) VALUES ($1, $2, $3) \
                   ON CONFLICT (name) DO UPDATE SET at = excluded.at, detail = excluded.detail";
        let values = [Value::Text(name), Value::Int(at.timestamp()), Value::Text(detail)];
        self.db.write().await?.execute(sql, &values).await.map(drop)
    }

    /// Empty ones, in one statement.
    pub async fn leave_heartbeats(&self, names: &[String], at: Instant) -> Result<()> {
        let sql = "INSERT INTO pulses (name, at, detail) SELECT column1, column2, '' FROM ({rows}) AS v WHERE true \
                   ON CONFLICT (name) DO UPDATE SET at = excluded.at";
        let names = Vec::from_iter(names.iter().map(String::as_str));
        let times = Column::Int(vec![at.timestamp(); names.len()]);
        self.db.write().await?.over_rows(sql, &[Column::Text(names), times]).await.map(drop)
    }

    /// Writes an empty heartbeat, unless there is one with a detail or newer than `lapsed`. Only one caller wins.
    pub async fn claim_heartbeat(&self, name: &str, at: Instant, lapsed: Instant) -> Result<bool> {
        let sql = "INSERT INTO pulses (name, at, detail) VALUES ($1, $2, '') \
                   ON CONFLICT (name) DO UPDATE SET at = excluded.at WHERE pulses.detail = '' AND (pulses.at < $3 OR pulses.at > 2 * $2 - $3)";
        let values = [Value::Text(name), Value::Int(at.timestamp()), Value::Int(lapsed.timestamp())];
        Ok(self.db.write().await?.execute(sql, &values).await? == 1)
    }

    /// Says whether the heartbeat existed.
    pub async fn remove_heartbeat(&self, name: &str) -> Result<bool> {
        Ok(self.db.write().await?.execute("DELETE FROM pulses WHERE name = $1", &[Value::Text(name)]).await?
            == 1)
    }

    /// Removes those that lie further from now than `kept`, either way.
    pub async fn prune_heartbeats(&self, prefixes: [&str; 2], now: Instant, kept: TimeDelta) -> Result<()> {
        let sql = "DELETE FROM pulses WHERE name > $1 AND name < $2 AND abs(at - $3) > $4";
        for prefix in prefixes {
            let (end, now, kept) = (prefix_end(prefix), now.timestamp(), kept.num_seconds());
            let values = [Value::Text(prefix), Value::Text(&end), Value::Int(now), Value::Int(kept)];
            self.db.write().await?.execute(sql, &values).await?;
        }
        Ok(())
    }

    pub async fn heartbeats(&self) -> Result<Vec<Heartbeat>> {
        let sql = "SELECT name, at, detail FROM pulses ORDER BY name";
        let rows = self.db.read().await?.fetch::<(String, i64, String)>(sql, &[]).await?;
        Ok(rows.into_iter().map(|(name, at, detail)| Heartbeat { name, at: instant(at), detail }).collect())
    }
}
