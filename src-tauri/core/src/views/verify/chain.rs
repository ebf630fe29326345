//! The log in order: no gaps, every event in a commit, every digest as it was, every tag indexed.

use super::{Breach, EVENTS_PER_PAGE, Finding, Halt, Verifier};
use engine::{
    Event, Result,
    store::{Commit, Contents, Head, Seal},
};

const COMMITS_PER_PAGE: usize = 4096;

impl Verifier<'_> {
    pub(super) async fn chain(&mut self) -> Result<(), Halt> {
        let (mut reached, mut tags) = (Head::default(), 0);
        while reached.position < self.result.head_position {
            let commits = self.snapshot.commits(reached.position, COMMITS_PER_PAGE).await?;
            let part_of = |commit: &Commit| commit.last_position / EVENTS_PER_PAGE as i64;
            for commits in commits.chunk_by(|a, b| part_of(a) == part_of(b)) {
                let through = commits[commits.len() - 1].last_position;
                let events = self.snapshot.log(reached.position, through).await?;
                let seals = self.snapshot.seals(reached.position, through).await?;
                self.records.in_order(&events, &seals)?;
                let mut rest = &events[..];
                for commit in commits {
                    let own;
                    (own, rest) =
                        rest.split_at(rest.partition_point(|event| event.position <= commit.last_position));
                    follows(&reached, commit, own, &seals)?;
                    reached = Head { position: commit.last_position, digest: commit.digest.clone() };
                    self.count(commit, own);
                }
                let (unindexed, count) = self.snapshot.unindexed(&events).await?;
                if let Some(position) = unindexed {
                    let message = format!("A tag of event {position} is missing from the index of tags.");
                    return Err(Finding::at(position, Breach::TagIndexWrong, message).into());
                }
                tags += count;
                self.advance(reached.position);
            }
        }
        Ok(self.end_of_chain(tags).await?.map_or(Ok(()), Err)?)
    }

    fn count(&mut self, commit: &Commit, events: &[Event]) {
        (self.result.commits, self.result.events) = (self.result.commits + 1, commit.last_position);
        if self.noted.as_ref().is_some_and(|noted| commit.digest.starts_with(noted)) {
            self.result.noted_position = Some(commit.last_position);
        }
        for event in events {
            self.promises.in_order(event);
            self.covers.in_order(event, commit);
        }
    }

    async fn end_of_chain(&mut self, tags: i64) -> Result<Option<Finding>, Halt> {
        if let Some(position) = self.snapshot.event_outside_commits().await? {
            let message =
                format!("Event {position} belongs to no commit: its commit was removed, or it was added.");
            return Ok(Some(Finding::at(position, Breach::ChainBroken, message)));
        }
        if let Some(noted) = self.noted.as_ref().filter(|_| self.result.noted_position.is_none()) {
            let message = format!(
                "No commit has the digest {noted}. Since it was noted, commits were removed or rewritten, \
                 unless it is mistyped or another store's."
            );
            return Ok(Some(Finding::new(Breach::NotedDigestMissing, message)));
        }
        let strays = self.snapshot.tags_indexed().await? - tags;
        let message = format!("The index of tags has entries that no event has ({strays}).");
        Ok((strays != 0).then(|| Finding::new(Breach::TagIndexWrong, message)))
    }
}

/// `events` are all that are stored after `before`, up to the commit's end.
fn follows(before: &Head, commit: &Commit, events: &[Event], seals: &[Seal]) -> Result<(), Finding> {
    let (next, first, last) = (before.position + 1, commit.first_position, commit.last_position);
    let broken = |position, message| Err(Finding::at(position, Breach::ChainBroken, message));
    let present =
        events.iter().zip(first..).take_while(|(event, position)| event.position == *position).count();
    let (who, when) = (&commit.stamp.actor, commit.stamp.at);
    if first > next {
        broken(next, format!("No commit holds events {next} to {}: a commit was removed.", first - 1))
    } else if first < next {
        broken(first, format!("Two commits claim event {first}."))
    } else if first + present as i64 <= last {
        broken(first + present as i64, format!("Event {} was removed.", first + present as i64))
    } else if Contents::of(events, |event| Seal::digest_for(seals, event)).digest(before, &commit.stamp)
        != commit.digest
    {
        let which =
            if first == last { format!("event {first}") } else { format!("events {first} to {last}") };
        broken(
            first,
            format!("The commit of {which} ({who}, {when}) was changed: it no longer matches its digest."),
        )
    } else if who.is_empty() {
        Err(Finding::at(first, Breach::Unexplained, format!("The commit of event {first} has no actor.")))
    } else {
        Ok(())
    }
}
