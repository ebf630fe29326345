//! Commits: who appended which events and when, each chained to the one before by a digest.

use super::{
    Store, access,
    open::{self, StoreRefusal},
    seals::{self, Sealed},
    sql::{Connection, Value},
};
use crate::{Event, Instant, Map, Position, Result, Stamp, instant};
use sha2::{Digest, Sha256};

/// The last commit. An empty store has position 0 and an empty digest.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Head {
    pub position: Position,
    pub digest: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit {
    pub first_position: Position,
    pub last_position: Position,
    pub stamp: Stamp,
    pub digest: String,
}

type CommitRow = (i64, i64, i64, String, Option<String>, String);
pub(super) const COMMIT_COLUMNS: &str = "first_position, last_position, at, actor, automation, digest";

impl From<CommitRow> for Commit {
    fn from((first_position, last_position, at, actor, automation, digest): CommitRow) -> Self {
        Self { first_position, last_position, stamp: Stamp { at: instant(at), actor, automation }, digest }
    }
}

/// The part of a commit's digest that can be worked out before it has the lock.
pub struct Contents(Sha256);

impl Contents {
    /// `record_digest` is asked once for each event, in order. Records themselves stay out, so they can be erased.
    pub fn of<'a, 'd>(
        events: impl IntoIterator<Item = &'a Event>,
        mut record_digest: impl FnMut(&Event) -> Option<&'d str>,
    ) -> Self {
        let mut contents = Self(Sha256::new());
        for event in events {
            contents.field(event.name.as_bytes());
            event.all_tags().for_each(|tag| contents.field(tag.as_str().as_bytes()));
            contents.field(b"");
            contents.field(event.data.as_bytes());
            if let Some(digest) = record_digest(event) {
                contents.field(digest.as_bytes());
            }
        }
        contents
    }

    /// The contents of events that are about to be stored, with their sealed records.
    pub(super) fn sealing<'a>(
        events: impl Iterator<Item = &'a Event> + Clone,
    ) -> Result<(Self, Vec<Sealed>)> {
        let sealed = seals::records_of(events.clone())?;
        let mut digests = sealed.iter().map(|record| record.digest.as_str());
        let contents = Self::of(events, |event| event.record.as_ref().and_then(|_| digests.next()));
        Ok((contents, sealed))
    }

    /// The digest of the commit that holds these events and follows `before`.
    pub fn digest(mut self, before: &Head, stamp: &Stamp) -> String {
        self.field(&(before.position + 1).to_be_bytes());
        self.field(&stamp.at.timestamp().to_be_bytes());
        self.field(stamp.actor.as_bytes());
        self.field(stamp.automation.as_deref().unwrap_or_default().as_bytes());
        self.field(before.digest.as_bytes());
        hex::encode(self.0.finalize())
    }

    fn field(&mut self, bytes: &[u8]) {
        self.0.update((bytes.len() as u32).to_be_bytes());
        // Copying from the address of an empty slice is slow, and every event has an empty field.
        if !bytes.is_empty() {
            self.0.update(bytes);
        }
    }
}

pub(super) async fn head(connection: &mut Connection) -> Result<Head> {
    let sql = "SELECT last_position, digest FROM commits ORDER BY last_position DESC LIMIT 1";
    let last = connection.fetch::<(i64, String)>(sql, &[]).await?.pop();
    Ok(last.map(|(position, digest)| Head { position, digest }).unwrap_or_default())
}

pub(super) async fn holds(connection: &mut Connection, head: &Head) -> Result<bool> {
    let held = commits_on(connection, head.position - 1, 1).await?.pop();
    Ok(held.is_some_and(|commit| commit.head() == *head))
}

/// What every batch of decisions starts from.
pub struct StoreStatus {
    /// PostgreSQL's clock, or on SQLite the machine's.
    pub now: Instant,
    /// Changes whenever a setting does.
    pub settings_position: Position,
    /// The rails that any worker has announced.
    pub rails: Vec<String>,
}

/// A stretch of the log that holds commits from a time that has not come.
pub struct CommitsAhead {
    pub after: Position,
    pub through: Position,
    pub earliest: Instant,
    pub latest: Instant,
}

pub struct CommitFilter<'a> {
    pub actor: Option<&'a str>,
    pub from: Option<Instant>,
    pub until: Option<Instant>,
}

impl Store {
    /// Reads the head, and tells this store's watchers of commits by other processes.
    pub async fn head(&self) -> Result<Head> {
        let head = async { head(&mut self.db.read().await?).await }.await;
        let head = match head {
            Ok(head) => head,
            Err(error) => return Err(access::explain_to_outsider(&self.db, error).await),
        };
        self.saw(head.position);
        Ok(head)
    }

    /// Whether the log contains this commit. It does not if a restore removed it, or it is from another store.
    pub async fn holds(&self, head: &Head) -> Result<bool> {
        holds(&mut self.db.read().await?, head).await
    }

