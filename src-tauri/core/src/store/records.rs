//! Erasable records, and the search index over the people in them.

use super::{
    Map, Store,
    read::{BETWEEN_FIELDS, BETWEEN_ROWS},
    sql::{Column, Connection},
};
use crate::domain::{
    error::{Error, Result},
    event::Event,
    record::{Record, RecordId},
};

/// Terms come in no order, so each batch of an import would touch every page of one large index. They go into a part
/// of it that stays small. All others go into part 0.
fn part_for(terms: &[(String, RecordId)]) -> i64 {
    const IMPORTED_FROM_TERMS: usize = 1000;
    const POSITIONS_PER_PART: i64 = 50_000;
    terms.get(IMPORTED_FROM_TERMS).map_or(0, |(_, position)| 1 + position / POSITIONS_PER_PART)
}

pub(super) async fn insert(connection: &mut Connection, events: &[&Event]) -> Result<()> {
    let records: Vec<(RecordId, &Record)> =
        events.iter().filter_map(|event| Some((event.position, event.record.as_deref()?))).collect();
    let bodies: Vec<String> = records
        .iter()
        .map(|(_, record)| serde_json::to_string(record).expect("a record is plain data"))
        .collect();
    let columns = [
        Column::Int(records.iter().map(|(id, _)| *id).collect()),
        Column::Text(bodies.iter().map(String::as_str).collect()),
    ];
    connection.over_rows("INSERT INTO records (position, body) {rows}", &columns).await?;

    let mut terms: Vec<(String, RecordId)> = records
        .iter()
        .flat_map(|&(id, record)| record.search_terms().into_iter().map(move |term| (term, id)))
        .collect();
    terms.sort_unstable();
    let columns = [
        Column::Text(terms.iter().map(|(term, _)| term.as_str()).collect()),
        Column::Int(terms.iter().map(|(_, id)| *id).collect()),
        Column::Int(vec![part_for(&terms); terms.len()]),
    ];
    connection.over_rows("INSERT INTO record_terms (term, position, part) {rows}", &columns).await.map(drop)
}

impl Store {
    /// The records of these events. An event with no record, or an erased one, has no entry.
    pub async fn records(&self, mut ids: Vec<RecordId>) -> Result<Map<RecordId, Result<Record>>> {
        ids.sort_unstable();
        ids.dedup();
        let sql = "SELECT string_agg(position || '\x1f' || body, '\x1e') FROM records WHERE position {in}";
        let texts = self.db.read().await?.over_rows(sql, &[Column::Int(ids)]).await?;
        let rows = texts.iter().flat_map(|text| text.split_terminator(BETWEEN_ROWS));
        let records = rows.filter_map(|row| {
            let (id, body) = row.split_once(BETWEEN_FIELDS)?;
            // The parser's own message may quote the body, which is personal.
            let unreadable = |_| Error::broken("UnreadableRecord", format!("record {id} cannot be read"));
            Some((id.parse().ok()?, serde_json::from_str(body).map_err(unreadable)))
        });
        Ok(records.collect())
    }
}
