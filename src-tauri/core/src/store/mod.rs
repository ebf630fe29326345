//! A DCB event store with its todo lists, on SQLite or PostgreSQL.

mod access;
mod append;
mod backups;
mod changes;
mod commits;
mod conditions;
mod erase;
mod moving;
mod open;
mod pages;
pub mod postgres;
mod prefixes;
mod pulses;
mod query;
mod read;
mod records;
mod replay;
mod row;
mod rows;
mod snapshot;
pub mod sql;
mod tallies;
mod todo;
mod turnstile;

pub use append::Append;
pub use backups::{Backup, BackupKind, BackupRefusal, Backups, log_of};
pub use commits::{Commit, CommitFilter, Contents, Head, Outlook};
pub use open::{Location, StoreRefusal};
pub use pages::{Cursor, Sort};
pub use pulses::Pulse;
pub use query::{Condition, Query, QueryItem};
pub use read::{Loaded, Streams};
pub use replay::{Replay, StoredRow};
pub use row::{Lane, List, Projection, Queue, Row, Shelf, State, row_of};
pub use snapshot::Snapshot;
pub use todo::{DueRow, Total};

use crate::domain::{actor::Role, ids::Position};
use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};
use tokio::sync::{Mutex, Semaphore, watch};

pub type Map<K, V> = foldhash::HashMap<K, V>;

#[derive(Clone)]
pub struct Store {
    db: sql::Database,
    projection: Arc<dyn Projection>,
    /// Writers in this process wait here in order of arrival, and not each on a connection.
    turn: Arc<Mutex<()>>,
    /// One large batch has the write lock, and one more is made ready for it.
    bulk_lanes: Arc<Semaphore>,
    /// Automations that wait for the lock each hold a connection, and must leave some for people and for reads.
    waiting_places: Arc<Semaphore>,
    /// Taken only under the write lock.
    recent: Arc<Mutex<conditions::Recent>>,
    head: Arc<watch::Sender<Position>>,
    appends: Arc<AtomicU64>,
    roles: Arc<parking_lot::Mutex<Vec<Role>>>,
}

impl Store {
    /// PostgreSQL serves a team; SQLite serves one person.
    pub fn is_team(&self) -> bool {
        self.db.is_postgres()
    }

    pub fn database(&self) -> &sql::Database {
        &self.db
    }

    /// How many commits this process has made through this store.
    pub fn appends_made(&self) -> u64 {
        self.appends.load(Ordering::Relaxed)
    }

    pub fn projection(&self) -> &dyn Projection {
        &*self.projection
    }

    /// Follows the last position that this process has written or seen.
    pub fn watch(&self) -> watch::Receiver<Position> {
        self.head.subscribe()
    }

    fn saw(&self, position: Position) {
        self.head.send_if_modified(|known| {
            let newer = position > *known;
            *known = position.max(*known);
            newer
        });
    }

    pub async fn close(&self) {
        self.db.close().await;
    }
}
