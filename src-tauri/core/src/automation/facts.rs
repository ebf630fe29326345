//! What a decision may know, and what it gives back.
//!
//! A decision is a pure function. It asks [`Facts`] for streams and records; where one is not loaded yet it stops
//! there, the clerk loads what the whole batch asked for in one read, and the decision runs again. Every stream
//! that it was given then guards its append, so no decision can rest on something that has changed.

use super::{Guard, Sequel, Sequels, stop_index::StopIndex};
use crate::{
    domain::{
        account::Person,
        actor::{Actor, Stamp},
        calendar::{Date, Instant},
        error::{Error, Invalid, Refusal, Result},
        event::{Event, Stream},
        families,
        ids::{PolicyId, Position, Tag},
        payment_method::MethodKey,
        policy::Policy,
        rail::{KnownRail, RailName},
        record::{Record, RecordId},
        run::Schedule,
        settings::{APPROVALS, Settings},
        transfer::{Direction, Transfer},
    },
    store::{Append, Condition, Map, Projection, QueryItem, Row, Streams},
};
use std::{cell::RefCell, sync::Arc};

/// A refusal names this many of the things that a colleague did meanwhile.
const CHANGES_TOLD: usize = 3;

pub trait Command: Send + Sync {
    type Outcome: Send;

    fn decide(&self, facts: &Facts) -> Result<Decision<Self::Outcome>>;

    /// Lets an outcome learn the positions of its events.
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
    /// For premiums that name no rail. `None` while no rail is set up, or several are and none is the default.
    pub default_rail: Option<RailName>,
}

impl Context {
    pub fn today(&self) -> Date {
        self.settings.day(self.now)
    }

    /// The rail for what names none. If the default rail only refunds, a payout to an IBAN needs another.
    pub fn rail_for(&self, direction: Direction) -> Option<RailName> {
        let pays_out = |rail: &RailName| !rail.terms().only_refunds;
        match direction {
            Direction::Collect => self.default_rail,
            Direction::PayOut => self.default_rail.iter().chain(&self.rails).copied().find(pays_out),
        }
    }

    /// Whether risky things need a second person.
    pub fn needs_approvals(&self) -> bool {
        self.team && self.settings.is_on(&APPROVALS)
    }
}

/// What has been read. It can be carried from one batch to the next: what has gone stale fails its condition,
/// and is read again.
#[derive(Debug, Default)]
pub struct Cache {
    pub subjects: Streams,
    pub(super) tagged: Streams,
    pub(super) records: Map<RecordId, Result<Option<Record>>>,
    pub(super) stamps: Map<Position, Option<Stamp>>,
    pub(super) terms: Map<String, Vec<Tag>>,
    pub(super) stops: Option<StopIndex>,
}

impl Cache {
    pub fn of(subjects: Streams) -> Self {
        Self { subjects, ..Self::default() }
    }

    /// Takes in events that were just stored. Their subjects guarded the append, so nothing lies in between.
    pub(super) fn learn(&mut self, events: Vec<Event>) {
        for mut event in events {
            event.tags.iter().for_each(|tag| _ = self.tagged.swap_remove(tag));
            if let Some(stream) = self.subjects.get_mut(&event.subject) {
                (event.record, stream.as_of) = (None, event.position);
                if stream.events.is_empty() {
                    // Falling due, the request and its answer.
                    stream.events.reserve_exact(3);
                }
                stream.events.push(event);
            }
        }
    }

