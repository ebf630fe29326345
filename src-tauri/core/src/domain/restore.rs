//! Restores from a backup. The gap is the time between the backup and the restore, whose events the store has lost.

use super::{
    ids::PolicyId,
    policy::{Applies, Terms},
};
use easy_ext::ext;
use engine::{Instant, Period, Position, Settings, Tag};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Restore {
    pub position: Position,
    pub noticed_at: Instant,
    /// The last commit from before the gap.
    pub restored_to: Instant,
    /// The last position that is known to be from before the gap. What lies between it and `position` counts as done
    /// after the restore, and before that was noticed.
    pub kept: Position,
    /// The values that the default rail was given in the gap.
    pub default_rails: Vec<String>,
    /// The latest period whose premiums may have been sent.
    pub through: Period,
    /// Whether any bank file went to the bank in the gap, as an admin has stated.
    pub bank_files_went_out: Option<bool>,
}

/// Something that a person did in a gap and that affects what money moves, such as a hold or a cancellation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LostAct {
    pub subject: Tag,
    /// The type of its event.
    pub name: String,
    /// For a change of terms, the new terms.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub terms: Option<Terms>,
    /// For a change of premium, the new one and from when it counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub premium: Option<(i64, Applies)>,
    /// For an entry in the policy's account, its cents and the earliest run that had yet to bill the policy.
    /// A change of premium that made billed cover dearer has those of a repricing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<(i64, Period)>,
}

/// The lost acts of one policy in one gap. No money of the policy moves until their case is closed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LostActs {
    pub policy: PolicyId,
    pub case: Tag,
    /// When the gap began.
    pub since: Instant,
    pub acts: Vec<LostAct>,
}

#[derive(Debug, Default)]
pub(super) struct StorePast {
    pub began_without_accounts: bool,
    pub restores: Vec<Restore>,
    pub lost_acts: BTreeMap<PolicyId, Vec<LostActs>>,
}

static NONE: StorePast =
    StorePast { began_without_accounts: false, restores: Vec::new(), lost_acts: BTreeMap::new() };

fn of(settings: &Settings) -> &StorePast {
    settings.more.as_ref().and_then(|more| more.downcast_ref()).unwrap_or(&NONE)
}

/// They are kept with the settings, so that a run reads nothing more for them.
#[ext(KnownRestores)]
pub impl Settings {
    /// Every restore that has been detected, oldest first.
    fn restores(&self) -> &[Restore] {
        &of(self).restores
    }

    /// Owed 0.1.0 created it.
    fn began_without_accounts(&self) -> bool {
        of(self).began_without_accounts
    }

    fn lost_acts(&self) -> &BTreeMap<PolicyId, Vec<LostActs>> {
        &of(self).lost_acts
    }
}
