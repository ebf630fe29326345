//! Who acts, and in which roles.

use crate::{Instant, Refusal, Result};
use serde::{Deserialize, Serialize};

/// An admin is also a supervisor, and a supervisor also staff. A worker is none of them: it runs processors.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    specta::Type,
    strum::Display,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Staff,
    Supervisor,
    Admin,
    Worker,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
pub struct Actor {
    pub name: String,
    pub roles: Vec<Role>,
}

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum RoleRefusal {
    #[error("{name} may not do this: it takes the {role} role. An admin can grant it")]
    NotAllowed { name: String, role: Role },
}

impl Refusal for RoleRefusal {}

impl Actor {
    pub fn has(&self, wanted: Role) -> bool {
        self.roles.iter().any(|&held| held == wanted || (held != Role::Worker && held > wanted))
    }

    /// Passes if the actor has any one of the roles.
    pub fn require(&self, any_of: &[Role]) -> Result<(), RoleRefusal> {
        match any_of.iter().any(|&role| self.has(role)) {
            true => Ok(()),
            false => Err(RoleRefusal::NotAllowed { name: self.name.clone(), role: any_of[0] }),
        }
    }
}

/// Who made a commit, and when.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub at: Instant,
    pub actor: String,
    /// The automation that ran under this actor's login. A person's own act has none.
    pub automation: Option<String>,
}
