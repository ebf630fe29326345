//! What a decision may know, and what it gives back.
//!
//! A decision is a pure function. It asks [`Facts`] for streams and records; where one is not loaded yet it stops
//! there, the executor loads what the whole batch asked for in one read, and the decision runs again. Every stream
//! that it was given then guards its append, so no decision can rest on something that has changed.

use super::{executor::Guard, key_index::KeyIndex, reaction::Reaction};
use crate::{
    Actor, Application, Date, Erasable, Error, Event, Instant, Map, Position, RailName, RecordId, Refusal,
    Result, Settings, Stamp, Stream, Tag,
    store::{Append, Condition, QueryItem, Row, Streams},
};
use std::{cell::RefCell, sync::Arc};

/// A refusal names this many of the things that a colleague did meanwhile.
const CHANGES_TOLD: usize = 3;

pub trait Command: Send + Sync {
    type Outcome: Send;

    fn decide(&self, facts: &Facts) -> Result<Decision<Self::Outcome>>;

    /// Called after the commit, so that an outcome can note the positions of its events.
    fn stored(&self, _outcome: &mut Self::Outcome, _events: &[Event]) {}
}

/// A decision that needs no name of its own, or a view that records nothing.
impl<T: Send, F: Fn(&Facts) -> Result<Decision<T>> + Send + Sync> Command for F {
    type Outcome = T;

    fn decide(&self, facts: &Facts) -> Result<Decision<T>> {
        self(facts)
    }
}

#[derive(Debug)]
pub struct Decision<T = ()> {
    pub events: Vec<Event>,
    pub outcome: T,
}

impl Decision {
    pub fn record(events: impl IntoIterator<Item = Event>) -> Result<Self> {
        Self::with(events, ())
    }

    pub fn nothing() -> Result<Self> {
        Self::record([])
    }
}

impl<T> Decision<T> {
    pub fn with(events: impl IntoIterator<Item = Event>, outcome: T) -> Result<Self> {
        Ok(Self { events: events.into_iter().collect(), outcome })
    }
}

/// The time, the settings and the actor of one batch.
#[derive(Clone, Debug)]
pub struct Context {
    pub now: Instant,
    pub settings: Arc<Settings>,
    pub actor: Arc<Actor>,
    pub team: bool,
    /// The rails that this machine, or on a team store any worker, can reach.
    pub rails: Vec<RailName>,
    /// For work that names no rail. `None` while no rail is set up, or several are and none is the default.
    pub default_rail: Option<RailName>,
}

impl Context {
    pub fn today(&self) -> Date {
        self.settings.day(self.now)
    }
}

/// What has been read, kept from one batch to the next. A stale stream fails its append condition and is read again.
#[derive(Debug, Default)]
pub struct Cache {
    pub subjects: Streams,
    pub(crate) tagged: Streams,
    pub(crate) records: Map<RecordId, Result<Option<Arc<dyn Erasable>>>>,
    pub(crate) stamps: Map<Position, Option<Stamp>>,
    pub(crate) terms: Map<String, Vec<Tag>>,
    pub(crate) keys: Option<KeyIndex>,
    /// How often the database had failed over when this was first used.
    pub(crate) failovers: Option<u64>,
}

impl Cache {
    pub fn of(subjects: Streams) -> Self {
        Self { subjects, ..Self::default() }
    }

    /// Moves some streams over from another cache, unless the two were read from different servers.
    pub fn take_from(&mut self, other: &mut Self, subjects: impl IntoIterator<Item = Tag>) {
        self.failovers = self.failovers.or(other.failovers);
        if self.failovers == other.failovers {
            self.subjects
                .extend(subjects.into_iter().filter_map(|tag| other.subjects.swap_remove_entry(&tag)));
        }
    }

    /// Takes in events that were just stored. Their subjects guarded the append, so nothing lies in between.
    pub(crate) fn learn(&mut self, events: Vec<Event>) {
        for mut event in events {
            event.tags.iter().for_each(|tag| _ = self.tagged.swap_remove(tag));
            if let Some(stream) = self.subjects.get_mut(&event.subject) {
                (event.record, stream.as_of) = (None, event.position);
                if stream.events.is_empty() {
                    // A transfer's stream usually has three events: its opening, a request and the answer.
                    stream.events.reserve_exact(3);
                }
                stream.events.push(event);
            }
        }
    }

    pub(crate) fn forget(&mut self, failed: &Condition) {
        self.keys = None;
        for tag in failed.0.iter().flat_map(|(item, _)| &item.tags) {
            self.subjects.swap_remove(tag);
            self.tagged.swap_remove(tag);
        }
    }
}

