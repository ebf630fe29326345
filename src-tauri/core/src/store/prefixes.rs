//! The start of a range in the two indexes that search reads. The cost is that of the entries given back.

use super::{Store, read::prefix_end, sql::Value};
use crate::domain::{error::Result, ids::Position};

impl Store {
    /// Search terms of records, in order, each with its record.
    pub async fn terms_starting(&self, prefix: &str, limit: usize) -> Result<Vec<(String, Position)>> {
        self.starting("record_terms", "term", prefix, limit).await
    }

    /// Tags beyond the subject, in order, each with an event that carries it.
    pub async fn tags_starting(&self, prefix: &str, limit: usize) -> Result<Vec<(String, Position)>> {
        self.starting("event_tags", "tag", prefix, limit).await
    }

    async fn starting(
        &self,
        table: &str,
        key: &str,
        prefix: &str,
        limit: usize,
    ) -> Result<Vec<(String, Position)>> {
        let sql = format!(
            "SELECT {key}, position FROM {table} WHERE {key} >= $1 AND {key} < $2 ORDER BY {key}, position LIMIT $3"
        );
        let end = prefix_end(prefix);
        self.db
            .read()
            .await?
            .fetch(&sql, &[Value::Text(prefix), Value::Text(&end), Value::Int(limit as i64)])
            .await
    }
}
