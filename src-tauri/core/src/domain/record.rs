//! Records hold what must be erasable: names, accounts, notes and raw outside messages.
//!
//! A record is stored with the event that brings it in, and that event's position is its id. It is never edited.

use super::{
    account::Person,
    error::Invalid,
    event::{BY_ADMIN, Family, Kind},
    ids::{Position, Tag},
};
use chrono_tz::Tz;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub type RecordId = Position;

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

    /// Refuses an empty or an endless reason.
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

/// On the subject of a record that was about several people, of whom one is erased.
#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
pub enum RedactionEvent {
    /// Its own record holds what is left. The earlier one is deleted next.
    RecordRedacted { record: RecordId },
}

impl Family for RedactionEvent {
    const KINDS: &'static [Kind] = &[Kind::new("RecordRedacted", &["bankfile", "bankpart"], BY_ADMIN)];

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        "An erased policyholder's payments were taken out of it.".into()
    }
}
