//! Erasable records.

use super::{
    Store,
    read::{BETWEEN_FIELDS, BETWEEN_ROWS},
    rows::Column,
    seals::{Sealed, is_intact},
    sql::Connection,
};
use crate::{Application, Erasable, Error, Event, Map, RecordId, Result};
use std::sync::Arc;

pub(super) async fn insert(connection: &mut Connection, events: &[&Event], sealed: &[Sealed]) -> Result<()> {
    let columns = [
        Column::Int(
            events.iter().filter(|event| event.record.is_some()).map(|event| event.position).collect(),
        ),
        Column::Text(sealed.iter().map(|record| record.body.as_str()).collect()),
        Column::Text(sealed.iter().map(|record| record.salt.as_str()).collect()),
        Column::Text(sealed.iter().map(|record| record.digest.as_str()).collect()),
        Column::Int(vec![1; sealed.len()]),
    ];
    connection
        .over_rows("INSERT INTO records (position, body, salt, digest, chained) {rows}", &columns)
        .await
        .map(drop)
}

impl Store {
    /// The records of these events. An event with no record, or an erased one, has no entry. One that was edited is an
    /// error, so nothing acts on forged data.
    pub async fn records(&self, ids: Vec<RecordId>) -> Result<Map<RecordId, Result<Arc<dyn Erasable>>>> {
        records_on(&mut self.db.read().await?, self.application, ids).await
    }
}

pub async fn records_on(
    connection: &mut Connection,
    application: &Application,
    mut ids: Vec<RecordId>,
) -> Result<Map<RecordId, Result<Arc<dyn Erasable>>>> {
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
        let unreadable = || Error::broken("UnreadableRecord", format!("record {id} cannot be read"));
        Some((id.parse().ok()?, (application.read_record)(body).ok_or_else(unreadable)))
    });
    Ok(records.collect())
}
