//! Adding people to a team store, changing their roles and removing them.

mod events;
mod office;
pub use events::{Team, TeamEvent};
pub use office::Member;

use crate::slice::Slice;
use engine::{Command, Decision, Events, Facts, Family, Refusal, Result, Role};

pub static SLICE: Slice = Slice { events: &[Events::of::<TeamEvent>()], ..Slice::NOTHING };

/// PostgreSQL would cut a longer name short.
const LOGIN_BYTES_MAX: usize = 63;

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum TeamRefusal {
    #[error(
        "this store is for one person, who has every role. Carry it to PostgreSQL with `owed move --to URL` to add others"
    )]
    NotATeamStore,
    #[error("a login has 1 to 63 characters, on one line")]
    InvalidLogin,
    #[error("give at least one role: staff, supervisor, admin or worker")]
    RoleRequired,
    #[error("{0} is on the team already. Change their roles instead")]
    AlreadyAMember(String),
    #[error("{0} is not on the team")]
    UnknownMember(String),
    #[error("{0} owns the store or is a superuser, and always has every role")]
    OwnerHasEveryRole(String),
    #[error("you cannot take the admin role from yourself. Ask another admin")]
    OwnAdminRole,
    #[error("a reset would lock this machine out. Change your own password instead")]
    OwnPassword,
}

impl Refusal for TeamRefusal {}

pub fn tidy_login(typed: &str) -> Result<&str, TeamRefusal> {
    let login = typed.trim();
    let fits = (1..=LOGIN_BYTES_MAX).contains(&login.len()) && !login.contains(char::is_control);
    fits.then_some(login).ok_or(TeamRefusal::InvalidLogin)
}

#[derive(Clone, Copy)]
pub enum Membership<'a> {
    Add(&'a [Role]),
    Change(&'a [Role]),
    Remove,
}

pub struct ChangeMembership<'a> {
    pub login: &'a str,
    pub change: Membership<'a>,
}

impl Command for ChangeMembership<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let (team, login) = (Team::fold(&facts.stream(&Team::subject())?)?, self.login.to_owned());
        let before = team.0.get(&login);
        let roles = match (self.change, before) {
            (Membership::Add([]) | Membership::Change([]), _) => Err(TeamRefusal::RoleRequired)?,
            (Membership::Add(_), Some(_)) => Err(TeamRefusal::AlreadyAMember(login.clone()))?,
            (Membership::Change(_) | Membership::Remove, None) => {
                Err(TeamRefusal::UnknownMember(login.clone()))?
            }
            (Membership::Add(roles) | Membership::Change(roles), _) => fewest(roles),
            (Membership::Remove, _) => Vec::new(),
        };
        if login == facts.actor.name && !roles.contains(&Role::Admin) {
            return Err(TeamRefusal::OwnAdminRole.into());
        }
        let changed = before != Some(&roles);
        Decision::record(changed.then(|| TeamEvent::MemberRolesChanged { login, roles }.on(&Team::subject())))
    }
}

/// Puts on record that an admin resets a member's password.
pub struct ResetPassword<'a>(pub &'a str);

impl Command for ResetPassword<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let login = self.0.to_owned();
        if !Team::fold(&facts.stream(&Team::subject())?)?.0.contains_key(&login) {
            return Err(TeamRefusal::UnknownMember(login).into());
        } else if login == facts.actor.name {
            return Err(TeamRefusal::OwnPassword.into());
        }
        Decision::record([TeamEvent::MemberPasswordReset { login }.on(&Team::subject())])
    }
}

/// Leaves out roles that a higher one includes.
fn fewest(roles: &[Role]) -> Vec<Role> {
    let highest = roles.iter().copied().filter(|role| *role != Role::Worker).max();
    highest.into_iter().chain(roles.contains(&Role::Worker).then_some(Role::Worker)).collect()
}
