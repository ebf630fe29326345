//! Prefix look-ups in the two indexes that search reads. Their cost depends only on the entries returned.

use super::{
    Store,
    read::{BETWEEN_FIELDS, BETWEEN_ROWS, prefix_end},
    rows::Column,
    sql::Value,
};
use crate::{Map, Position, Result, Tag};

/// SQLite joins at most 500 selects.
const PARTS_PER_STATEMENT: usize = 100;

/// The search terms of records, ready for several look-ups.
pub struct TermIndex<'a> {
    store: &'a Store,
    parts: Vec<(i64,)>,
}

impl TermIndex<'_> {
    /// Terms in order, each with its record.
    pub async fn starting(&self, prefix: &str, limit: usize) -> Result<Vec<(String, Position)>> {
        let Self { store, parts } = self;
        let mut found = Vec::new();
        for parts in parts.chunks(PARTS_PER_STATEMENT) {
            let select = |(part,): &(i64,)| {
                let select = format!(
                    "SELECT term, position FROM record_terms WHERE part = {part} AND term >= $1 AND term < $2"
                );
                // SQLite merges its selects in order by itself.
                if store.is_team() { format!("({select} ORDER BY 1, 2 LIMIT $3)") } else { select }
            };
            let selects = parts.iter().map(select).collect::<Vec<_>>().join(" UNION ALL ");
            let all = if store.is_team() { format!("SELECT * FROM ({selects}) AS parts") } else { selects };
            found.extend(store.starting(&all, prefix, limit).await?);
        }
        found.sort_unstable();
        found.truncate(limit);
        Ok(found)
    }
}

impl Store {
    pub async fn term_index(&self) -> Result<TermIndex<'_>> {
        let parts = "WITH RECURSIVE parts (part) AS (SELECT min(part) FROM record_terms UNION ALL \
                     SELECT (SELECT min(t.part) FROM record_terms t WHERE t.part > parts.part) FROM parts \
                     WHERE part IS NOT NULL) SELECT part FROM parts WHERE part IS NOT NULL";
        let parts = self.db.read().await?.fetch::<(i64,)>(parts, &[]).await?;
        Ok(TermIndex { store: self, parts })
    }

    /// One look-up in the [`TermIndex`].
    pub async fn terms_starting(&self, prefix: &str, limit: usize) -> Result<Vec<(String, Position)>> {
        self.term_index().await?.starting(prefix, limit).await
    }

    /// Which subjects have a record under exactly each term, in order. Any of a subject's records counts, not only its latest.
    /// A term that ends in `*` stands for all that start so.
    pub async fn subjects_by_term(&self, terms: &[String]) -> Result<Map<String, Vec<Tag>>> {
        let mut found: Map<String, Vec<Tag>> = terms.iter().map(|term| (term.clone(), Vec::new())).collect();
        let mut wanted: Vec<String> = found.keys().cloned().collect();
        wanted.sort_unstable();
        let parts: Vec<String> =
            self.term_index().await?.parts.iter().map(|(part,)| part.to_string()).collect();
        if parts.is_empty() {
            return Ok(found);
        }
        let parts = parts.join(", ");
        let sql = match self.is_team() {
            // Given a join, PostgreSQL would compare every term of the index with every row. `OFFSET` keeps it from that.
            true => format!(
                "SELECT string_agg(v.column1 || '\x1f' || (SELECT subject FROM events WHERE position = t.position), '\x1e') \
                 FROM ({{rows}}) AS v, unnest(ARRAY[{parts}]) AS p, LATERAL (SELECT position FROM record_terms \
                 WHERE part = p AND term BETWEEN v.column2 AND v.column3 OFFSET 0) AS t"
            ),
            false => format!(
                "SELECT string_agg(v.column1 || '\x1f' || e.subject, '\x1e') \
                 FROM ({{rows}}) AS v CROSS JOIN record_terms t CROSS JOIN events e \
                 WHERE t.part IN ({parts}) AND t.term BETWEEN v.column2 AND v.column3 AND e.position = t.position"
            ),
        };
        let ends: Vec<String> = wanted
            .iter()
            .map(|it| it.strip_suffix('*').map_or(it.clone(), |start| format!("{start}\x7f")))
            .collect();
        let columns = [
            Column::Text(wanted.iter().map(String::as_str).collect()),
            Column::Text(wanted.iter().map(|it| it.strip_suffix('*').unwrap_or(it)).collect()),
            Column::Text(ends.iter().map(String::as_str).collect()),
        ];
        let texts = self.db.read().await?.over_rows(&sql, &columns).await?;
        let rows = texts.iter().flat_map(|text| text.split_terminator(BETWEEN_ROWS));
        for (term, subject) in rows.filter_map(|row| row.split_once(BETWEEN_FIELDS)) {
            found.get_mut(term).into_iter().for_each(|subjects| subjects.push(subject.into()));
        }
        for subjects in found.values_mut() {
            subjects.sort_unstable();
            subjects.dedup();
        }
        Ok(found)
    }

    /// Tags beyond the subject, in order, each with an event that carries it.
    pub async fn tags_starting(&self, prefix: &str, limit: usize) -> Result<Vec<(String, Position)>> {
        self.starting("SELECT tag, position FROM event_tags WHERE tag >= $1 AND tag < $2", prefix, limit)
            .await
    }

    async fn starting(&self, select: &str, prefix: &str, limit: usize) -> Result<Vec<(String, Position)>> {
        let (sql, end) = (format!("{select} ORDER BY 1, 2 LIMIT $3"), prefix_end(prefix));
        let values = [Value::Text(prefix), Value::Text(&end), Value::Int(limit as i64)];
        self.db.read().await?.fetch(&sql, &values).await
    }
}
