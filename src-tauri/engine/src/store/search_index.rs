//! Writing the search index over the people in records.

use super::{
    open::{self, StoreRefusal},
    rows::Column,
    sql::{Connection, Database, Value},
};
use crate::{Application, Erasable, Error, Event, RecordId, Result, Tag};

const RECORDS_PER_COMMIT: i64 = 10_000;
/// A migration that empties the index leaves one row in part -1. Its term is the last record still to be indexed.
const STILL_TO_INDEX: &str = "SELECT term FROM record_terms WHERE part = -1";

/// Terms come in no order, so each batch of an import would touch every page of one large index. So large batches go
/// into a partition that stays small, and all others into part 0.
fn part_for(terms: &[(String, RecordId)]) -> i64 {
    const IMPORTED_FROM_TERMS: usize = 1000;
    const POSITIONS_PER_PART: i64 = 50_000;
    terms.get(IMPORTED_FROM_TERMS).map_or(0, |(_, position)| 1 + position / POSITIONS_PER_PART)
}

fn terms_in<'a>(
    records: impl Iterator<Item = (RecordId, &'a Tag, &'a dyn Erasable)>,
) -> Vec<(String, RecordId)> {
    let mut terms: Vec<(String, RecordId)> = records
        .flat_map(|(id, subject, record)| {
            record.search_terms(subject).into_iter().map(move |term| (term, id))
        })
        .collect();
    terms.sort_unstable();
    terms
}

async fn write(connection: &mut Connection, terms: &[(String, RecordId)], part: i64) -> Result<()> {
    let columns = [
        Column::Text(terms.iter().map(|(term, _)| term.as_str()).collect()),
        Column::Int(terms.iter().map(|(_, id)| *id).collect()),
        Column::Int(vec![part; terms.len()]),
    ];
    connection.over_rows("INSERT INTO record_terms (term, position, part) {rows}", &columns).await.map(drop)
}

/// The terms of these events' records, each with the place of its event among them.
pub(super) fn terms_of(events: &[&Event]) -> Vec<(String, RecordId)> {
    let placed = (0..).zip(events);
    terms_in(placed.filter_map(|(place, event)| Some((place, &event.subject, event.record.as_deref()?))))
}

pub(super) async fn insert(connection: &mut Connection, terms: &[(String, RecordId)]) -> Result<()> {
    write(connection, terms, part_for(terms)).await
}

/// Indexes the records of an older format, in commits that a crash does not undo. No store opens before that is done.
pub(super) async fn catch_up(db: &Database, application: &Application) -> Result<()> {
    while !db.read().await?.fetch_text(STILL_TO_INDEX, &[]).await?.is_empty() {
        index_some(db, application).await.map_err(|error: Error| match error.code {
            "NotAllowed" => StoreRefusal::StoreNeedsUpgrade { found: open::format_known(db) - 1 }.into(),
            _ => error,
        })?;
    }
    Ok(())
}

async fn index_some(db: &Database, application: &Application) -> Result<()> {
    let mut connection = db.lock().await?;
    let left = connection.fetch_text(STILL_TO_INDEX, &[]).await?;
    if left.is_empty() {
        return Ok(());
    }
    let last = left.parse().map_err(|cause| Error::broken("StoreDamaged", cause))?;
    let sql = "SELECT r.position, e.subject, r.body FROM records r JOIN events e ON e.position = r.position \
               WHERE r.position <= $1 AND r.body LIKE '{\"person\":%' ORDER BY r.position DESC LIMIT $2";
    let values = [Value::Int(last), Value::Int(RECORDS_PER_COMMIT)];
    let rows = connection.fetch::<(i64, String, String)>(sql, &values).await?;
    // A record that cannot be read is for `verify` to report, and must not keep the store shut.
    let read = |(id, subject, body): &(i64, String, String)| {
        Some((*id, Tag::from(subject.as_str()), (application.read_record)(body)?))
    };
    let people: Vec<_> = rows.iter().filter_map(read).collect();
    let terms = terms_in(people.iter().map(|(id, subject, person)| (*id, subject, &**person)));
    insert(&mut connection, &terms).await?;
    connection.execute("DELETE FROM record_terms WHERE part = -1", &[]).await?;
    if let Some((first, ..)) = rows.last() {
        write(&mut connection, &[((first - 1).to_string(), -1)], -1).await?;
    }
    connection.commit().await
}
