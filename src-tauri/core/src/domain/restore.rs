//! What is known of the times that the store has gone back.

use super::{ids::PolicyId, policy::Terms};
use easy_ext::ext;
use engine::{Instant, Period, Position, Settings, Tag};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Restore {
    pub position: Position,
    pub noticed_at: Instant,
    /// The last commit from before the gap.
    pub restored_to: Instant,
    /// The latest period whose premiums may have been sent.
    pub through: Period,
    /// An admin's word on whether any bank file went to the bank in the gap.
    pub bank_files_went_out: Option<bool>,
}

/// Something that a person did in a gap, without which Owed would move other money than it should.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LostAct {
    pub subject: Tag,
    /// The type of its event.
    pub name: String,
    /// What a change of terms made them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub terms: Option<Terms>,
}

/// Those of one policy in one gap. No money of the policy moves until their case is closed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LostActs {
    pub policy: PolicyId,
    pub case: Tag,
    /// When the gap began.
    pub since: Instant,
    pub acts: Vec<LostAct>,
}

#[derive(Debug, Default)]
pub(super) struct Restores {
    pub all: Vec<Restore>,
    pub lost_acts: BTreeMap<PolicyId, Vec<LostActs>>,
}

static NONE: Restores = Restores { all: Vec::new(), lost_acts: BTreeMap::new() };

fn of(settings: &Settings) -> &Restores {
    settings.more.as_ref().and_then(|more| more.downcast_ref()).unwrap_or(&NONE)
}

/// They are kept with the settings, so that a run reads nothing more for them.
#[ext(KnownRestores)]
pub impl Settings {
    /// Each time that the store was found to have gone back, oldest first.
    fn restores(&self) -> &[Restore] {
        &of(self).all
    }

    fn lost_acts(&self) -> &BTreeMap<PolicyId, Vec<LostActs>> {
        &of(self).lost_acts
    }
}
