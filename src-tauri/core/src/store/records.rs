//! Erasable records.

use super::{
    Map, Store,
    read::{BETWEEN_FIELDS, BETWEEN_ROWS},
    seals::{Sealed, is_intact},
    search_index,
    sql::{Column, Connection},
};
use crate::domain::{
    error::{Error, Result},
    event::Event,
    record::{Record, RecordId},
};

pub(super) async fn insert(connection: &mut Connection, events: &[&Event], sealed: &[Sealed]) -> Result<()> {
    let records: Vec<(RecordId, &Record)> =
        events.iter().filter_map(|event| Some((event.position, event.record.as_deref()?))).collect();
    let columns = [
        Column::Int(records.iter().map(|(id, _)| *id).collect()),
        Column::Text(sealed.iter().map(|record| record.body.as_str()).collect()),
        Column::Text(sealed.iter().map(|record| record.salt.as_str()).collect()),
        Column::Text(sealed.iter().map(|record| record.digest.as_str()).collect()),
        Column::Int(vec![1; sealed.len()]),
    ];
    connection
        .over_rows("INSERT INTO records (position, body, salt, digest, chained) {rows}", &columns)
        .await?;
    search_index::insert(connection, events).await
}

impl Store {
    /// The records of these events. An event with no record, or an erased one, has no entry. One that was
    /// edited is an error, so nothing is debited or paid by it.
    pub async fn records(&self, ids: Vec<RecordId>) -> Result<Map<RecordId, Result<Record>>> {
        read_on(&mut self.db.read().await?, ids).await
    }
}

pub(super) async fn read_on(
    connection: &mut Connection,
    mut ids: Vec<RecordId>,
) -> Result<Map<RecordId, Result<Record>>> {
    ids.sort_unstable();
    ids.dedup();
    let sql = "SELECT string_agg(position || '\x1f' || salt || '\x1f' || digest || '\x1f' || body, '\x1e') \
                   FROM records WHERE position {in}";
    let texts = connection.over_rows(sql, &[Column::Int(ids)]).await?;
    let rows = texts.iter().flat_map(|text| text.split_terminator(BETWEEN_ROWS));
    let records = rows.filter_map(|row| {
        let mut fields = row.splitn(4, BETWEEN_FIELDS);
        let (id, salt, digest, body) = (fields.next()?, fields.next()?, fields.next()?, fields.next()?);
        if !is_intact(salt, digest, body) {
            let edited = format!("record {id} was edited outside Owed; run a verification");
            return Some((id.parse().ok()?, Err(Error::broken("RecordEdited", edited))));
        }
        // The parser's own message may quote the body, which is personal.
        let unreadable = |_| Error::broken("UnreadableRecord", format!("record {id} cannot be read"));
        Some((id.parse().ok()?, serde_json::from_str(body).map_err(unreadable)))
    });
    Ok(records.collect())
}
