//! An event as it is stored, and the families that give it meaning.

use crate::{Erasable, Error, Position, Result, Role, Tag};
use chrono_tz::Tz;
use compact_str::CompactString;
use serde::{Serialize, de::DeserializeOwned};
use std::{
    any::Any,
    sync::{Arc, OnceLock},
};

/// One stored event type: its name, the variant that holds it, what it may be about and who may record it.
#[derive(Debug)]
pub struct Kind {
    pub name: &'static str,
    pub variant: &'static str,
    /// The kinds of subject that it may be recorded on. The database and `verify` hold it to them.
    pub subjects: &'static [&'static str],
    /// Any one of these roles will do.
    pub by: &'static [Role],
    /// The kinds of tag, beyond the subject, that staff and supervisors may put on it.
    pub tags: &'static [&'static str],
}

impl Kind {
    /// A type that is named after its variant.
    pub const fn new(name: &'static str, subjects: &'static [&'static str], by: &'static [Role]) -> Self {
        Self::on(subjects, name, name, by)
    }

    /// For a variant that is stored under several names, each on its own kinds of subject.
    pub const fn on(
        subjects: &'static [&'static str],
        variant: &'static str,
        name: &'static str,
        by: &'static [Role],
    ) -> Self {
        Self { name, variant, subjects, by, tags: &[] }
    }

    fn admits(&self, subject: &Tag) -> bool {
        self.subjects.contains(&subject.kind()) || [WITH_ROWS, CLOSED_BY_HAND].contains(&self.subjects)
    }

    pub const fn tagged(self, tags: &'static [&'static str]) -> Self {
        Self { tags, ..self }
    }
}

/// Stands for every kind of subject that the application gives rows.
pub const WITH_ROWS: &[&str] = &["(with rows)"];
/// Stands for the kinds of subject with rows that a person may close, and that have no closing events of their own.
pub const CLOSED_BY_HAND: &[&str] = &["(closed by hand)"];

pub const BY_STAFF: &[Role] = &[Role::Staff];
pub const BY_SUPERVISOR: &[Role] = &[Role::Supervisor];
pub const BY_ADMIN: &[Role] = &[Role::Admin];
pub const BY_WORKER: &[Role] = &[Role::Worker];
pub const BY_WORKER_OR_STAFF: &[Role] = &[Role::Worker, Role::Staff];
pub const BY_WORKER_OR_ADMIN: &[Role] = &[Role::Worker, Role::Admin];

/// An enum of events that belong together. Every variant has braces, even without fields: `Held {}`.
pub trait Family: Serialize + DeserializeOwned + Send + Sync + 'static {
    const KINDS: &'static [Kind];

    /// What the timeline says.
    fn sentence(&self, subject: &Tag, zone: Tz) -> String;

    /// Tags beyond the subject. Events that a run writes by the million have none.
    fn tags(&self, _subject: &Tag) -> Vec<Tag> {
        Vec::new()
    }

    fn on(self, subject: &Tag) -> Event {
        let mut json = Vec::with_capacity(256);
        serde_json::to_writer(&mut json, &self).expect("events hold only plain data");
        let json = str::from_utf8(&json).expect("JSON is UTF-8");
        let (variant, data) = json[2..json.len() - 1].split_once('"').expect("a variant holds named fields");
        let kind = (Self::KINDS.iter())
            .find(|kind| kind.variant == variant && kind.admits(subject))
            .unwrap_or_else(|| panic!("{variant} is not declared for a {}", subject.kind()));
        let mut event = Event::raw(
            CompactString::const_new(kind.name),
            subject.clone(),
            self.tags(subject),
            data[1..].into(),
        );
        debug_assert!(
            event.tags.iter().all(|tag| kind.tags.contains(&tag.kind()))
                || !kind.by.iter().any(|role| matches!(role, Role::Staff | Role::Supervisor)),
            "{} must declare its tags with Kind::tagged, or PostgreSQL refuses it from staff",
            kind.name
        );
        event.by = kind.by;
        event.decoded = OnceLock::from(Box::new(self) as Box<dyn Any + Send + Sync>);
        event
    }
}

