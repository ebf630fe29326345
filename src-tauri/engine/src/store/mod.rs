//! A DCB event store with its todo lists, on SQLite or PostgreSQL.

mod access;
mod append;
mod backups;
mod changes;
mod commits;
mod conditions;
mod copies;
mod cursors;
mod erase;
mod fair_lock;
mod filter;
mod heartbeats;
mod likeness;
mod moving;
mod network_folder;
mod open;
mod pages;
pub mod postgres;
mod prefixes;
mod read;
mod records;
mod replay;
mod row;
mod rows;
mod seals;
mod search_index;
mod snapshot;
pub mod sql;
mod tallies;
mod todo;
mod turns;
mod unlisted;
mod write;

pub use append::Append;
pub use backups::{Backup, BackupKind, BackupRefusal, Backups, log_of};
pub use changes::bucket_key;
pub use commits::{Commit, CommitFilter, CommitsAhead, Contents, Head};
pub use conditions::{Condition, QueryItem};
pub use filter::{Filter, tally};
pub use heartbeats::Heartbeat;
pub use open::{Location, StoreRefusal};
pub use pages::{Cursor, Sort};
pub use prefixes::TermIndex;
pub use read::{BETWEEN_FIELDS, BETWEEN_ROWS, Loaded, Streams, in_order_on, prefix_end, subjects_on};
pub use records::records_on;
pub use replay::{Replay, StoredRow};
pub use row::{Lane, Queue, Row, State, row_of};
pub use rows::Column;
pub use seals::{RecordState, Seal};
pub use snapshot::Snapshot;
pub use todo::{DueRow, Total};
pub use unlisted::{Unlisted, UnlistedSpans};

use crate::{Application, Position, Result, Role};
use sql::Connection;
use std::sync::{
    Arc,
    atomic::{AtomicU64, Ordering},
};
use tokio::sync::{Mutex, watch};

#[derive(Clone)]
pub struct Store {
    db: sql::Database,
    pub application: &'static Application,
    /// Writers in this process wait here in order of arrival, and not each on a connection.
    turn: Arc<Mutex<()>>,
    /// Large batches wait here first, so that any other is behind one of them at most.
    bulk_turn: Arc<Mutex<()>>,
    /// Tells this store's turns and claims from those of other processes.
    process: Arc<str>,
    /// Taken only under the write lock.
    recent: Arc<Mutex<conditions::Recent>>,
    head: Arc<watch::Sender<Position>>,
    appends: Arc<AtomicU64>,
    retagged: Arc<tokio::sync::OnceCell<likeness::Retagged>>,
    roles: Arc<parking_lot::Mutex<Vec<Role>>>,
}

impl Store {
    /// PostgreSQL serves a team; SQLite serves one person.
    pub fn is_team(&self) -> bool {
        self.db.is_postgres()
    }

    /// The write lock, for a change to the application's own index.
    pub async fn lock(&self) -> Result<Connection> {
        let _turn = self.turn.lock().await;
        self.db.lock().await
    }

    pub fn database(&self) -> &sql::Database {
        &self.db
    }

    /// How many commits this process has made through this store.
    pub fn appends_made(&self) -> u64 {
        self.appends.load(Ordering::Relaxed)
    }

    /// Follows the last position that this process has written or seen.
    pub fn watch(&self) -> watch::Receiver<Position> {
        self.head.subscribe()
    }

    fn made(&self, commit: &Commit) {
        self.appends.fetch_add(1, Ordering::Relaxed);
        self.saw(commit.last_position);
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
