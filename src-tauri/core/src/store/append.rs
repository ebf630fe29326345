//! Appending a batch of independent decisions in one commit, together with the rows that they change.

use super::{
    Commit, Condition, Contents, Head, Store, Streams,
    changes::{Changes, Deltas},
    commits,
    conditions::{self, Footprint},
    read, records,
    sql::{Column, Connection},
};
use crate::domain::{
    actor::Stamp,
    error::Result,
    event::{Event, Stream},
    ids::Tag,
};
use tokio::sync::MutexGuard;

/// Batches of this many decisions queue among themselves, so that a person's act never waits behind them all.
const BULK: usize = 256;

/// The events of one decision. They are stored together, or not at all.
#[derive(Debug)]
pub struct Append {
    pub events: Vec<Event>,
    pub condition: Condition,
}

/// A batch that has the write lock, and has had its conditions checked.
struct Locked<'a> {
    connection: Connection,
    recent: MutexGuard<'a, conditions::Recent>,
    head: Head,
    passes: Vec<bool>,
    /// The streams whose rows were not foreseen rightly: they have moved on, or an append to them has failed.
    disturbed: Streams,
}

impl Locked<'_> {
    async fn check(&mut self, batch: &[Append], known: &Streams) -> Result<()> {
        self.passes = conditions::check(&mut self.connection, &self.recent, batch).await?;
        let (mut suspects, mut failed) = (Vec::new(), foldhash::HashSet::default());
        for (append, &passed) in batch.iter().zip(&self.passes) {
            for Event { subject, .. } in &append.events {
                let stale =
                    known.get(subject).is_none_or(|it| self.recent.may_have_touched(subject, it.as_of));
                suspects.extend((stale || !passed).then(|| subject.clone()));
                failed.extend((!passed).then_some(subject));
            }
        }
        if suspects.is_empty() || !self.passes.contains(&true) {
            return Ok(());
        }
        self.disturbed = read::subjects_on(&mut self.connection, &suspects).await?;
        self.disturbed.retain(|subject, now| {
            failed.contains(subject)
                || known.get(subject).is_none_or(|it| it.events.len() != now.events.len())
        });
        Ok(())
    }
}

impl Store {
    /// Says which appends passed their conditions, and gives their events positions.
    ///
    /// `known` holds streams that the caller has read. It only saves reading them again: one that is missing or
    /// out of date is read under the lock.
    pub async fn append(&self, stamp: &Stamp, batch: &mut [Append], known: &Streams) -> Result<Vec<bool>> {
        // Nearly always everything passes and nothing has moved, so rows are worked out before waiting for the lock.
        let mut changes = Changes::default();
        self.project(&mut changes, batch.iter(), known);
        let footprint = Footprint::of(batch, known);
        let _lane = match batch.len() >= BULK {
            true => self.bulk_lanes.acquire().await.ok(),
            false => None,
        };
        if stamp.automation.is_some()
            && self.append_rows_first(stamp, batch, known, footprint.as_ref(), &changes).await?
        {
            return Ok(vec![true; batch.len()]);
        }

        let _turn = self.turn.lock().await;
        let locked = self.under_lock(self.db.lock().await?, batch, known, footprint.as_ref()).await?;
        if locked.passes.contains(&true) {
            if !locked.disturbed.is_empty() {
                changes.forget(|subject| locked.disturbed.contains_key(subject));
                self.project(&mut changes, passed(batch.iter(), &locked.passes), &locked.disturbed);
            }
            return self.commit(locked, stamp, batch, &changes, None).await;
        }
        Ok(locked.passes)
    }

    /// On PostgreSQL a worker changes its rows while another batch still has the lock. That holds only if all then
    /// passes as it was foreseen. If not, it is rolled back, and this gives `false`.
    async fn append_rows_first(
        &self,
        stamp: &Stamp,
        batch: &mut [Append],
        known: &Streams,
        footprint: Option<&Footprint>,
        changes: &Changes,
    ) -> Result<bool> {
        let _place = self.waiting_places.acquire().await;
        let Some(mut connection) = self.db.begin_unlocked().await? else { return Ok(false) };
        // Another worker was quicker with a row. Any other fault comes again under the lock.
        let Ok(totals) = changes.apply_to_rows(&mut connection).await else { return Ok(false) };
        let contents = Contents::of(batch.iter().flat_map(|append| &append.events));
        let locked = self.under_lock(connection, batch, known, footprint).await?;
        if locked.passes.contains(&false) || !locked.disturbed.is_empty() {
            return Ok(false);
        }
        self.commit(locked, stamp, batch, changes, Some((totals, contents))).await.map(|_| true)
    }

