//! Records hold what must be erasable: names, accounts, notes and raw outside messages.
//!
//! A record is stored with the event that brings it in, and that event's position is its id. It is never edited.

use super::{person::Person, search_terms::terms_of};
use chrono_tz::Tz;
use easy_ext::ext;
use engine::{BY_ADMIN, Erasable, Event, Family, Invalid, Kind, RecordId, Result, Tag, WITH_ROWS};
use serde::{Deserialize, Serialize};
use std::{any::Any, sync::Arc};

pub const NOTE_CHARACTERS_MAX: usize = 4000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub person: Option<Arc<Person>>,
    /// The values last imported, where a person has since corrected them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imported: Option<Arc<Person>>,
    /// A reason or note in somebody's own words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// An outside message or a bank file, as it came or went.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub raw: Option<String>,
}

impl Record {
    pub fn person(person: Person) -> Self {
        Self { person: Some(person.into()), ..Self::default() }
    }

    pub fn raw(text: String) -> Self {
        Self { raw: Some(text), ..Self::default() }
    }

    /// Refuses a reason that is empty or too long.
    pub fn note(text: &str) -> Result<Self, Invalid> {
        match text.trim() {
            "" => Err(Invalid::ReasonRequired),
            text if text.chars().count() > NOTE_CHARACTERS_MAX => {
                Err(Invalid::InvalidText(format!("the text is longer than {NOTE_CHARACTERS_MAX} characters")))
            }
            text => Ok(Self { note: Some(text.into()), ..Self::default() }),
        }
    }
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
pub enum RedactionEvent {
    /// One of several people in a record is erased. This event's record holds what is left.
    RecordRedacted { record: RecordId },
    /// Erases the records of a closed row that has a person of its own.
    RecordsErased { records: Vec<RecordId> },
}

impl Family for RedactionEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("RecordRedacted", &["bankfile", "bankpart"], BY_ADMIN),
        Kind::new("RecordsErased", WITH_ROWS, BY_ADMIN),
    ];

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::RecordRedacted { .. } => "An erased policyholder's payments were taken out of it.".into(),
            Self::RecordsErased { .. } => "Its names, addresses and notes were erased.".into(),
        }
    }
}

impl Erasable for Record {
    fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a record is plain data")
    }

    fn search_terms(&self, subject: &Tag) -> Vec<String> {
        self.person.as_ref().map(|person| terms_of(subject, person)).unwrap_or_default()
    }
}

impl Record {
    pub fn of(stored: &Arc<dyn Erasable>) -> &Self {
        (&**stored as &dyn Any).downcast_ref().expect("Owed has one type of record")
    }
}

#[ext(EventRecords)]
pub impl Event {
    /// The person that an event which is not stored yet brings in.
    fn new_person(&self) -> Option<&Person> {
        Record::of(self.record.as_ref()?).person.as_deref()
    }

    /// For acts that need no reason, and keep one if it is given.
    fn with_any_note(self, text: &str) -> Result<Event> {
        Ok(if text.trim().is_empty() { self } else { self.with(Record::note(text)?) })
    }
}
