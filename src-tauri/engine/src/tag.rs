//! Positions and tags.

use crate::Result;
use arrayvec::ArrayString;
use serde::{Deserialize, Serialize};
use std::{
    borrow::{Borrow, Cow},
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};
use unicode_normalization::UnicodeNormalization;
use unicode_security::skeleton;

/// Where an event stands in the log: 1, 2, 3 and so on, without gaps.
pub type Position = i64;

/// Stores a type as the text that its `Display` writes and its `FromStr` reads.
macro_rules! serde_as_text {
    ($type:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use serde_as_text;

/// The prefix of the kinds of tag that hold a [`likeness`].
pub const LIKENESS: &str = "like";

/// An id without what spreadsheets change (leading zeros, letter case and spaces) and what a reader cannot see.
pub fn likeness(id: &str) -> String {
    let id = if id.is_ascii() { Cow::from(id) } else { as_it_looks(id).into() };
    let plain = id.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase);
    plain.skip_while(|c| *c == '0').collect()
}

/// Drops invisible characters, and writes a Cyrillic С or a typographic hyphen as the one that it looks like.
/// ASCII is left as it is, since one series of ids may well hold both `AO1` and `A01`.
fn as_it_looks(id: &str) -> String {
    let mut seen = String::new();
    for character in id.nfkd() {
        if character.is_ascii() {
            seen.push(character);
        } else {
            // Unicode's table writes everything that looks like a capital I as a small l.
            let capital = character.to_uppercase().to_string();
            seen.extend(skeleton(&capital).map(|c| if c == 'l' { 'I' } else { c }));
        }
    }
    seen.nfc().collect()
}

/// `kind:name`. The first tag of an event is its subject: the thing that it is about.
#[derive(Clone, specta::Type)]
#[specta(type = String)]
pub struct Tag(Text);

/// A run hashes, compares and copies each tag dozens of times, so one of usual length is kept off the heap.
#[derive(Clone)]
enum Text {
    Short(ArrayString<40>),
    Long(Arc<str>),
}

impl Tag {
    pub fn new(kind: &str, name: &str) -> Self {
        Self::joined(&[kind, ":", name])
    }

    /// Control characters become U+FFFD: the store separates fields with them, and PostgreSQL cannot hold NUL.
    pub fn joined(parts: &[&str]) -> Self {
        let mut short = ArrayString::new();
        let fits = parts.iter().all(|part| short.try_push_str(part).is_ok());
        match fits && short.bytes().min().is_none_or(|least| least >= b' ') {
            true => Self(Text::Short(short)),
            false => Self(Text::Long(parts.concat().replace(|c: char| c < ' ', "\u{fffd}").into())),
        }
    }

    pub fn as_str(&self) -> &str {
        match &self.0 {
            Text::Short(text) => text,
            Text::Long(text) => text,
        }
    }

    pub fn kind(&self) -> &str {
        let text = self.as_str();
        text.bytes().position(|byte| byte == b':').map_or(text, |colon| &text[..colon])
    }

    pub fn name(&self) -> &str {
        self.as_str().get(self.kind().len() + 1..).unwrap_or_default()
    }
}

impl From<&str> for Tag {
    fn from(text: &str) -> Self {
        Self::joined(&[text])
    }
}

impl PartialEq for Tag {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for Tag {}

impl PartialOrd for Tag {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Tag {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl Hash for Tag {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.as_str().hash(hasher);
    }
}

impl fmt::Debug for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl From<String> for Tag {
    fn from(text: String) -> Self {
        Self::from(text.as_str())
    }
}

impl Borrow<str> for Tag {
    fn borrow(&self) -> &str {
        self.as_str()
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for Tag {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Tag {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(Self::from)
    }
}
