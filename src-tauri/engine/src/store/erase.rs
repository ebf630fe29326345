//! Removing records, and then their traces from the database's files.

use super::{
    Store,
    sql::{Connection, Value},
};
use crate::{RecordId, Result, Tag};
use std::time::{Duration, Instant};

const OLDER_TRANSACTIONS: Duration = Duration::from_secs(60);

impl Store {
    /// The subjects of these kinds that have a record holding any of these texts, whatever the case of its ASCII letters.
    pub async fn subjects_mentioning(&self, kind: &str, texts: &[String]) -> Result<Vec<Tag>> {
        let pattern = |text: &String| {
            let stored = serde_json::to_string(&text.to_ascii_lowercase()).expect("a text is plain data");
            format!(
                "%{}%",
                stored[1..stored.len() - 1].replace('!', "!!").replace('%', "!%").replace('_', "!_")
            )
        };
        let (prefix, patterns) = (format!("{kind}:"), texts.iter().map(pattern).collect::<Vec<_>>());
        let end = super::read::prefix_end(&prefix);
        let likes: String =
            (3..3 + patterns.len()).map(|n| format!(" OR lower(r.body) LIKE ${n} ESCAPE '!'")).collect();
        let sql = format!(
            "SELECT DISTINCT e.subject FROM events e CROSS JOIN records r \
             WHERE e.subject > $1 AND e.subject < $2 AND r.position = e.position AND (1 = 0{likes})"
        );
        let values: Vec<Value> =
            [&prefix, &end].into_iter().chain(&patterns).map(|text| Value::Text(text)).collect();
        let subjects = self.db.read().await?.fetch::<(String,)>(&sql, &values).await?;
        Ok(subjects.into_iter().map(|(subject,)| subject.into()).collect())
    }

    /// Deletes records with their search terms, all or none. Gives how many there were.
    pub async fn erase(&self, deleted: &[RecordId]) -> Result<u64> {
        let mut connection = self.db.lock().await?;
        // The index is ordered by term, so one statement for all positions reads it only once.
        let positions = deleted.iter().chain(&[0]).map(i64::to_string).collect::<Vec<_>>().join(",");
        connection.execute(&format!("DELETE FROM record_terms WHERE position IN ({positions})"), &[]).await?;
        let count =
            connection.execute(&format!("DELETE FROM records WHERE position IN ({positions})"), &[]).await?;
        connection.commit().await.map(|()| count)
    }

    /// Rewrites the files that deleted records lay in, and says whether that left no trace of them. Others wait meanwhile.
    pub async fn scrub(&self) -> Result<bool> {
        let mut connection = self.db.write().await?;
        if !self.is_team() {
            // Deleting leaves copies wherever a page was once split. The rewrite must not have to fit in memory.
            connection.execute("PRAGMA temp_store = FILE", &[]).await?;
            let rewritten = connection.execute("VACUUM", &[]).await;
            connection.execute("PRAGMA temp_store = MEMORY", &[]).await.and(rewritten)?;
            let log = connection.fetch::<(i64, i64, i64)>("PRAGMA wal_checkpoint(TRUNCATE)", &[]).await?;
            return Ok(log[0].0 == 0);
        }
        let owns = "SELECT pg_has_role(relowner, 'USAGE') FROM pg_class WHERE oid = 'records'::regclass";
        if !connection.fetch::<(bool,)>(owns, &[]).await?[0].0 {
            return Ok(false);
        }
        let unseen = outwait_older_transactions(&mut connection).await?;
        // The planner's statistics hold samples of these tables.
        let tables = self.application.index.tables();
        connection
            .execute(&format!("VACUUM (FULL, ANALYZE) records, record_terms, {tables}"), &[])
            .await
            .map(|_| unseen)
    }
}

/// Waits for older transactions, since a rewrite keeps every deleted row they could see. Says whether all ended.
async fn outwait_older_transactions(connection: &mut Connection) -> Result<bool> {
    let now = connection.fetch_text("SELECT pg_current_xact_id()::text", &[]).await?;
    let ended = "SELECT pg_snapshot_xmin(pg_current_snapshot()) > $1::xid8 AND NOT EXISTS (SELECT FROM \
                 pg_stat_activity WHERE datname = current_database() AND age(backend_xmin) >= age($1::xid8::xid))";
    let began = Instant::now();
    while began.elapsed() < OLDER_TRANSACTIONS {
        if connection.fetch::<(bool,)>(ended, &[Value::Text(&now)]).await?[0].0 {
            return Ok(true);
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
    Ok(false)
}