#[derive(Debug, Default)]
pub struct Missing {
    pub subjects: Vec<Tag>,
    pub tagged: Vec<Tag>,
    pub records: Vec<RecordId>,
    pub stamps: Vec<Position>,
    pub terms: Vec<String>,
    /// How often the index of keys was asked for.
    pub keys: usize,
}

impl Missing {
    pub fn count(&self) -> usize {
        self.subjects.len()
            + self.tagged.len()
            + self.records.len()
            + self.stamps.len()
            + self.terms.len()
            + self.keys
    }
}

pub struct Facts<'a> {
    context: &'a Context,
    cache: &'a Cache,
    application: &'a Application,
    reactions: Vec<Reaction>,
    guard: Option<&'a dyn Guard>,
    missing: RefCell<Missing>,
    read: RefCell<Vec<(Tag, Position)>>,
}

/// A decision reads the time, settings and actor as if they were facts.
impl std::ops::Deref for Facts<'_> {
    type Target = Context;

    fn deref(&self) -> &Context {
        self.context
    }
}

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum FactRefusal {
    #[error("{who} changed this since you opened it: {what} Look at it again before you act")]
    CaseChanged { who: String, what: String },
}

impl Refusal for FactRefusal {}

fn not_loaded() -> Error {
    Error::broken("NotLoaded", "")
}

impl<'a> Facts<'a> {
    pub(crate) fn new(context: &'a Context, cache: &'a Cache, application: &'a Application) -> Self {
        Self {
            context,
            cache,
            application,
            reactions: application
                .reactions
                .iter()
                .copied()
                .filter(|it| (it.is_on)(&context.settings))
                .collect(),
            guard: None,
            missing: RefCell::default(),
            read: RefCell::default(),
        }
    }

    pub(crate) fn with_guard(self, guard: Option<&'a dyn Guard>) -> Self {
        Self { guard, ..self }
    }

    /// A guard sees what reactions add too, since that can move money as well.
    fn guarded(&self, decision: &mut dyn FnMut() -> Result<Vec<Event>>) -> Result<Vec<Event>> {
        let mut followed = || self.followed(decision()?);
        match self.guard {
            Some(guard) => guard.check(self, &mut followed),
            None => followed(),
        }
    }

    fn followed(&self, mut events: Vec<Event>) -> Result<Vec<Event>> {
        for reaction in &self.reactions {
            let following = (reaction.follow)(self, &events)?;
            events.extend(following);
        }
        Ok(events)
    }

