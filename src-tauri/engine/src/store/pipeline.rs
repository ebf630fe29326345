//! On PostgreSQL, the batches of one process's automations are written concurrently and committed in order.
//!
//! They share the write lock, so nobody else commits meanwhile, and each can take its positions and its digest from the
//! one before. Should that ever be untrue, two events meet at one position, and the table's key refuses one.

use super::{
    Store,
    append::Append,
    changes::Changes,
    commits::{Commit, Contents},
    conditions::Footprint,
    postgres,
    sql::Connection,
};
use crate::{Event, Result, Stamp};
use std::{
    sync::{Arc, Weak},
    time::Duration,
};
use tokio::{sync::oneshot, time::timeout};

/// The batches of a pipeline each hold a connection, and must leave some for people and for reads.
pub(super) const STAGES: usize = postgres::CONNECTIONS as usize - 2;

/// How long a batch waits for the one before. The server cannot see that wait, so it would detect no deadlock. It cuts
/// off a transaction that idles for twice this long.
const PATIENCE: Duration = Duration::from_secs(4);

/// The batches that have their positions and have not ended.
#[derive(Default)]
pub(super) struct Pipeline {
    running: Weak<()>,
    last: Option<oneshot::Receiver<()>>,
}

/// One batch's place in the pipeline. Dropped before it has committed, it fails all that follow.
struct Stage {
    _running: Arc<()>,
    before: Option<oneshot::Receiver<()>>,
    committed: oneshot::Sender<()>,
}

impl Pipeline {
    fn join(&mut self, running: Option<Arc<()>>) -> Stage {
        let (committed, next) = oneshot::channel();
        let before = self.last.replace(next).filter(|_| running.is_some());
        let running = running.unwrap_or_default();
        self.running = Arc::downgrade(&running);
        Stage { _running: running, before, committed }
    }
}

impl Store {
    /// Commits a batch whose conditions can all be checked from memory. On `false` nothing is stored, and the caller
    /// appends under the exclusive lock, where any error met here recurs and is reported.
    pub(super) async fn append_in_pipeline(
        &self,
        stamp: &Stamp,
        batch: &mut [Append],
        footprint: &Footprint,
        changes: &Changes,
        failovers: u64,
    ) -> Result<bool> {
        let (contents, records) = Contents::sealing(batch.iter().flat_map(|append| &append.events))?;
        let _place = self.pipeline_places.acquire().await;
        let Some(mut connection) = self.db.share_lock(self.process).await? else { return Ok(false) };
        self.db.has_not_failed_over_since(failovers)?;
        // Rows need no positions, and the batches that follow should not have to wait for them.
        let Ok(totals) = changes.apply_to_rows(&mut connection).await else { return Ok(false) };
        let Some((commit, mut stage)) =
            self.take_stage(&mut connection, stamp, batch, footprint, contents).await?
        else {
            return Ok(false);
        };
        let events: Vec<&Event> = batch.iter().flat_map(|append| &append.events).collect();
        let written = async {
            commit.insert(&mut connection, &events, &records).await.ok()?;
            if let Some(before) = stage.before.take() {
                timeout(PATIENCE, before).await.ok()?.ok()?;
            }
            // All batches change the same totals, so one that locked them sooner would hold up the one it waits for.
            changes.add_to_totals(&mut connection, totals).await.ok()
        };
        if written.await.is_none() {
            return Ok(false);
        }
        connection.commit().await?;
        _ = stage.committed.send(());
        self.made(&commit);
        Ok(true)
    }

    async fn take_stage(
        &self,
        connection: &mut Connection,
        stamp: &Stamp,
        batch: &mut [Append],
        footprint: &Footprint,
        contents: Contents,
    ) -> Result<Option<(Commit, Stage)>> {
        let mut recent = self.recent.lock().await;
        let running = recent.pipeline.running.upgrade();
        if running.is_none() {
            recent.catch_up(connection, batch).await?;
        }
        if !recent.clears(footprint) {
            return Ok(None);
        }
        let events = batch.iter_mut().flat_map(|append| &mut append.events);
        let Some(commit) = Commit::after(recent.head(), stamp, events, contents) else { return Ok(None) };
        recent.note(batch.iter().flat_map(|append| &append.events), commit.head());
        Ok(Some((commit, recent.pipeline.join(running))))
    }
}
