//! Who belongs to a team store. The database follows these events, and grants or revokes rights as each is stored.

use chrono_tz::Tz;
use engine::{BY_ADMIN, Family, Kind, Result, Role, Stream, Tag};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
pub enum TeamEvent {
    /// With no roles, the login is removed from the team.
    MemberRolesChanged { login: String, roles: Vec<Role> },
    /// An admin gave the login a new password, which no event holds.
    MemberPasswordReset { login: String },
}

impl Family for TeamEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("MemberRolesChanged", &["team"], BY_ADMIN),
        Kind::new("MemberPasswordReset", &["team"], BY_ADMIN),
    ];

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::MemberRolesChanged { login, roles } if roles.is_empty() => {
                format!("{login} was removed from the team.")
            }
            Self::MemberRolesChanged { login, roles } => {
                let roles: Vec<String> = roles.iter().map(Role::to_string).collect();
                format!("{login} became {}.", roles.join(" and "))
            }
            Self::MemberPasswordReset { login } => format!("The password of {login} was reset."),
        }
    }
}

/// The roles of each login. The store's owner is not among them.
#[derive(Debug, Default)]
pub struct Team(pub BTreeMap<String, Vec<Role>>);

impl Team {
    pub fn subject() -> Tag {
        Tag::from("team")
    }

    pub fn fold(stream: &Stream) -> Result<Self> {
        let mut team = Self::default();
        for event in stream.of::<TeamEvent>() {
            if let TeamEvent::MemberRolesChanged { login, roles } = event?.1 {
                team.0.insert(login.clone(), roles.clone());
            }
        }
        team.0.retain(|_, roles| !roles.is_empty());
        Ok(team)
    }
}
