//! The index behind the list of policies. It only finds them: whatever is shown comes from their events.
//!
//! Policies that agree in everything that can be filtered by share one bucket, and each bucket is kept in every order.
//! So a page reads little more than its own rows, whatever the filter.

mod filing;
mod pages;

pub use filing::{PolicyIndex, ended_between};
pub use pages::{PolicyOrder, PolicyPages, PolicySort, PolicyTotal};

use crate::domain::PolicyStatus;
use engine::RailName;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PolicyBucket {
    pub standing: PolicyStatus,
    pub product: Option<String>,
    /// The policy's own. The default rail is a setting, which changes without any policy changing.
    pub rail: Option<RailName>,
    /// Of the rails that it might take, those that could not collect from it.
    pub unusable_on: Vec<RailName>,
}

/// Ends a sort key and starts the id behind it, which makes each key unique. It sorts before all that a key holds.
const BEFORE_ID: char = '\t';