/// An event that is being decided has no position yet, and comes after all that have one.
pub fn in_order(position: Position) -> Position {
    if position == 0 { Position::MAX } else { position }
}

#[derive(Debug)]
pub struct Event {
    /// Zero until it is stored.
    pub position: Position,
    pub name: CompactString,
    pub subject: Tag,
    pub tags: Vec<Tag>,
    /// A JSON object.
    pub data: String,
    /// Who may record it. Known only before it is stored.
    pub by: &'static [Role],
    /// The erasable record to store beside the event.
    pub record: Option<Arc<dyn Erasable>>,
    /// A run reads each event several times, so it is parsed once.
    decoded: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Event {
    pub fn raw(name: impl Into<CompactString>, subject: Tag, tags: Vec<Tag>, data: String) -> Self {
        Self {
            position: 0,
            name: name.into(),
            subject,
            tags,
            data,
            by: &[],
            record: None,
            decoded: OnceLock::new(),
        }
    }

    pub fn with(mut self, record: impl Erasable) -> Self {
        self.record = Some(Arc::new(record));
        self
    }

    pub fn all_tags(&self) -> impl Iterator<Item = &Tag> {
        std::iter::once(&self.subject).chain(&self.tags)
    }

    /// This event as a member of a family, or `None` if it belongs to another.
    pub fn get<F: Family>(&self) -> Result<Option<&F>> {
        if self.decoded.get().is_none() {
            let Some(kind) = F::KINDS.iter().find(|kind| kind.name == self.name) else { return Ok(None) };
            let decoded: F = serde_json::from_str(&["{\"", kind.variant, "\":", &self.data, "}"].concat())
                .map_err(|cause| {
                    Error::broken("UnreadableEvent", format!("event {}: {cause}", self.position))
                })?;
            self.decoded.get_or_init(|| Box::new(decoded));
        }
        Ok(self.decoded.get().and_then(|decoded| decoded.downcast_ref()))
    }
}

/// The events of one subject or tag, oldest first. The last of them may not be stored yet.
#[derive(Clone, Debug)]
pub struct Stream<'a> {
    pub tag: Tag,
    pub events: Vec<&'a Event>,
}

impl<'a> Stream<'a> {
    pub fn new(tag: &Tag, events: impl IntoIterator<Item = &'a Event>) -> Self {
        Self { tag: tag.clone(), events: events.into_iter().collect() }
    }

    /// The members of one family, each with the event that holds it.
    pub fn of<F: Family>(&self) -> impl Iterator<Item = Result<(&'a Event, &'a F)>> {
        self.events
            .iter()
            .filter_map(|&event| event.get::<F>().map(|got| got.map(|it| (event, it))).transpose())
    }

    /// How the stream read before an event, which may be of any subject.
    pub fn before(&self, event: &Event) -> Self {
        Self::new(&self.tag, self.events.iter().copied().take_while(|it| it.position < event.position))
    }

    /// How the stream will read once a decision's events are stored.
    pub fn followed_by<'b>(&self, new: &'b [Event]) -> Stream<'b>
    where
        'a: 'b,
    {
        Stream::new(
            &self.tag,
            self.events.iter().copied().chain(new.iter().filter(|e| e.subject == self.tag)),
        )
    }

    /// Grows with every event, so it tells whether anything happened since a person looked.
    pub fn version(&self) -> u32 {
        self.events.len() as u32
    }
}

impl Clone for Event {
    fn clone(&self) -> Self {
        let plain = Self::raw(self.name.clone(), self.subject.clone(), self.tags.clone(), self.data.clone());
        Self { position: self.position, by: self.by, record: self.record.clone(), ..plain }
    }
}