    /// Runs one decision. `None` means that it needs more to be loaded first.
    pub(crate) fn decide(&self, decision: &mut dyn FnMut() -> Result<Vec<Event>>) -> Option<Result<Append>> {
        let missing_before = self.missing.borrow().count();
        self.read.borrow_mut().clear();
        let decided = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.guarded(decision)))
            .unwrap_or_else(|_| Err(Error::broken("DecisionPanicked", "a rule of the program was broken")));
        for event in decided.iter().flatten() {
            self.note_read(&self.cache.subjects, &event.subject, |missing| &mut missing.subjects);
        }
        if self.missing.borrow().count() > missing_before {
            return None;
        }
        Some(decided.and_then(|events| {
            events.iter().try_for_each(|event| self.actor.require(event.by))?;
            let mut read = self.read.borrow_mut();
            read.sort_unstable();
            read.dedup();
            let guards = read.drain(..).map(|(tag, as_of)| (QueryItem::tagged(tag), as_of));
            Ok(Append { events, condition: Condition(guards.collect()) })
        }))
    }

    pub(crate) fn into_missing(self) -> Missing {
        self.missing.into_inner()
    }

    fn note_read(
        &self,
        streams: &'a Streams,
        tag: &Tag,
        list: fn(&mut Missing) -> &mut Vec<Tag>,
    ) -> Option<&'a [Event]> {
        let Some(loaded) = streams.get(tag) else {
            list(&mut self.missing.borrow_mut()).push(tag.clone());
            return None;
        };
        let mut read = self.read.borrow_mut();
        if read.last().is_none_or(|(last, _)| last != tag) {
            read.push((tag.clone(), loaded.as_of));
        }
        Some(&loaded.events)
    }

    /// The events of one subject.
    pub fn stream(&self, subject: &Tag) -> Result<Stream<'a>> {
        let events = self.note_read(&self.cache.subjects, subject, |missing| &mut missing.subjects);
        Ok(Stream::new(subject, events.ok_or_else(not_loaded)?))
    }

    /// Asks for all at once, which takes one read where a loop over [`Self::stream`] would take one for each.
    pub fn streams(&self, subjects: impl IntoIterator<Item = Tag>) -> Result<Vec<Stream<'a>>> {
        let asked: Vec<Result<Stream>> = subjects.into_iter().map(|subject| self.stream(&subject)).collect();
        asked.into_iter().collect()
    }

    /// The events that carry a tag beyond their subject.
    pub fn tagged(&self, tag: &Tag) -> Result<Stream<'a>> {
        let events = self.note_read(&self.cache.tagged, tag, |missing| &mut missing.tagged);
        Ok(Stream::new(tag, events.ok_or_else(not_loaded)?))
    }

    /// `None` if the event has no record, or it was erased.
    pub fn stored_record(&self, id: RecordId) -> Result<Option<&'a Arc<dyn Erasable>>> {
        match self.cache.records.get(&id) {
            Some(record) => record.as_ref().map(Option::as_ref).map_err(Error::clone),
            None => {
                self.missing.borrow_mut().records.push(id);
                Err(not_loaded())
            }
        }
    }

    /// The subjects that have ever had a record under a search term. It guards nothing, so read each one's stream.
    pub fn subjects_by_term(&self, term: &str) -> Result<&'a [Tag]> {
        self.cache.terms.get(term).map(Vec::as_slice).ok_or_else(|| {
            self.missing.borrow_mut().terms.push(term.into());
            not_loaded()
        })
    }

    /// Asks for the index of [`KeyedEvents`] early, so that it comes with the first read.
    pub fn expect_keys(&self) {
        self.missing.borrow_mut().keys += usize::from(self.cache.keys.is_none());
    }

    /// The subjects of the [`KeyedEvents`] that have this key. Any new one must carry `group`, which guards the append.
    pub fn subjects_by_key(&self, key: u64, group: &Tag) -> Result<&'a [Tag]> {
        self.expect_keys();
        let index = self.cache.keys.as_ref().ok_or_else(not_loaded)?;
        self.read.borrow_mut().push((group.clone(), index.as_of));
        Ok(index.get(key))
    }

    /// The settings, read so that a change to them guards the append.
    pub fn stored_settings(&self) -> Result<Settings> {
        (self.application.settings)(&self.stream(&Settings::subject())?)
    }

    /// Who recorded an event, and when.
    pub fn stamp(&self, position: Position) -> Result<&'a Stamp> {
        match self.cache.stamps.get(&position) {
            Some(stamp) => stamp
                .as_ref()
                .ok_or_else(|| Error::broken("StoreDamaged", format!("event {position} has no commit"))),
            None => {
                self.missing.borrow_mut().stamps.push(position);
                Err(not_loaded())
            }
        }
    }

    /// The row that a subject has now, worked out from its events.
    pub fn row(&self, subject: &Tag) -> Result<Option<Row>> {
        Ok(crate::store::row_of(self.application, &self.stream(subject)?))
    }

    /// Refuses, saying who did what, if a subject has moved on from the version that a person saw.
    pub fn unchanged_since(&self, subject: &Tag, seen: Option<u32>) -> Result<()> {
        let events = self.stream(subject)?.events;
        match seen.map(|seen| seen as usize) {
            // A version that the subject has not reached comes from before a restore.
            Some(seen) if seen > events.len() => {
                self.refuse_changes(&events[events.len().saturating_sub(1)..])
            }
            Some(seen) => self.refuse_changes(&events[seen..]),
            None => Ok(()),
        }
    }

    /// Refuses if there are any changes. The message prefers a colleague's acts to an automation's follow-ups.
    pub fn refuse_changes(&self, changes: &[&Event]) -> Result<()> {
        let Some(latest) = changes.last() else { return Ok(()) };
        let stamps: Vec<Result<&Stamp>> = changes.iter().map(|event| self.stamp(event.position)).collect();
        let stamps = stamps.into_iter().collect::<Result<Vec<_>>>()?;
        let sentence = |event: &Event| self.application.families.sentence(event, self.settings.zone);
        let Some(person) = stamps.iter().rfind(|stamp| stamp.automation.is_none()) else {
            return Err(FactRefusal::CaseChanged { who: "Owed".into(), what: sentence(latest) }.into());
        };
        let theirs = (changes.iter().zip(&stamps))
            .filter(|(_, stamp)| stamp.automation.is_none() && stamp.actor == person.actor);
        let mut what: Vec<String> =
            theirs.rev().take(CHANGES_TOLD).map(|(event, _)| sentence(event)).collect();
        what.reverse();
        Err(FactRefusal::CaseChanged { who: person.actor.clone(), what: what.join(" ") }.into())
    }
}
