//! The facts as they will be once a decision's events are stored.

use crate::{
    domain::{Cover, EventRecords, Person, Policy, PolicyFacts, PolicyId},
    payments::{Direction, Transfer},
    registry::APPLICATION,
    slices::account::DifferenceEvent,
};
use engine::{
    Event, Facts, RecordId, Result, Stream, Tag,
    store::{Row, row_of},
};
use indexmap::IndexMap;

pub(super) struct After<'a> {
    pub facts: &'a Facts<'a>,
    pub events: &'a [Event],
    /// Each subject that the decision touches, with its new events at the end.
    touched: IndexMap<Tag, Stream<'a>>,
}

pub(super) fn brings_a_person(event: &Event) -> bool {
    event.new_person().is_some()
}

impl<'a> After<'a> {
    pub fn new(facts: &'a Facts<'a>, events: &'a [Event]) -> Result<Self> {
        let mut touched: IndexMap<Tag, Stream> = IndexMap::new();
        for (stream, event) in
            facts.streams(events.iter().map(|it| it.subject.clone()))?.into_iter().zip(events)
        {
            touched.entry(event.subject.clone()).or_insert(stream).events.push(event);
        }
        Ok(Self { facts, events, touched })
    }

    pub fn subjects(&self) -> impl Iterator<Item = &Tag> {
        self.touched.keys()
    }

    fn stream(&self, subject: &Tag) -> Result<Stream<'a>> {
        self.touched.get(subject).cloned().map_or_else(|| self.facts.stream(subject), Ok)
    }

    pub fn row(&self, subject: &Tag) -> Result<Option<Row>> {
        Ok(row_of(&APPLICATION, &self.stream(subject)?))
    }

    /// A case whose events cannot be read must still be workable, so this and the next give nothing for it.
    pub fn policy(&self, id: &PolicyId) -> Result<Option<Policy>> {
        Ok(Policy::fold(&self.stream(&id.tag())?).ok().flatten())
    }

    pub fn transfer(&self, subject: &Tag) -> Result<Option<Transfer>> {
        let stream = self.stream(subject)?;
        Ok(Direction::of(subject).and_then(|_| Transfer::fold(&stream).ok().flatten()))
    }

    /// From the first day to the last of the differences that a policy's row lists.
    pub fn listed_cover(&self, subject: &Tag) -> Result<Option<Cover>> {
        let covers = DifferenceEvent::open(&self.stream(subject)?)?.iter().map(|difference| difference.cover);
        Ok(covers.reduce(|all, more| Cover { from: all.from.min(more.from), to: all.to.max(more.to) }))
    }

    /// The person in a subject's record. A record that is not stored yet has the id 0, and lies with its event.
    pub fn person(&self, subject: &Tag, record: RecordId) -> Result<Option<&'a Person>> {
        if record != 0 {
            return Ok(self.facts.person(record).ok().flatten());
        }
        let events = self.stream(subject)?.events;
        Ok(events.into_iter().rev().find_map(|event| event.new_person()))
    }
}
