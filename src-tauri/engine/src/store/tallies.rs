//! What reports ask of the index of tags, without reading whole streams.

use super::{
    Store,
    read::{BETWEEN_ROWS, prefix_end},
    sql::Value,
};
use crate::{Event, Money, Position, Result, Tag, Tally};

const TAGGED: &str =
    "FROM event_tags t CROSS JOIN events e WHERE t.tag = $1 AND t.position <= $2 AND e.position = t.position";

impl Store {
    /// The subjects of the events that carry a tag, up to a position. Each comes once, in order.
    pub async fn subjects_tagged(&self, tag: &Tag, through: Position) -> Result<Vec<Tag>> {
        let sql = format!("SELECT string_agg(e.subject, '\x1e') {TAGGED}");
        let text =
            self.db.read().await?.fetch_text(&sql, &[Value::Text(tag.as_str()), Value::Int(through)]).await?;
        let mut subjects: Vec<Tag> = text.split_terminator(BETWEEN_ROWS).map(Tag::from).collect();
        subjects.sort_unstable();
        subjects.dedup();
        Ok(subjects)
    }

    /// The latest events before a position that carry a tag, newest first.
    pub async fn latest_tagged(&self, tag: &Tag, before: Position, limit: usize) -> Result<Vec<Event>> {
        let sql = "SELECT position FROM event_tags WHERE tag = $1 AND position < $2 ORDER BY position DESC LIMIT $3";
        let values = [Value::Text(tag.as_str()), Value::Int(before), Value::Int(limit as i64)];
        let rows = self.db.read().await?.fetch::<(i64,)>(sql, &values).await?;
        Ok(self.at(rows.into_iter().map(|(position,)| position).collect()).await?.into_iter().rev().collect())
    }

    /// Adds up the `amountCents` of the events that carry a tag, by their `currency`.
    pub async fn tally_tagged(&self, tag: &Tag, through: Position) -> Result<Tally> {
        let data = if self.is_team() { "e.data::json" } else { "e.data" };
        let sql = format!(
            "SELECT {data} ->> 'currency', count(*), CAST(sum(CAST({data} ->> 'amountCents' AS BIGINT)) AS BIGINT) \
             {TAGGED} GROUP BY 1"
        );
        let values = [Value::Text(tag.as_str()), Value::Int(through)];
        let mut tally = Tally::default();
        for (currency, count, cents) in
            self.db.read().await?.fetch::<(String, i64, i64)>(&sql, &values).await?
        {
            tally.add(count, Money::new(cents, currency.parse()?));
        }
        Ok(tally)
    }

    /// How many tags of one kind the events after one position, through another, carry.
    pub async fn count_tags(&self, kind: &str, after: Position, through: Position) -> Result<i64> {
        let sql = "SELECT count(*) FROM event_tags WHERE tag >= $1 AND tag < $2 AND position > $3 AND position <= $4";
        let prefix = format!("{kind}:");
        let end = prefix_end(&prefix);
        let values = [Value::Text(&prefix), Value::Text(&end), Value::Int(after), Value::Int(through)];
        Ok(self.db.read().await?.fetch::<(i64,)>(sql, &values).await?[0].0)
    }
}
