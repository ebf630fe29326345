//! Queries and append conditions, as dcb.events defines them. A batch's conditions are checked once nobody else can
//! commit before it.

use super::{
    append::Append,
    commits::{self, Head},
    read::{self, Streams},
    sql::Connection,
};
use crate::{Event, Map, Position, Result, Tag};
use smallvec::SmallVec;
use std::hash::BuildHasher;

/// Matches an event that has any of the types and all of the tags. An empty list matches all.
#[derive(Clone, Debug, Default)]
pub struct QueryItem {
    pub types: Vec<String>,
    pub tags: SmallVec<[Tag; 1]>,
}

impl QueryItem {
    pub fn tagged(tag: Tag) -> Self {
        Self { types: Vec::new(), tags: [tag].into() }
    }

    pub fn matches(&self, event: &Event) -> bool {
        (self.types.is_empty() || self.types.iter().any(|name| *name == event.name))
            && self.tags.iter().all(|tag| event.all_tags().any(|own| own == tag))
    }
}

/// Matches an event that any of its items matches.
pub type Query = Vec<QueryItem>;

/// An append fails if an event matching one of these items lies after that item's position. Each item has its
/// own, because a decision may read its streams at different times.
#[derive(Clone, Debug, Default)]
pub struct Condition(pub Vec<(QueryItem, Position)>);

impl Condition {
    pub fn new(query: Query, after: Position) -> Self {
        Self(query.into_iter().map(|item| (item, after)).collect())
    }
}

/// How many of the latest events are remembered: several batches of a run.
const EVENTS_REMEMBERED: Position = 80_000;

/// Which tags the latest events carried. It can prove without a read that a condition holds, never that it fails.
#[derive(Default)]
pub(super) struct Recent {
    /// Everything after this position, up to the head, is in `touched`.
    after: Position,
    head: Head,
    touched: Map<u64, Position>,
}

impl Recent {
    pub(super) fn head(&self) -> &Head {
        &self.head
    }

    /// Takes in what other processes appended, unless looking a batch's tags up in the index is cheaper.
    pub(super) async fn catch_up(&mut self, connection: &mut Connection, batch: &[Append]) -> Result<()> {
        let head = commits::head(connection).await?;
        let guards: usize = batch.iter().map(|append| append.condition.0.len()).sum();
        let unseen = head.position - self.head.position;
        // After a restore, the remembered positions may hold other events.
        if (1..=guards as Position * 2).contains(&unseen) && commits::holds(connection, &self.head).await? {
            let events = read::log_on(connection, self.head.position, head.position).await?;
            self.note(events.iter(), head);
        } else if self.head != head {
            (self.after, self.head, self.touched) = (head.position, head, Map::default());
        }
        Ok(())
    }

    pub(super) fn note<'a>(&mut self, events: impl Iterator<Item = &'a Event>, head: Head) {
        for event in events {
            for tag in event.all_tags() {
                self.touched.insert(key(tag), event.position);
            }
        }
        if head.position - self.after > 2 * EVENTS_REMEMBERED {
            self.after = head.position - EVENTS_REMEMBERED;
            self.touched.retain(|_, position| *position > self.after);
        }
        self.head = head;
    }

    pub(super) fn may_have_touched(&self, tag: &Tag, after: Position) -> bool {
        self.may_hold(key(tag), after)
    }

    fn may_hold(&self, key: u64, after: Position) -> bool {
        after < self.head.position
            && (after < self.after || self.touched.get(&key).is_some_and(|&last| last > after))
    }

    /// Whether the whole batch passes, and its rows are as foreseen. A `false` only says that it has to be checked.
    pub(super) fn clears(&self, footprint: &Footprint) -> bool {
        !footprint.0.iter().any(|&(key, after)| self.may_hold(key, after))
    }
}

/// Two tags that share a key only cause a read.
fn key(tag: &Tag) -> u64 {
    foldhash::fast::FixedState::default().hash_one(tag)
}

/// The tags that a batch read, each with the position up to which it was read. It is worked out before the lock is
/// taken. A batch has no footprint if its appends may conflict, or if its conditions use more than tags.
pub(super) struct Footprint(Vec<(u64, Position)>);

impl Footprint {
    pub(super) fn of(batch: &[Append], known: &Streams) -> Option<Self> {
        let mut written = foldhash::HashSet::default();
        written.reserve(batch.len());
        let mut tags = Vec::with_capacity(3 * batch.len());
        for append in batch {
            for (item, after) in &append.condition.0 {
                let guarded = key(item.tags.first()?);
                if written.contains(&guarded) {
                    return None;
                }
                tags.push((guarded, *after));
            }
            for event in &append.events {
                tags.push((key(&event.subject), known.get(&event.subject)?.as_of));
                written.extend(event.all_tags().map(key));
            }
        }
        Some(Self(tags))
    }
}

/// Whether each append passes, given the stored events and those of the appends that passed before it.
pub(super) async fn check(
    connection: &mut Connection,
    recent: &Recent,
    batch: &[Append],
) -> Result<Vec<bool>> {
    let suspects: Vec<&(QueryItem, Position)> = (batch.iter().flat_map(|append| &append.condition.0))
        .filter(|(item, after)| {
            *after < recent.head.position && item.tags.iter().all(|tag| recent.may_have_touched(tag, *after))
        })
        .collect();
    let stored = match suspects.iter().map(|(_, after)| *after).min() {
        Some(after) => {
            read::candidates(connection, suspects.iter().map(|(item, _)| item).collect(), after).await?
        }
        None => Vec::new(),
    };
    let mut seen = Seen::default();
    seen.by_tag.reserve(batch.len());
    stored.iter().for_each(|event| seen.add(event, event.position));
    let passes = batch.iter().map(|append| {
        let passes = !append.condition.0.iter().any(|(item, after)| seen.any_after(item, *after));
        append.events.iter().filter(|_| passes).for_each(|event| seen.add(event, Position::MAX));
        passes
    });
    Ok(passes.collect())
}

/// Events with their positions. The batch's own events sort after all stored ones.
#[derive(Default)]
struct Seen<'a> {
    all: Vec<(&'a Event, Position)>,
    by_tag: Map<&'a Tag, SmallVec<[(&'a Event, Position); 1]>>,
}

impl<'a> Seen<'a> {
    fn add(&mut self, event: &'a Event, position: Position) {
        self.all.push((event, position));
        event.all_tags().for_each(|tag| self.by_tag.entry(tag).or_default().push((event, position)));
    }

    fn any_after(&self, item: &QueryItem, after: Position) -> bool {
        let candidates = item
            .tags
            .first()
            .map_or(Some(&self.all[..]), |tag| self.by_tag.get(tag).map(|events| &events[..]));
        (candidates.into_iter().flatten()).any(|&(event, position)| position > after && item.matches(event))
    }
}