    async fn under_lock(
        &self,
        mut connection: Connection,
        batch: &[Append],
        known: &Streams,
        footprint: Option<&Footprint>,
    ) -> Result<Locked<'_>> {
        let head = commits::head_under_lock(&mut connection).await?;
        let mut recent = self.recent.lock().await;
        let guards = batch.iter().map(|append| append.condition.0.len()).sum();
        recent.catch_up(&mut connection, &head, guards).await?;
        let (passes, disturbed) = (vec![true; batch.len()], Streams::default());
        let mut locked = Locked { connection, recent, head, passes, disturbed };
        if !footprint.is_some_and(|footprint| locked.recent.clears(footprint)) {
            locked.check(batch, known).await?;
        }
        Ok(locked)
    }

    async fn commit(
        &self,
        locked: Locked<'_>,
        stamp: &Stamp,
        batch: &mut [Append],
        changes: &Changes,
        done_before: Option<(Deltas, Contents)>,
    ) -> Result<Vec<bool>> {
        let Locked { mut connection, mut recent, head, passes, .. } = locked;
        let unnumbered = passed(batch.iter_mut(), &passes).flat_map(|append| &mut append.events);
        unnumbered.zip(head.position + 1..).for_each(|(event, position)| event.position = position);
        let events: Vec<&Event> = passed(batch.iter(), &passes).flat_map(|append| &append.events).collect();
        let Some(last_position) = events.last().map(|last| last.position) else { return Ok(passes) };
        let (rows_changed, contents) = done_before.unzip();
        let digest = contents.unwrap_or_else(|| Contents::of(events.iter().copied())).digest(&head, stamp);
        let commit =
            Commit { first_position: head.position + 1, last_position, stamp: stamp.clone(), digest };
        commit.insert(&mut connection).await?;
        insert_events(&mut connection, &events).await?;
        records::insert(&mut connection, &events).await?;
        match rows_changed {
            Some(totals) => changes.add_to_totals(&mut connection, totals).await?,
            None => changes.apply(&mut connection).await?,
        }
        connection.commit().await?;

        recent.note(events.into_iter(), Head { position: last_position, digest: commit.digest });
        self.appends.fetch_add(1, std::sync::atomic::Ordering::Relaxed);
        self.saw(last_position);
        Ok(passes)
    }

    /// Notes how these appends change the row of each subject that is among `streams`.
    fn project<'a>(
        &self,
        changes: &mut Changes,
        appends: impl Iterator<Item = &'a Append>,
        streams: &Streams,
    ) {
        let mut events: Vec<&Event> = appends.flat_map(|append| &append.events).collect();
        events.sort_by(|a, b| a.subject.cmp(&b.subject));
        for new in events.chunk_by(|a, b| a.subject == b.subject) {
            if let Some(stored) = streams.get(&new[0].subject) {
                let whole = Stream::new(&new[0].subject, stored.events.iter().chain(new.iter().copied()));
                changes.add(&*self.projection, whole, stored.events.len());
            }
        }
    }
}

fn passed<T>(batch: impl Iterator<Item = T>, passes: &[bool]) -> impl Iterator<Item = T> {
    batch.zip(passes).filter_map(|(append, &passed)| passed.then_some(append))
}

pub(super) async fn insert_events(connection: &mut Connection, events: &[&Event]) -> Result<()> {
    let joined =
        |event: &&Event| event.tags.iter().map(Tag::as_str).collect::<Vec<_>>().join(read::BETWEEN_TAGS);
    let tags: Vec<String> = events.iter().map(joined).collect();
    let columns = [
        Column::Int(events.iter().map(|event| event.position).collect()),
        Column::Text(events.iter().map(|event| &*event.name).collect()),
        Column::Text(events.iter().map(|event| event.subject.as_str()).collect()),
        Column::Text(tags.iter().map(String::as_str).collect()),
        Column::Text(events.iter().map(|event| event.data.as_str()).collect()),
    ];
    connection.over_rows("INSERT INTO events (position, type, subject, tags, data) {rows}", &columns).await?;
    if connection.is_postgres() {
        // Its trigger indexes the tags, so that no client can index others than an event has.
        return Ok(());
    }

    let mut further: Vec<(&str, i64)> =
        events.iter().flat_map(|event| event.tags.iter().map(|tag| (tag.as_str(), event.position))).collect();
    further.sort_unstable();
    further.dedup();
    let (tags, positions) = further.into_iter().unzip();
    let columns = [Column::Text(tags), Column::Int(positions)];
    connection.over_rows("INSERT INTO event_tags (tag, position) {rows}", &columns).await.map(drop)
}
