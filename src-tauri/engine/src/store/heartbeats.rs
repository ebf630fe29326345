//! Signs of life from automations, rails and workers. They are not events: each replaces the last, and no money
//! depends on them.

use super::{Store, read::prefix_end, sql::Value};
use crate::{Instant, Result, instant};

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

    /// Writes an empty heartbeat, unless there is one with a detail or newer than `lapsed`. Only one caller wins.
    pub async fn claim_heartbeat(&self, name: &str, at: Instant, lapsed: Instant) -> Result<bool> {
        let sql = "INSERT INTO pulses (name, at, detail) VALUES ($1, $2, '') \
                   ON CONFLICT (name) DO UPDATE SET at = excluded.at WHERE pulses.detail = '' AND pulses.at < $3";
        let values = [Value::Text(name), Value::Int(at.timestamp()), Value::Int(lapsed.timestamp())];
        Ok(self.db.write().await?.execute(sql, &values).await? == 1)
    }

    /// Says whether the heartbeat existed.
    pub async fn remove_heartbeat(&self, name: &str) -> Result<bool> {
        Ok(self.db.write().await?.execute("DELETE FROM pulses WHERE name = $1", &[Value::Text(name)]).await?
            == 1)
    }

    pub async fn prune_heartbeats(&self, prefix: &str, before: Instant) -> Result<()> {
        let (sql, end) = ("DELETE FROM pulses WHERE name > $1 AND name < $2 AND at < $3", prefix_end(prefix));
        let values = [Value::Text(prefix), Value::Text(&end), Value::Int(before.timestamp())];
        self.db.write().await?.execute(sql, &values).await.map(drop)
    }

    pub async fn heartbeats(&self) -> Result<Vec<Heartbeat>> {
        let sql = "SELECT name, at, detail FROM pulses ORDER BY name";
        let rows = self.db.read().await?.fetch::<(String, i64, String)>(sql, &[]).await?;
        Ok(rows.into_iter().map(|(name, at, detail)| Heartbeat { name, at: instant(at), detail }).collect())
    }
}
