//! An outside message: stored first, translated afterwards.

use crate::domain::{Explained, KnownRail, SubjectIds};
use chrono_tz::Tz;
use engine::{BY_WORKER, Family, Instant, Kind, RailName, Reason, Tag};
use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum InboxEvent {
    /// Its record holds the message.
    MessageReceived {
        rail: RailName,
        at: Instant,
    },
    MessageTranslated {
        about: Vec<Tag>,
    },
    MessageKeptAsCase {
        reason: Reason,
    },
}

impl Family for InboxEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("MessageReceived", &["message"], BY_WORKER),
        Kind::new("MessageTranslated", &["message"], BY_WORKER),
        Kind::new("MessageKeptAsCase", &["message"], BY_WORKER),
    ];

    /// Erasure finds a policyholder's messages by this tag.
    fn tags(&self, _: &Tag) -> Vec<Tag> {
        match self {
            Self::MessageTranslated { about } => about.iter().map(Self::about_tag).collect(),
            Self::MessageReceived { .. } | Self::MessageKeptAsCase { .. } => Vec::new(),
        }
    }

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::MessageReceived { rail, .. } => format!("A message came from {}.", rail.in_words()),
            Self::MessageTranslated { about } if about.is_empty() => "It is about nothing of ours.".into(),
            Self::MessageTranslated { about } => {
                format!("It was taken in for {}.", about.iter().map(Tag::id).collect::<Vec<_>>().join(", "))
            }
            Self::MessageKeptAsCase { reason } => {
                format!("It went to a person: {}.", reason.in_words())
            }
        }
    }
}

impl InboxEvent {
    pub fn about_tag(transfer: &Tag) -> Tag {
        Tag::new("message-about", transfer.as_str())
    }
}
