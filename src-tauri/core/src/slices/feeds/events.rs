//! What can happen to a feed. A file's name, a webhook's rows and the refused lines are in the events' records.

use super::{KIND, kind::FeedKind};
use crate::domain::{Explained, SubjectIds};
use chrono_tz::Tz;
use engine::{BY_ADMIN, BY_STAFF, BY_WORKER, Family, Instant, Kind, Position, Reason, Tag};
use serde::{Deserialize, Serialize};

/// What tells one fed file from another, and which of two is the newer.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FedFile {
    pub digest: String,
    pub bytes: u64,
    pub saved_at: Instant,
    /// A digest of its name without the numbers, and those numbers.
    pub series: String,
    pub numbers: Vec<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub new: u32,
    pub changed: u32,
    pub unchanged: u32,
    pub refused: u32,
}

impl std::fmt::Display for Counts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { new, changed, unchanged, refused } = self;
        write!(f, "{new} new, {changed} changed, {unchanged} unchanged")?;
        if *refused > 0 { write!(f, ", {refused} refused") } else { Ok(()) }
    }
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum FeedEvent {
    /// Without a file, it is a webhook.
    FeedReceived {
        kind: FeedKind,
        at: Instant,
        file: Option<FedFile>,
        /// It corrects a refused file, and takes that one's place in the order.
        place: Option<Position>,
        /// Files that came before it, and that are newer.
        newer: Vec<Tag>,
        /// An earlier file held just the same, and yet this is not plainly a double of it.
        repeats: bool,
    },
    FeedCameAgain {},
    FeedHeldBack {
        behind: Tag,
    },
    /// Its record says why. The counts are what an import would do.
    FeedStopped {
        reason: Reason,
        counts: Option<Counts>,
    },
    FeedRetried {},
    FeedGoodRowsAllowed {},
    FeedConfirmed {},
    /// It has passed its checks. After a crash it is imported to its end without them.
    FeedAccepted {
        counts: Counts,
    },
    FeedImported {},
    FeedDiscarded {},
    FeedReplaced {},
}

/// Carried by the first event of all that comes from the policy system, and of each file that goes to it.
pub fn traffic() -> Tag {
    Tag::from("feeds:all")
}

pub fn files() -> Tag {
    Tag::from("feeds:files")
}

impl Family for FeedEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("FeedReceived", &[KIND], BY_WORKER),
        Kind::new("FeedCameAgain", &[KIND], BY_WORKER),
        Kind::new("FeedHeldBack", &[KIND], BY_WORKER),
        Kind::new("FeedStopped", &[KIND], BY_WORKER),
        Kind::new("FeedRetried", &[KIND], BY_STAFF),
        Kind::new("FeedGoodRowsAllowed", &[KIND], BY_ADMIN),
        Kind::new("FeedConfirmed", &[KIND], BY_ADMIN),
        Kind::new("FeedAccepted", &[KIND], BY_WORKER),
        Kind::new("FeedImported", &[KIND], BY_WORKER),
        Kind::new("FeedDiscarded", &[KIND], BY_ADMIN),
        Kind::new("FeedReplaced", &[KIND], BY_WORKER),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        let Self::FeedReceived { file, .. } = self else { return Vec::new() };
        file.iter().map(|_| files()).chain([traffic()]).collect()
    }

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::FeedReceived { kind, file, .. } => {
                format!(
                    "The policy system sent {kind} {}.",
                    if file.is_some() { "in a file" } else { "by webhook" }
                )
            }
            Self::FeedCameAgain {} => "The same file came again. It counts once.".into(),
            Self::FeedHeldBack { behind } => {
                format!("It waits for {}, which came earlier and may concern the same policies.", behind.id())
            }
            Self::FeedStopped { reason, .. } => format!("It went to a person: {}.", reason.in_words()),
            Self::FeedRetried {} => "The feed was sent back to be tried again.".into(),
            Self::FeedGoodRowsAllowed {} => "The feed is to be imported without its refused rows.".into(),
            Self::FeedConfirmed {} => "The feed is to be imported as it is.".into(),
            Self::FeedAccepted { counts } => format!("The feed passed its checks: {counts}."),
            Self::FeedImported {} => "The feed was imported.".into(),
            Self::FeedDiscarded {} => "The feed was discarded.".into(),
            Self::FeedReplaced {} => "A later version of the file took its place.".into(),
        }
    }
}