    /// Reads the [`StoreStatus`], and checks whether the login's roles changed or the store was moved or upgraded.
    pub async fn store_status(&self) -> Result<StoreStatus> {
        let particulars = match self.is_team() {
            true => {
                "floor(extract(epoch FROM clock_timestamp()))::bigint, array_to_string(roles_held(), ' '), false"
            }
            false => "unixepoch(), '', EXISTS (SELECT 1 FROM moved)",
        };
        let sql = format!(
            "SELECT {particulars}, (SELECT max(version) FROM _sqlx_migrations), \
             (SELECT coalesce(max(position + 0), 0) FROM events WHERE subject = 'settings'), \
             (SELECT string_agg(substr(name, 6), ' ') FROM pulses WHERE name > 'rail/' AND name < 'rail0')"
        );
        let row =
            self.db.read().await?.fetch::<(i64, String, bool, i64, i64, Option<String>)>(&sql, &[]).await;
        let (now, roles, frozen, found, settings_position, rails) = match row {
            Ok(mut rows) => rows.remove(0),
            Err(error) => return Err(access::explain_to_outsider(&self.db, error).await),
        };
        self.note_roles(&roles);
        let known = open::format_known(&self.db);
        if found > known {
            return Err(StoreRefusal::StoreTooNew { found, known }.into());
        } else if frozen && let Some(moved) = self.moved().await? {
            return Err(moved.into());
        }
        let rails = rails.iter().flat_map(|rails| rails.split(' ')).map(Into::into).collect();
        Ok(StoreStatus { now: instant(now), settings_position, rails })
    }

    /// Up to `limit` commits in order, from the one that holds the first event after a position.
    pub async fn commits(&self, after: Position, limit: usize) -> Result<Vec<Commit>> {
        commits_on(&mut self.db.read().await?, after, limit).await
    }

    /// Commits that no automation made and that end before a position, the newest first.
    pub async fn commits_by_people(
        &self,
        filter: &CommitFilter<'_>,
        before: Position,
        limit: usize,
    ) -> Result<Vec<Commit>> {
        let sql = format!(
            "SELECT {COMMIT_COLUMNS} FROM commits WHERE last_position < $1 AND automation IS NULL \
             AND ($2 = '' OR lower(actor) = lower($2)) AND at >= $3 AND at < $4 ORDER BY last_position DESC LIMIT $5"
        );
        let values = [
            Value::Int(before),
            Value::Text(filter.actor.unwrap_or_default()),
            Value::Int(filter.from.map_or(i64::MIN, |at| at.timestamp())),
            Value::Int(filter.until.map_or(i64::MAX, |at| at.timestamp())),
            Value::Int(limit as i64),
        ];
        let rows = self.db.read().await?.fetch::<CommitRow>(&sql, &values).await?;
        Ok(rows.into_iter().map(Commit::from).collect())
    }

    /// The last position and the time of the latest commit at or before both a position and a time.
    pub async fn last_commit(
        &self,
        position: Position,
        at: Option<Instant>,
    ) -> Result<Option<(Position, Instant)>> {
        let sql = "SELECT last_position, at FROM commits WHERE last_position <= $1 AND at <= $2 ORDER BY last_position DESC LIMIT 1";
        let values = [Value::Int(position), Value::Int(at.map_or(i64::MAX, |at| at.timestamp()))];
        let mut rows = self.db.read().await?.fetch::<(i64, i64)>(sql, &values).await?;
        Ok(rows.pop().map(|(end, at)| (end, instant(at))))
    }

    /// Where the latest commit by an automation ends, or 0.
    pub async fn last_automated(&self) -> Result<Position> {
        let sql = "SELECT last_position FROM commits WHERE automation IS NOT NULL ORDER BY last_position DESC LIMIT 1";
        Ok(self.db.read().await?.fetch::<(i64,)>(sql, &[]).await?.pop().map_or(0, |row| row.0))
    }

    /// The commits that bear a later time than this, and lie beyond a follower's cursor.
    pub async fn commits_ahead(&self, of: Instant, follower: &str) -> Result<Option<CommitsAhead>> {
        // The sums keep both databases on the index of times, where there is nearly always nothing to find.
        let sql = "SELECT min(first_position + 0) - 1, max(last_position + 0), min(at), max(at) FROM commits \
                   WHERE at > $1 AND last_position + 0 > \
                   coalesce((SELECT CAST(detail AS bigint) FROM pulses WHERE name = 'cursor/' || $2), 0) \
                   HAVING count(*) > 0";
        let values = [Value::Int(of.timestamp()), Value::Text(follower)];
        let found = self.db.read().await?.fetch::<(i64, i64, i64, i64)>(sql, &values).await?.pop();
        Ok(found.map(|(after, through, earliest, latest)| CommitsAhead {
            after,
            through,
            earliest: instant(earliest),
            latest: instant(latest),
        }))
    }

    /// The actors of the commits that no automation made.
    pub async fn people(&self) -> Result<Vec<String>> {
        let sql = "SELECT DISTINCT actor FROM commits WHERE automation IS NULL ORDER BY actor";
        Ok(self.db.read().await?.fetch::<(String,)>(sql, &[]).await?.into_iter().map(|row| row.0).collect())
    }

    /// Who recorded each of these events, and when.
    pub async fn stamps(&self, mut positions: Vec<Position>) -> Result<Map<Position, Stamp>> {
        let mut connection = self.db.read().await?;
        let (mut stamps, mut commit) = (Map::default(), None::<Commit>);
        positions.sort_unstable();
        for position in positions {
            if commit.as_ref().is_none_or(|commit| commit.last_position < position) {
                commit = commits_on(&mut connection, position - 1, 1).await?.pop();
            }
            stamps.extend(commit.as_ref().map(|commit| (position, commit.stamp.clone())));
        }
        Ok(stamps)
    }
}

pub(super) async fn commits_on(
    connection: &mut Connection,
    after: Position,
    limit: usize,
) -> Result<Vec<Commit>> {
    let sql = format!(
        "SELECT {COMMIT_COLUMNS} FROM commits WHERE last_position > $1 ORDER BY last_position LIMIT $2"
    );
    let rows = connection.fetch::<CommitRow>(&sql, &[Value::Int(after), Value::Int(limit as i64)]).await?;
    Ok(rows.into_iter().map(Commit::from).collect())
}
