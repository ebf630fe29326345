//! Carrying an embedded store to PostgreSQL, so that the two can never both work.
//!
//! The file is frozen first. The copy is made and checked in one transaction, and the file is bound to that destination
//! before the transaction commits. So a file that is only frozen has no copy anywhere, and may be unfrozen or moved
//! elsewhere; one that is bound can only finish its move.

use super::{
    Store,
    open::StoreRefusal,
    sql::{Connection, Database, Value},
};
use crate::{Error, Position, Refusal, Result};
use futures::TryStreamExt;
use sha2::{Digest, Sha256};
use sqlx::{AssertSqlSafe, PgConnection, PgPool, SqlitePool};

const BYTES_PER_STATEMENT: usize = 4 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
enum Stage {
    Frozen,
    Bound,
    Done,
}

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum MoveRefusal {
    #[error("this store has moved to PostgreSQL at {0}. Connect to that; this file never works again")]
    StoreMoved(String),
    #[error(
        "this store is frozen for a move to PostgreSQL at {0}. If none is under way, run `owed move` again to finish it"
    )]
    StoreFrozen(String),
    #[error("another move of this store has taken over")]
    MoveSuperseded,
    #[error("only the login that owns the store's tables there can move a store into them")]
    NotTheOwner,
}

impl Refusal for MoveRefusal {}

pub struct Moved {
    destination: String,
    stage: Stage,
}

impl From<Moved> for Error {
    fn from(moved: Moved) -> Self {
        match moved.stage {
            Stage::Done => MoveRefusal::StoreMoved(moved.destination).into(),
            Stage::Frozen | Stage::Bound => MoveRefusal::StoreFrozen(moved.destination).into(),
        }
    }
}

async fn moved_on(connection: &mut Connection) -> Result<Option<Moved>> {
    let row = connection.fetch::<(String, String)>("SELECT destination, stage FROM moved", &[]).await?.pop();
    Ok(row.map(|(destination, stage)| Moved { destination, stage: stage.parse().unwrap_or(Stage::Done) }))
}

impl Store {
    /// Whether this is an embedded store that has been frozen for a move. The answer converts into its refusal.
    pub async fn moved(&self) -> Result<Option<Moved>> {
        if self.is_team() { Ok(None) } else { moved_on(&mut self.db.read().await?).await }
    }

    /// Gives the number of events moved. Called again after a crash, it finishes. `progress` gets rows done and total.
    pub async fn move_to(&self, target: &Store, progress: &(dyn Fn(u64, u64) + Sync)) -> Result<Position> {
        let (Database::Sqlite { readers, .. }, Database::Postgres(server)) = (&self.db, &target.db) else {
            unreachable!("a move goes from SQLite to PostgreSQL")
        };
        let (destination, mover) = (server.place(), fastrand::i64(..));
        let link = server.link().await?;
        let occupied = target.head().await?.position > 0;
        match self.moved().await? {
            Some(moved) if occupied && moved.stage != Stage::Frozen => {
                if !target.holds(&self.head().await?).await? {
                    return Err(moved.into());
                }
            }
            _ if occupied => return Err(StoreRefusal::StoreExists.into()),
            _ if !target.is_owned_by(&target.actor().await?.name).await? => {
                return Err(MoveRefusal::NotTheOwner.into());
            }
            _ => {
                self.freeze(&destination, mover).await?;
                if let Err(error) = self.carry(readers, &link.pool, mover, progress).await {
                    let thaw = "DELETE FROM moved WHERE mover = $1 AND stage = 'Frozen'";
                    self.db.write().await?.execute(thaw, &[Value::Int(mover)]).await?;
                    return Err(error);
                }
            }
        }
        let done = "UPDATE moved SET stage = $1";
        self.db.write().await?.execute(done, &[Value::Text(Stage::Done.into())]).await?;
        Ok(self.head().await?.position)
    }

    async fn freeze(&self, destination: &str, mover: i64) -> Result<()> {
        let mut connection = self.db.lock().await?;
        let stage = match moved_on(&mut connection).await? {
            None | Some(Moved { stage: Stage::Frozen, .. }) => Stage::Frozen,
            Some(moved) if moved.stage == Stage::Bound && moved.destination == destination => Stage::Bound,
            Some(moved) => return Err(moved.into()),
        };
        let values = [Value::Text(destination), Value::Text(stage.into()), Value::Int(mover)];
        connection.execute("INSERT OR REPLACE INTO moved VALUES (1, $1, $2, $3)", &values).await?;
        connection.commit().await
    }

