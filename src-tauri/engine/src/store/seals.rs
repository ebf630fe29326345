//! Each record is stored with a random salt and the digest of both, and its commit's digest covers that digest. So an
//! edit shows. Erasure deletes the salt with the record, and the digest that stays tells nothing about the person.

use super::{
    Store,
    rows::Column,
    snapshot::Snapshot,
    sql::{Connection, Database, Value},
};
use crate::{Erasable, Error, Event, Position, RecordId, Result};
use sha2::{Digest, Sha256};

/// Of a salt, and of a digest. Both are stored in hexadecimal.
const BYTES: usize = 16;
const SEALED_AT_ONCE: i64 = 512;

fn digest_of(salt: &str, body: &str) -> [u8; 2 * BYTES] {
    let mut digits = [0; 2 * BYTES];
    let digest = Sha256::new_with_prefix(salt).chain_update(body).finalize();
    hex::encode_to_slice(&digest[..BYTES], &mut digits).expect("there are two digits for each byte");
    digits
}

/// A record as it is stored.
pub(super) struct Sealed {
    pub salt: String,
    pub digest: String,
    pub body: String,
}

fn seal(bodies: Vec<String>) -> Result<Vec<Sealed>> {
    let mut salts = vec![0; bodies.len() * BYTES];
    getrandom::fill(&mut salts).map_err(|cause| Error::unavailable("NoRandomness", cause))?;
    let sealed = |(body, salt): (String, &[u8])| {
        let salt = hex::encode(salt);
        Sealed { digest: String::from_utf8_lossy(&digest_of(&salt, &body)).into(), salt, body }
    };
    Ok(bodies.into_iter().zip(salts.chunks(BYTES)).map(sealed).collect())
}

/// The records of those events that have one, in their order.
pub(super) fn records_of<'a>(events: impl Iterator<Item = &'a Event>) -> Result<Vec<Sealed>> {
    seal(events.filter_map(|event| event.record.as_deref()).map(Erasable::to_json).collect())
}

pub(super) fn is_intact(salt: &str, digest: &str, body: &str) -> bool {
    digest_of(salt, body) == digest.as_bytes()
}

/// Seals the records that an embedded store had before format 3. SQLite has no SHA-256, so its migration only marks
/// them with an index. That index is dropped in the same transaction, so a record that is slipped in later is never
/// sealed.
pub(super) async fn seal_older_records(db: &Database) -> Result<()> {
    let waiting = "SELECT name FROM sqlite_schema WHERE name = 'records_unsealed'";
    if db.is_postgres() || db.read().await?.fetch_text(waiting, &[]).await?.is_empty() {
        return Ok(());
    }
    let mut connection = db.lock().await?;
    if connection.fetch_text(waiting, &[]).await?.is_empty() {
        return Ok(());
    }
    loop {
        let next = "SELECT position, body FROM records WHERE salt = '' LIMIT $1";
        let older = connection.fetch::<(i64, String)>(next, &[Value::Int(SEALED_AT_ONCE)]).await?;
        if older.is_empty() {
            break;
        }
        let (positions, bodies) = older.into_iter().unzip();
        let sealed = seal(bodies)?;
        let columns = [
            Column::Int(positions),
            Column::Text(sealed.iter().map(|record| record.salt.as_str()).collect()),
            Column::Text(sealed.iter().map(|record| record.digest.as_str()).collect()),
        ];
        let update = "UPDATE records SET salt = v.column2, digest = v.column3 FROM ({rows}) AS v \
                      WHERE position = v.column1";
        connection.over_rows(update, &columns).await?;
    }
    connection.execute("DROP INDEX records_unsealed", &[]).await?;
    connection.commit().await
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordState {
    Intact,
    Edited,
    Deleted,
}

/// What the store knows of a record, also once it is deleted.
#[derive(Debug)]
pub struct Seal {
    pub record: RecordId,
    /// The digest that its commit covers. `None` for a record from before format 3, whose commit covers none.
    pub chained_digest: Option<String>,
    pub state: RecordState,
}

impl Seal {
    /// The digest that the chain holds for an event's record, among seals that are in order.
    pub fn digest_for<'a>(seals: &'a [Self], event: &Event) -> Option<&'a str> {
        let found = seals.binary_search_by_key(&event.position, |seal| seal.record).ok()?;
        seals[found].chained_digest.as_deref()
    }
}

async fn seals_on(connection: &mut Connection, after: Position, through: Position) -> Result<Vec<Seal>> {
    let sql = "SELECT position, digest, chained, salt, body FROM records WHERE position > $1 AND position <= $2 \
               UNION ALL SELECT position, digest, chained, '', NULL FROM deleted_records d \
               WHERE position > $1 AND position <= $2 \
               AND NOT EXISTS (SELECT 1 FROM records r WHERE r.position = d.position)";
    type Stored = (i64, String, i64, String, Option<String>);
    let stored = connection.fetch::<Stored>(sql, &[Value::Int(after), Value::Int(through)]).await?;
    let seal = |(record, digest, chained, salt, body): Stored| {
        let state = match body {
            Some(body) if is_intact(&salt, &digest, &body) => RecordState::Intact,
            Some(_) => RecordState::Edited,
            None => RecordState::Deleted,
        };
        Seal { record, chained_digest: (chained != 0).then_some(digest), state }
    };
    let mut seals: Vec<Seal> = stored.into_iter().map(seal).collect();
    seals.sort_unstable_by_key(|seal| seal.record);
    Ok(seals)
}

impl Store {
    /// The seals of the records after one position, up to and including another, in order.
    pub async fn seals(&self, after: Position, through: Position) -> Result<Vec<Seal>> {
        seals_on(&mut self.db.read().await?, after, through).await
    }
}

impl Snapshot {
    pub async fn seals(&mut self, after: Position, through: Position) -> Result<Vec<Seal>> {
        seals_on(&mut self.connection, after, through).await
    }
}
