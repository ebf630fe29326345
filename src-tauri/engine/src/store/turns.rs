//! How a team's workers divide the work. It only saves effort: whoever ignores it loses a race, and no more.

use super::{Store, read::BETWEEN_FIELDS, row::Queue, sql::Value, todo::DueRow};
use crate::{Instant, Result};

/// The database's real time, also in a rehearsal.
const NOW: &str = "floor(extract(epoch FROM clock_timestamp()))::bigint";
/// Whether a turn or claim was renewed lately. One of a worker that has died lapses within four seconds.
const HOLDS: &str = "abs(pulses.at - extract(epoch FROM clock_timestamp())) < 4";

/// Fewer rows cost less to race for than to claim.
const CLAIMED_FROM: usize = 64;

impl Store {
    /// Takes or renews the turn at a job that one worker does as fast as several. Renew it every second or two.
    pub async fn take_turn(&self, job: &str) -> Result<bool> {
        if !self.is_team() {
            return Ok(true);
        }
        let may = format!("pulses.detail = $2 OR NOT {HOLDS}");
        self.put(&format!("turn/{job}"), &self.process, &may, "").await
    }

    pub async fn is_another_s_turn(&self, job: &str) -> Result<bool> {
        Ok(self.is_team()
            && self.held(&format!("turn/{job}")).await?.is_some_and(|(_, by_another)| by_another))
    }

    /// As [`Self::due`], after the rows that another worker has just claimed. Says too whether it passed over any.
    pub(crate) async fn claim_due(
        &self,
        queue: Queue,
        now: Instant,
        after: Option<&DueRow>,
        limit: usize,
    ) -> Result<(Vec<DueRow>, bool)> {
        if !self.is_team() || limit < CLAIMED_FROM {
            return Ok((self.due(queue, now, after, limit).await?, false));
        }
        let name = format!("claim/{queue}");
        loop {
            let (seen, by_another) = self.held(&name).await?.unwrap_or_default();
            let theirs =
                seen.split_once(BETWEEN_FIELDS).filter(|_| by_another).and_then(|it| DueRow::read(it.1));
            let rows = self.due(queue, now, after.max(theirs.as_ref()), limit).await?;
            if let Some(last) = rows.last().filter(|_| rows.len() >= CLAIMED_FROM) {
                let claim = format!("{}{BETWEEN_FIELDS}{last}", self.process);
                if !self.put(&name, &claim, "pulses.detail = $3", &seen).await? {
                    continue;
                }
            }
            return Ok((rows, theirs.as_ref() > after));
        }
    }

    /// Its detail, and whether another process holds it now.
    async fn held(&self, name: &str) -> Result<Option<(String, bool)>> {
        let sql = format!("SELECT detail, {HOLDS} AND NOT detail ^@ $2 FROM pulses WHERE name = $1");
        Ok(self.db.read().await?.fetch(&sql, &[Value::Text(name), Value::Text(&self.process)]).await?.pop())
    }

    /// `may` is the condition for replacing it, in which `$3` is `seen`.
    async fn put(&self, name: &str, detail: &str, may: &str, seen: &str) -> Result<bool> {
        let sql = format!(
            "INSERT INTO pulses (name, at, detail) VALUES ($1, {NOW}, $2) \
             ON CONFLICT (name) DO UPDATE SET at = excluded.at, detail = excluded.detail WHERE {may}"
        );
        let values = [Value::Text(name), Value::Text(detail), Value::Text(seen)];
        Ok(self.db.write().await?.execute(&sql, &values).await? == 1)
    }
}
