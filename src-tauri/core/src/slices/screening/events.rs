//! What can happen to a list, to one version of it, and to a hit. All names are in the events' records.

use crate::domain::{PolicyId, month_tags};
use chrono_tz::Tz;
use engine::{
    BY_ADMIN, BY_SUPERVISOR, BY_WORKER, BY_WORKER_OR_ADMIN, Date, Family, Instant, Kind, Period, Tag,
    day_in_words, time_in_words,
};
use serde::{Deserialize, Serialize};
use std::fmt;

/// One state of a list. The first that is loaded has the number 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    pub list: String,
    pub number: u32,
}

impl Version {
    pub fn subject(&self) -> Tag {
        Tag::new("screening", &format!("{}-{}", self.list, self.number))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, version {}", list_in_words(&self.list), self.number)
    }
}

pub fn list_in_words(list: &str) -> String {
    if list == "own" { "Own list".into() } else { format!("{} list", list.to_uppercase()) }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Loaded {
    pub version: Version,
    pub entries: usize,
    pub names: usize,
    pub new_or_changed: usize,
    pub removed: usize,
    pub generated_on: Option<Date>,
    pub digest: String,
    pub at: Instant,
}

impl fmt::Display for Loaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { entries, names, new_or_changed, removed, .. } = self;
        write!(
            f,
            "Entries: {entries}, names: {names}, new or changed: {new_or_changed}, removed: {removed}."
        )?;
        self.generated_on.iter().try_for_each(|day| write!(f, " Published on {}.", day_in_words(*day)))
    }
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum ListEvent {
    /// Its record holds the entries.
    SanctionsListLoaded(Loaded),
    HoldersScreened {},
    /// A new version was loaded, or the one in force was found to be the latest.
    SanctionsListRenewed {
        at: Instant,
        late_at: Instant,
    },
    SanctionsListRetired {},
    /// Recorded with each request of a payout.
    PayoutScreened {
        passed: Vec<Version>,
    },
}

/// Carried by each event that changes which versions are in force.
pub fn in_force_tag() -> Tag {
    Tag::from("sanctions-lists")
}

pub fn list_subject(list: &str) -> Tag {
    Tag::new("sanctions", list)
}

impl Family for ListEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("SanctionsListLoaded", &["screening"], BY_WORKER_OR_ADMIN),
        Kind::new("HoldersScreened", &["screening"], BY_WORKER),
        Kind::new("SanctionsListRenewed", &["sanctions"], BY_WORKER_OR_ADMIN),
        Kind::new("SanctionsListRetired", &["sanctions"], BY_ADMIN),
        Kind::new("PayoutScreened", &["payout"], BY_WORKER),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        Vec::from_iter(
            matches!(self, Self::SanctionsListLoaded(_) | Self::SanctionsListRetired {}).then(in_force_tag),
        )
    }

    fn sentence(&self, _: &Tag, zone: Tz) -> String {
        match self {
            Self::SanctionsListLoaded(loaded) => format!("{} was loaded. {loaded}", loaded.version),
            Self::HoldersScreened {} => "Every holder has been screened against it.".into(),
            Self::SanctionsListRenewed { late_at, .. } => {
                format!(
                    "The list was renewed. It must be renewed again by {}.",
                    time_in_words(zone, *late_at)
                )
            }
            Self::SanctionsListRetired {} => {
                "The list was retired, and nobody is screened against it any more.".into()
            }
            Self::PayoutScreened { passed } => {
                let versions: Vec<String> = passed.iter().map(Version::to_string).collect();
                format!("Payee and holder passed sanctions screening: {}.", versions.join("; "))
            }
        }
    }
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum HitEvent {
    /// Its record holds both sides. The `pay_back` of a receipt has no policy, and `policy` then stands in for one.
    SanctionsHitRaised {
        policy: PolicyId,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pay_back: Option<Tag>,
        version: Version,
        at: Instant,
    },
    /// The entry has changed and still matches. Its record holds both sides as they are now.
    SanctionsHitRaisedAgain {
        version: Version,
        at: Instant,
    },
    SanctionsHitCleared {},
    SanctionsHitConfirmed {},
    SanctionsHitDelisted {
        at: Instant,
    },
}

pub fn raised_in(period: Period) -> Tag {
    Tag::new("hits-in", &period.to_string())
}

impl Family for HitEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("SanctionsHitRaised", &["hit"], BY_WORKER),
        Kind::new("SanctionsHitRaisedAgain", &["hit"], BY_WORKER),
        Kind::new("SanctionsHitCleared", &["hit"], BY_SUPERVISOR),
        Kind::new("SanctionsHitConfirmed", &["hit"], BY_SUPERVISOR),
        Kind::new("SanctionsHitDelisted", &["hit"], BY_WORKER),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        let Self::SanctionsHitRaised { policy, at, .. } = self else { return Vec::new() };
        [vec![policy.concerning_tag()], month_tags::around(*at, raised_in)].concat()
    }

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::SanctionsHitRaised { version, .. } => {
                format!("A name matched a sanctions entry ({version}). The policy's payouts are held.")
            }
            Self::SanctionsHitRaisedAgain { version, .. } => {
                format!("The entry has changed and still matches ({version}). The policy's payouts are held.")
            }
            Self::SanctionsHitCleared {} => "The hit was cleared.".into(),
            Self::SanctionsHitConfirmed {} => "The hit was confirmed. The policy's payouts stay held.".into(),
            Self::SanctionsHitDelisted { .. } => {
                "The entry is no longer listed. The payouts stay held until the hit is cleared.".into()
            }
        }
    }
}