    async fn carry(
        &self,
        source: &SqlitePool,
        target: &PgPool,
        mover: i64,
        progress: &(dyn Fn(u64, u64) + Sync),
    ) -> Result<()> {
        let (tables, mut copy) = (tables(source).await?, target.begin().await?);
        // The guards would refuse commits in other people's names, so they are disabled for this transaction only.
        let begin = "SET LOCAL idle_in_transaction_session_timeout = '10min'; SET LOCAL enable_seqscan = on; \
                     ALTER TABLE commits DISABLE TRIGGER USER; ALTER TABLE events DISABLE TRIGGER USER";
        sqlx::raw_sql(begin).execute(&mut *copy).await?;
        if sqlx::query("SELECT 1 FROM commits LIMIT 1").fetch_optional(&mut *copy).await?.is_some() {
            return Err(StoreRefusal::StoreExists.into());
        }
        let (mut done, all) = (0, tables.iter().map(|table| table.rows).sum());
        for table in &tables {
            let sent = table.copy(source, &mut copy, &|rows| progress(done + rows, all)).await?;
            if sent != table.fingerprint(&mut copy).await? {
                let differs =
                    format!("the copy of {} differs from the original, and was dropped", table.name);
                return Err(Error::broken("CopyDiffers", differs));
            }
            done += table.rows;
        }
        let end = "ALTER TABLE commits ENABLE TRIGGER USER; ALTER TABLE events ENABLE TRIGGER USER";
        sqlx::raw_sql(end).execute(&mut *copy).await?;
        let bind = [Value::Text(Stage::Bound.into()), Value::Int(mover)];
        match self.db.write().await?.execute("UPDATE moved SET stage = $1 WHERE mover = $2", &bind).await? {
            1 => Ok(copy.commit().await?),
            _ => Err(MoveRefusal::MoveSuperseded.into()),
        }
    }
}

struct Table {
    name: String,
    columns: Vec<String>,
    rows: u64,
}

/// Read from the file itself, so that no table can be forgotten.
async fn tables(source: &SqlitePool) -> Result<Vec<Table>> {
    let sql = "SELECT t.name, group_concat(c.name, ' ') FROM sqlite_schema t, pragma_table_info(t.name) c \
               WHERE t.type = 'table' AND t.name NOT IN ('moved', '_sqlx_migrations') \
               AND t.name NOT LIKE 'sqlite%' GROUP BY t.name";
    let mut tables = Vec::new();
    for (name, columns) in sqlx::query_as::<_, (String, String)>(sql).fetch_all(source).await? {
        let count = AssertSqlSafe(format!("SELECT count(*) FROM {name}"));
        let rows = sqlx::query_scalar(count).fetch_one(source).await?;
        tables.push(Table { name, columns: columns.split(' ').map(Into::into).collect(), rows });
    }
    Ok(tables)
}

/// The sum of the digests of a table's rows, which is the same in whatever order they are read.
#[derive(Default, PartialEq, Eq)]
struct Fingerprint(u128);

impl Fingerprint {
    fn add(&mut self, row: &str) {
        let digest = Sha256::digest(row)[..16].try_into().expect("a digest has 32 bytes");
        self.0 = self.0.wrapping_add(u128::from_be_bytes(digest));
    }
}

impl Table {
    /// An expression that gives the same text for a row in both databases.
    fn row_as_text(&self) -> String {
        let field = |column| format!("coalesce('=' || CAST({column} AS text), '')");
        self.columns.iter().map(field).collect::<Vec<_>>().join(" || '\x1f' || ")
    }

    async fn copy(
        &self,
        source: &SqlitePool,
        target: &mut PgConnection,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Fingerprint> {
        let (name, text) = (&self.name, self.row_as_text());
        let pairs: Vec<String> = self.columns.iter().map(|column| format!("'{column}', {column}")).collect();
        let select = format!("SELECT json_object({}), {text} FROM {name}", pairs.join(", "));
        let insert =
            format!("INSERT INTO {name} SELECT * FROM json_populate_recordset(NULL::{name}, $1::json)");
        let mut rows = sqlx::query_as::<_, (String, String)>(AssertSqlSafe(select)).fetch(source);
        let (mut fingerprint, mut done) = (Fingerprint::default(), 0);
        loop {
            let (mut batch, mut bytes) = (Vec::new(), 0);
            while bytes < BYTES_PER_STATEMENT
                && let Some((json, text)) = rows.try_next().await?
            {
                fingerprint.add(&text);
                bytes += json.len();
                batch.push(json);
            }
            let array = format!("[{}]", batch.join(","));
            sqlx::query(AssertSqlSafe(insert.as_str())).bind(array).execute(&mut *target).await?;
            done += batch.len() as u64;
            progress(done);
            if bytes < BYTES_PER_STATEMENT {
                return Ok(fingerprint);
            }
        }
    }

    async fn fingerprint(&self, target: &mut PgConnection) -> Result<Fingerprint> {
        let select = format!("SELECT {} FROM {}", self.row_as_text(), self.name);
        let mut rows = sqlx::query_scalar::<_, String>(AssertSqlSafe(select)).fetch(target);
        let mut fingerprint = Fingerprint::default();
        while let Some(row) = rows.try_next().await? {
            fingerprint.add(&row);
        }
        Ok(fingerprint)
    }
}
