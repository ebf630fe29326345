//! Appending a batch of independent decisions in one commit, together with the rows that they change.

use super::{
    Commit, Condition, Head, Store, Streams,
    changes::Changes,
    commits, conditions, read, records,
    sql::{Column, Connection},
};
use crate::domain::{
    actor::Stamp,
    error::Result,
    event::{Event, Stream},
    ids::Tag,
};

/// The events of one decision. They are stored together, or not at all.
#[derive(Debug)]
pub struct Append {
    pub events: Vec<Event>,
    pub condition: Condition,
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
        let mut recent = self.recent.lock().await;
        let mut connection = self.db.lock().await?;
        let head = commits::head(&mut connection).await?;
        let guards = batch.iter().map(|append| append.condition.0.len()).sum();
        recent.catch_up(&mut connection, &head, guards).await?;
        let passes = conditions::check(&mut connection, &recent, batch).await?;

        let mut disturbed: Vec<Tag> = Vec::new();
        for (append, &passed) in batch.iter().zip(&passes) {
            for Event { subject, .. } in &append.events {
                let current =
                    known.get(subject).is_some_and(|known| !recent.may_have_touched(subject, known.as_of));
                if !(passed && current) {
                    disturbed.push(subject.clone());
                }
            }
        }
        if !passes.contains(&true) {
            return Ok(passes);
        }
        if !disturbed.is_empty() {
            let fresh = read::subjects_on(&mut connection, &disturbed).await?;
            changes.forget(|subject| fresh.contains_key(subject));
            self.project(&mut changes, passed(batch.iter(), &passes), &fresh);
        }

        let unnumbered = passed(batch.iter_mut(), &passes).flat_map(|append| &mut append.events);
        unnumbered.zip(head.position + 1..).for_each(|(event, position)| event.position = position);
        let events: Vec<&Event> = passed(batch.iter(), &passes).flat_map(|append| &append.events).collect();
        let Some(last_position) = events.last().map(|last| last.position) else { return Ok(passes) };
        let digest = Commit::digest_of(&head.digest, stamp, events.iter().copied());
        let commit =
            Commit { first_position: head.position + 1, last_position, stamp: stamp.clone(), digest };
        commit.insert(&mut connection).await?;
        insert_events(&mut connection, &events).await?;
        records::insert(&mut connection, &events).await?;
        changes.apply(&mut connection).await?;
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
