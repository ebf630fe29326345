//! Following the log. A cursor is kept in the store, so it outlasts a restart, and a restore takes it back too.

use super::{Store, sql::Value};
use crate::{Position, Result};
impl Store {
    /// Gives `work` the stretch of the log that this follower has not seen: after one position, through another.
    ///
    /// The cursor moves only if `work` returns `Ok(true)`. After a crash, or with a second worker, a stretch can be
    /// delivered again, so `work` must be safe to repeat.
    pub async fn follow<F: Future<Output = Result<bool>>>(
        &self,
        follower: &str,
        work: impl FnOnce(Position, Position) -> F,
    ) -> Result<()> {
        let after = self.cursor(follower).await?.and_then(|cursor| cursor.parse().ok()).unwrap_or(0);
        let through = self.head().await?.position;
        if after < through && work(after, through).await? {
            self.move_cursor(follower, &through.to_string()).await?;
        }
        Ok(())
    }

    /// How far a follower has got, in the log or in something outside, such as a provider's list of events.
    pub async fn cursor(&self, follower: &str) -> Result<Option<String>> {
        let sql = "SELECT detail FROM pulses WHERE name = 'cursor/' || $1";
        let mut rows = self.db.read().await?.fetch::<(String,)>(sql, &[Value::Text(follower)]).await?;
        Ok(rows.pop().map(|row| row.0))
    }

    pub async fn move_cursor(&self, follower: &str, to: &str) -> Result<()> {
        self.leave_heartbeat(&format!("cursor/{follower}"), chrono::Utc::now(), to).await
    }
}
