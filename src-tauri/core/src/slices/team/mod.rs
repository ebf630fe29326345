//! Adding people to a team store, changing their roles and removing them.

mod events;
pub use events::{Team, TeamEvent};

use crate::slice::{Office, Operation, Slice};
use engine::{Cache, Command, Decision, Events, Facts, Family, Refusal, Result, Role};
use serde::Serialize;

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
    #[error("only the store's owner, {0}, can give the team its rights back")]
    NotTheOwner(String),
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

#[derive(Clone, Debug, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Member {
    pub login: String,
    /// At most one of staff, supervisor and admin, and perhaps worker.
    pub roles: Vec<Role>,
    /// Created the store, so has every role and cannot be changed or removed.
    pub owner: bool,
}

impl Office {
    /// The owner first. An embedded store has only its one user.
    pub async fn members(&self) -> Result<Vec<Member>> {
        self.allow(Operation::See)?;
        let team = self.executor.view(|facts: &Facts| Team::fold(&facts.stream(&Team::subject())?)).await?;
        let login =
            if self.store().is_team() { self.store().owner().await? } else { self.executor.actor().name };
        let others = team.0.into_iter().map(|(login, roles)| Member { login, roles, owner: false });
        let owner = Member { login, roles: vec![Role::Admin, Role::Worker], owner: true };
        Ok(std::iter::once(owner).chain(others).collect())
    }

    /// Creates the login if the server has none of that name, and then gives its first password, this once.
    pub async fn add_member(&self, login: &str, roles: &[Role]) -> Result<Option<String>> {
        let command = self.membership(login, Membership::Add(roles)).await?;
        self.executor.preview_in(&mut Cache::default(), std::slice::from_ref(&command)).await?.remove(0)?;
        let password = self.store().provide_login(command.login).await?;
        self.executor.execute(command).await?;
        Ok(password)
    }

    /// For a store that was restored on a new server: creates the members' logins that are missing, and grants all their
    /// rights anew. `created` hears each first password at once, so that none is lost if a later login is refused.
    pub async fn restore_team(&self, mut created: impl FnMut(&str, String)) -> Result<()> {
        self.require_team()?;
        if !self.store().is_owned_by(&self.executor.actor().name).await? {
            return Err(TeamRefusal::NotTheOwner(self.store().owner().await?).into());
        }
        for Member { login, .. } in self.members().await?.iter().filter(|member| !member.owner) {
            if let Some(password) = self.store().provide_login(login).await? {
                created(login, password);
            }
        }
        self.store().restore_rights().await
    }

    /// Takes effect at once, in programs that are running too.
    pub async fn change_roles(&self, login: &str, roles: &[Role]) -> Result<()> {
        self.executor.execute(self.membership(login, Membership::Change(roles)).await?).await
    }

    /// The login stays on the server, where other stores may use it.
    pub async fn remove_member(&self, login: &str) -> Result<()> {
        self.executor.execute(self.membership(login, Membership::Remove).await?).await
    }

    /// Gives the new password, this once. Connections that the member has open stay open.
    pub async fn reset_password(&self, login: &str) -> Result<String> {
        let login = self.member_login(login).await?;
        self.executor.preview_in(&mut Cache::default(), &[ResetPassword(login)]).await?.remove(0)?;
        self.store().may_reset_password(login).await?;
        self.executor.execute(ResetPassword(login)).await?;
        self.store().reset_password(login).await
    }

    async fn membership<'a>(&self, typed: &'a str, change: Membership<'a>) -> Result<ChangeMembership<'a>> {
        Ok(ChangeMembership { login: self.member_login(typed).await?, change })
    }

    async fn member_login<'a>(&self, typed: &'a str) -> Result<&'a str> {
        self.allow(Operation::Configure)?;
        self.require_team()?;
        let login = tidy_login(typed)?;
        if self.store().is_owned_by(login).await? {
            return Err(TeamRefusal::OwnerHasEveryRole(login.into()).into());
        }
        Ok(login)
    }

    pub(crate) fn require_team(&self) -> Result<(), TeamRefusal> {
        self.store().is_team().then_some(()).ok_or(TeamRefusal::NotATeamStore)
    }
}
