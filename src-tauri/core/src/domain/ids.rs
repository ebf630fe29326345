//! Positions, policy ids and tags.

use super::{calendar::Period, error::Invalid};
use arrayvec::ArrayString;
use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use std::{
    borrow::{Borrow, Cow},
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    str::FromStr,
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

pub const ID_CHARACTERS_MAX: usize = 200;

/// The kind of [`PolicyId::likeness_tag`].
pub const LIKENESS: &str = "like";

/// An id without what spreadsheets change (leading zeros, letter case and spaces) and what a reader cannot see.
pub fn likeness(id: &str) -> String {
    let id = if id.is_ascii() { Cow::from(id) } else { as_it_looks(id).into() };
    let plain = id.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase);
    plain.skip_while(|c| *c == '0').collect()
}

/// Drops invisible characters, and writes a Cyrillic С or a typographic hyphen as the one that it looks like.
/// ASCII is left as it is, since an insurer's series may well hold both `AO1` and `A01`.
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

/// The insurer's own number for a policy.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, specta::Type)]
#[specta(type = String)]
pub struct PolicyId(CompactString);

serde_as_text!(PolicyId);

impl PolicyId {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn tag(&self) -> Tag {
        Tag::new("policy", &self.0)
    }

    /// Shared by all ids of one [`likeness`].
    pub fn likeness_tag(&self) -> Tag {
        Tag::new(LIKENESS, &likeness(&self.0))
    }

    /// Carried by the first event of each payout, discrepancy or notice that concerns this policy.
    pub fn concerning_tag(&self) -> Tag {
        Tag::new("of", &self.0)
    }

    /// The period comes first, so that the keys of one run lie side by side in every index.
    pub fn collection(&self, period: Period) -> Tag {
        Tag::joined(&["collection:", &period.text(), ":", &self.0])
    }
}

impl FromStr for PolicyId {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let text = text.trim();
        if text.is_empty() {
            Err(Invalid::InvalidPolicyId("the id is empty"))
        } else if text.chars().any(char::is_control) {
            Err(Invalid::InvalidPolicyId("the id holds a line break or another control character"))
        } else if text.chars().count() > ID_CHARACTERS_MAX {
            Err(Invalid::InvalidPolicyId("the id is longer than 200 characters"))
        } else {
            Ok(Self(text.into()))
        }
    }
}

impl fmt::Display for PolicyId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// `kind:name`. The first tag of an event is its subject: the policy, run, payment or message it is about.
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
    fn joined(parts: &[&str]) -> Self {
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

    /// The policy of a `policy:` or `collection:` tag.
    pub fn policy(&self) -> Option<PolicyId> {
        match self.kind() {
            "policy" => Some(PolicyId(self.name().into())),
            "collection" => Some(PolicyId(self.name().get(8..)?.into())),
            _ => None,
        }
    }

    /// The period of a `run:` or `collection:` tag.
    pub fn period(&self) -> Option<Period> {
        match self.kind() {
            "run" | "collection" => self.name().get(..7)?.parse().ok(),
            _ => None,
        }
    }

    /// The id that people and rails see: `collection-P1-2027-01`, `payout-refund-P1-2027-01`, `2027-01`, `P1`.
    pub fn id(&self) -> String {
        match (self.kind(), self.policy(), self.period()) {
            ("collection", Some(policy), Some(period)) => format!("collection-{policy}-{period}"),
            ("policy" | "run", ..) => self.name().into(),
            _ => self.as_str().replacen(':', "-", 1),
        }
    }

    /// The tag behind an id of the form `kind-name`. The bare id of a policy or run does not say what it is.
    pub fn from_id(id: &str) -> Option<Self> {
        match id.split_once('-')? {
            ("collection", rest) => {
                let (policy, period) = rest.split_at_checked(rest.len().checked_sub(8)?)?;
                Some(PolicyId(policy.into()).collection(period.strip_prefix('-')?.parse().ok()?))
            }
            (kind, name) => Some(Self::new(kind, name)),
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_collection_id_leads_back_to_its_tag() {
        for policy in ["P1", "A-2026-12", "x:y", "Ü 1/2"] {
            let tag = policy.parse::<PolicyId>().unwrap().collection(Period::new(2027, 1));
            assert_eq!(tag.id(), format!("collection-{policy}-2027-01"));
            assert_eq!(Tag::from_id(&tag.id()), Some(tag));
        }
        assert_eq!(Tag::from_id("collection-é"), None);
    }

    #[test]
    fn ids_that_spreadsheets_confuse_share_a_likeness() {
        let like = |id: &str| id.parse::<PolicyId>().unwrap().likeness_tag();
        assert_eq!(like("000123"), like("123"));
        assert_eq!(like("ab 12"), like("AB12"));
        assert_ne!(like("120"), like("12"));
    }

    #[test]
    fn ids_that_a_reader_cannot_tell_apart_share_a_likeness() {
        for (one, other) in [
            ("C1", "C\u{200b}1"),
            ("12", "\u{feff}0\u{ad}12\u{202c}"),
            ("M\u{dc}1", "mu\u{308}1"),
            ("C1", "\u{421}1"),
            ("PI-1", "\u{3a1}\u{399}\u{2011}1"),
            ("A-12", "\u{ff21}\u{2013}\u{ff11}\u{ff12}"),
            ("\u{412}\u{416}1", "\u{432}\u{436}1"),
        ] {
            assert_eq!(likeness(one), likeness(other), "{other:?}");
        }
        for (one, other) in [("AO1", "A01"), ("I1", "L1"), ("M\u{dc}1", "MU1"), ("\u{416}1", "\u{414}1")] {
            assert_ne!(likeness(one), likeness(other), "{other:?}");
        }
    }
}
