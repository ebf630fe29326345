//! Signs of life from automations, rails and workers. They are not events: each replaces the last, and no money
//! depends on them.

use super::{Store, sql::Value};
use crate::domain::{
    calendar::{Instant, instant},
    error::Result,
};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pulse {
    /// `kind/name`, such as `rail/gateway`.
    pub name: String,
    pub at: Instant,
    pub detail: String,
}

impl Store {
    pub async fn leave_pulse(&self, pulse: &Pulse) -> Result<()> {
        let sql = "INSERT INTO pulses (name, at, detail) VALUES ($1, $2, $3) \
                   ON CONFLICT (name) DO UPDATE SET at = excluded.at, detail = excluded.detail";
        let values = [Value::Text(&pulse.name), Value::Int(pulse.at.timestamp()), Value::Text(&pulse.detail)];
        self.db.write().await?.execute(sql, &values).await.map(drop)
    }

    pub async fn pulses(&self) -> Result<Vec<Pulse>> {
        let sql = "SELECT name, at, detail FROM pulses ORDER BY name";
        let rows = self.db.read().await?.fetch::<(String, i64, String)>(sql, &[]).await?;
        Ok(rows.into_iter().map(|(name, at, detail)| Pulse { name, at: instant(at), detail }).collect())
    }
}
