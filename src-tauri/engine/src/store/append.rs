//! Appending a batch of independent decisions in one commit, together with the rows that they change.

use super::{
    Store,
    changes::Changes,
    commits::Commit,
    conditions::{self, Condition, Footprint, Recent},
    read::{self, Streams},
    sql::Connection,
    unlisted::Unlisted,
    write::Draft,
};
use crate::{
    Event, Result, Stamp, Stream,
    bulk::{self, BULK},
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
        self.append_leaving(None, stamp, batch, known).await
    }

    /// As [`Self::append`], without writing the rows that `unlisted` takes.
    pub(crate) async fn append_leaving(
        &self,
        unlisted: Option<&Unlisted>,
        stamp: &Stamp,
        batch: &mut [Append],
        known: &Streams,
    ) -> Result<Vec<bool>> {
        let failovers = self.db.failovers();
        // Nearly always everything passes and nothing has moved, so all is worked out before waiting for the lock.
        let (mut passes, mut changes) = (vec![true; batch.len()], Changes::default());
        let (footprint, indexed, mut draft) = bulk::work_on(batch.len(), || {
            self.project(&mut changes, batch.iter(), known);
            let indexed = self.application.index.changes(batch, stamp.at.date_naive());
            Draft::of(&events_of(batch, &passes)).map(|draft| (Footprint::of(batch, known), indexed, draft))
        })?;
        // Large batches have their own queue, so that a person's act never waits behind all of them.
        let lane = match batch.len() >= BULK {
            true => Some(self.bulk_turn.lock().await),
            false => None,
        };

        let turn = self.turn.lock().await;
        let mut connection = self.db.lock().await?;
        self.db.has_not_failed_over_since(failovers)?;
        let mut recent = self.recent.lock().await;
        recent.catch_up(&mut connection, batch).await?;
        if !footprint.is_some_and(|footprint| recent.clears(&footprint)) {
            passes = conditions::check(&mut connection, &recent, batch).await?;
            let disturbed = disturbed(&mut connection, &recent, batch, &passes, known).await?;
            if !disturbed.is_empty() {
                changes.forget(|subject| disturbed.contains_key(subject));
                self.project(&mut changes, passed(batch.iter(), &passes), &disturbed);
            }
            if passes.contains(&false) {
                draft = Draft::of(&events_of(batch, &passes))?;
            }
        }
        let unnumbered = passed(batch.iter_mut(), &passes).flat_map(|append| &mut append.events);
        let Some(commit) = Commit::after(recent.head(), stamp, unnumbered, draft.contents) else {
            return Ok(passes);
        };
        let events = events_of(batch, &passes);
        commit.insert(&mut connection, &events, draft.records).await?;
        if let Some(unlisted) = unlisted {
            unlisted.take_from(&mut connection, &mut changes, stamp.at).await?;
        }
        changes.apply(&mut connection).await?;
        if let Some(indexed) = indexed {
            indexed.apply(&mut connection, &passes).await?;
        }
        connection.commit().await?;
        unlisted.into_iter().for_each(|unlisted| unlisted.let_go_of(&changes));
        recent.note(events.into_iter(), commit.head());
        self.made(&commit);
        drop((recent, turn));
        if lane.map(drop).is_some() {
            // The next writer has been woken on this thread, and would wait there for the caller's next decisions.
            tokio::task::yield_now().await;
        }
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
                changes.add(self.application, whole, stored.events.len());
            }
        }
    }
}

/// The streams whose precomputed rows are wrong, because they have new events or an append to them failed.
async fn disturbed(
    connection: &mut Connection,
    recent: &Recent,
    batch: &[Append],
    passes: &[bool],
    known: &Streams,
) -> Result<Streams> {
    let (mut suspects, mut failed) = (Vec::new(), foldhash::HashSet::default());
    for (append, &passed) in batch.iter().zip(passes) {
        for Event { subject, .. } in &append.events {
            let stale = known.get(subject).is_none_or(|it| recent.may_have_touched(subject, it.as_of));
            suspects.extend((stale || !passed).then(|| subject.clone()));
            failed.extend((!passed).then_some(subject));
        }
    }
    if suspects.is_empty() || !passes.contains(&true) {
        return Ok(Streams::default());
    }
    let mut disturbed = read::subjects_on(connection, &suspects).await?;
    disturbed.retain(|subject, now| {
        failed.contains(subject) || known.get(subject).is_none_or(|it| it.events.len() != now.events.len())
    });
    Ok(disturbed)
}

fn passed<T>(batch: impl Iterator<Item = T>, passes: &[bool]) -> impl Iterator<Item = T> {
    batch.zip(passes).filter_map(|(append, &passed)| passed.then_some(append))
}

fn events_of<'a>(batch: &'a [Append], passes: &[bool]) -> Vec<&'a Event> {
    passed(batch.iter(), passes).flat_map(|append| &append.events).collect()
}
