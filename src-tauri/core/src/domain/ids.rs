//! Policy ids, and the ids by which people know subjects.

use compact_str::CompactString;
use easy_ext::ext;
use engine::{LIKENESS, Period, Refusal, Result, Tag, likeness};
use serde::{Deserialize, Serialize};
use std::{fmt, str::FromStr};

pub const ID_CHARACTERS_MAX: usize = 200;

/// The insurer's own number for a policy.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, specta::Type)]
#[serde(try_from = "String")]
#[specta(type = String)]
pub struct PolicyId(CompactString);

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
    type Err = IdRefusal;

    fn from_str(text: &str) -> Result<Self, IdRefusal> {
        let text = text.trim();
        if text.is_empty() {
            Err(IdRefusal::InvalidPolicyId("the id is empty"))
        } else if text.chars().any(char::is_control) {
            Err(IdRefusal::InvalidPolicyId("the id holds a line break or another control character"))
        } else if text.chars().count() > ID_CHARACTERS_MAX {
            Err(IdRefusal::InvalidPolicyId("the id is longer than 200 characters"))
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

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, strum::IntoStaticStr)]
pub enum IdRefusal {
    #[error("{0}")]
    InvalidPolicyId(&'static str),
}
impl Refusal for IdRefusal {}

impl TryFrom<String> for PolicyId {
    type Error = IdRefusal;

    fn try_from(text: String) -> Result<Self, IdRefusal> {
        text.parse()
    }
}

#[ext(SubjectIds)]
pub impl Tag {
    /// The policy of a `policy:` or `collection:` tag.
    fn policy(&self) -> Option<PolicyId> {
        match self.kind() {
            "policy" => Some(PolicyId(self.name().into())),
            "collection" => Some(PolicyId(self.name().get(8..)?.into())),
            _ => None,
        }
    }

    /// The period of a `run:` or `collection:` tag.
    fn period(&self) -> Option<Period> {
        match self.kind() {
            "run" | "collection" => self.name().get(..7)?.parse().ok(),
            _ => None,
        }
    }

    /// The id that people and rails see: `collection-P1-2027-01`, `payout-refund-P1-2027-01`, `2027-01`, `P1`.
    fn id(&self) -> String {
        match (self.kind(), self.policy(), self.period()) {
            ("collection", Some(policy), Some(period)) => format!("collection-{policy}-{period}"),
            ("policy" | "run", ..) => self.name().into(),
            _ => self.as_str().replacen(':', "-", 1),
        }
    }

    /// The tag behind an id of the form `kind-name`. The bare id of a policy or run does not say what it is.
    fn from_id(id: &str) -> Option<Tag> {
        match id.split_once('-')? {
            ("collection", rest) => {
                let (policy, period) = rest.split_at_checked(rest.len().checked_sub(8)?)?;
                Some(PolicyId(policy.into()).collection(period.strip_prefix('-')?.parse().ok()?))
            }
            (kind, name) => Some(Self::new(kind, name)),
        }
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