    pub(super) fn forget(&mut self, failed: &Condition) {
        self.stops = None;
        for tag in failed.0.iter().flat_map(|(item, _)| &item.tags) {
            self.subjects.swap_remove(tag);
            self.tagged.swap_remove(tag);
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Missing {
    pub subjects: Vec<Tag>,
    pub tagged: Vec<Tag>,
    pub records: Vec<RecordId>,
    pub stamps: Vec<Position>,
    pub terms: Vec<String>,
    /// How often the index of stops was asked for.
    pub stops: usize,
}

impl Missing {
    pub fn count(&self) -> usize {
        self.subjects.len()
            + self.tagged.len()
            + self.records.len()
            + self.stamps.len()
            + self.terms.len()
            + self.stops
    }
}

pub struct Facts<'a> {
    context: &'a Context,
    cache: &'a Cache,
    projection: &'a dyn Projection,
    sequels: Vec<&'static dyn Sequel>,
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
    #[error("this policyholder's personal data has been erased")]
    PersonErased,
}

impl Refusal for FactRefusal {}

fn not_loaded() -> Error {
    Error::broken("NotLoaded", "")
}

impl<'a> Facts<'a> {
    pub(super) fn new(context: &'a Context, cache: &'a Cache, projection: &'a dyn Projection) -> Self {
        Self {
            context,
            cache,
            projection,
            sequels: Vec::new(),
            guard: None,
            missing: RefCell::default(),
            read: RefCell::default(),
        }
    }

    pub(super) fn with_sequels(self, sequels: Sequels) -> Self {
        Self {
            sequels: sequels.iter().copied().filter(|sequel| sequel.is_on(&self.settings)).collect(),
            ..self
        }
    }

    pub(super) fn with_guard(self, guard: Option<&'a dyn Guard>) -> Self {
        Self { guard, ..self }
    }

    /// A guard sees what sequels add too, since that can move money as well.
    fn guarded(&self, decision: &mut dyn FnMut() -> Result<Vec<Event>>) -> Result<Vec<Event>> {
        let mut followed = || self.followed(decision()?);
        match self.guard {
            Some(guard) => guard.check(self, &mut followed),
            None => followed(),
        }
    }

    fn followed(&self, mut events: Vec<Event>) -> Result<Vec<Event>> {
        for sequel in &self.sequels {
            let following = sequel.follow(self, &events)?;
            events.extend(following);
        }
        Ok(events)
    }

    /// Runs one decision. `None` means that it needs more to be loaded first.
    pub(super) fn decide(&self, decision: &mut dyn FnMut() -> Result<Vec<Event>>) -> Option<Result<Append>> {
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

    pub(super) fn into_missing(self) -> Missing {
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
    pub fn record(&self, id: RecordId) -> Result<Option<&'a Record>> {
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

    /// Asks for the index of stops early, so that it comes with the first read.
    pub fn expect_stops(&self) {
        self.missing.borrow_mut().stops += usize::from(self.cache.stops.is_none());
    }

    /// The stops of any payment method with this key, resumed or not.
    pub fn stops_under(&self, key: MethodKey) -> Result<&'a [Tag]> {
        self.expect_stops();
        let index = self.cache.stops.as_ref().ok_or_else(not_loaded)?;
        self.read.borrow_mut().push((key.group().tag().clone(), index.as_of));
        Ok(index.get(key))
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

    /// Whether a person recorded any of these events themselves, and not through an automation.
    pub fn recorded_any(&self, login: &str, positions: &[Position]) -> Result<bool> {
        let stamps: Vec<Result<&Stamp>> = positions.iter().map(|&position| self.stamp(position)).collect();
        let stamps = stamps.into_iter().collect::<Result<Vec<_>>>()?;
        Ok(stamps.iter().any(|stamp| stamp.automation.is_none() && stamp.actor == login))
    }

    /// `None` once erased.
    pub fn person(&self, id: RecordId) -> Result<Option<&'a Person>> {
        Ok(self.record(id)?.and_then(|record| record.person.as_deref()))
    }

    /// The row that a subject has now, worked out from its events.
    pub fn row(&self, subject: &Tag) -> Result<Option<Row>> {
        Ok(crate::store::row_of(self.projection, &self.stream(subject)?))
    }

    pub fn policy(&self, id: &PolicyId) -> Result<Policy> {
        Policy::fold(&self.stream(&id.tag())?)?.ok_or_else(|| Invalid::UnknownId(id.to_string()).into())
    }

    pub fn transfer(&self, subject: &Tag) -> Result<Transfer> {
        Transfer::fold(&self.stream(subject)?)?.ok_or_else(|| Invalid::UnknownId(subject.id()).into())
    }

    /// Nothing new begins on an erased policy, since it would bring the person back.
    pub fn not_erased(&self, policy: &Policy) -> Result<()> {
        if policy.erased { Err(FactRefusal::PersonErased.into()) } else { Ok(()) }
    }

    /// The record that holds a policy's person now.
    pub fn person_record(&self, policy: &Policy) -> Result<&'a Record> {
        self.record(policy.record)?.filter(|_| !policy.erased).ok_or_else(|| FactRefusal::PersonErased.into())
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

    /// Refuses if there are any. What a colleague did is told rather than what an automation then made of it.
    pub fn refuse_changes(&self, changes: &[&Event]) -> Result<()> {
        let Some(latest) = changes.last() else { return Ok(()) };
        let stamps: Vec<Result<&Stamp>> = changes.iter().map(|event| self.stamp(event.position)).collect();
        let stamps = stamps.into_iter().collect::<Result<Vec<_>>>()?;
        let sentence = |event: &Event| families::sentence(event, self.settings.zone);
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

    pub fn schedule(&self) -> Result<Schedule> {
        Schedule::fold(&self.tagged(&Schedule::tag())?)
    }

    /// A policy's collections, oldest first. This grows with the store's age, so no step of a run uses it.
    pub fn collections_of(&self, policy: &PolicyId) -> Result<Vec<Stream<'a>>> {
        let mut streams = self.streams(self.schedule()?.started().map(|period| policy.collection(period)))?;
        streams.retain(|stream| !stream.events.is_empty());
        Ok(streams)
    }

    /// The payouts, discrepancies and other subjects that concern a policy, oldest first.
    pub fn concerning(&self, policy: &PolicyId) -> Result<Vec<Stream<'a>>> {
        self.streams(self.tagged(&policy.concerning_tag())?.events.iter().map(|event| event.subject.clone()))
    }

    pub fn premiums_of(&self, policy: &PolicyId) -> Result<Vec<Transfer>> {
        self.collections_of(policy)?.iter().filter_map(|stream| Transfer::fold(stream).transpose()).collect()
    }

    pub fn payouts_of(&self, policy: &PolicyId) -> Result<Vec<Transfer>> {
        let streams = self.concerning(policy)?;
        let payouts = streams.iter().filter(|stream| Direction::of(&stream.tag) == Some(Direction::PayOut));
        payouts.filter_map(|stream| Transfer::fold(stream).transpose()).collect()
    }
}
