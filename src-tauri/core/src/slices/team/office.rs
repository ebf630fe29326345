use super::{ChangeMembership, Membership, ResetPassword, TeamRefusal, events::Team, tidy_login};
use crate::slice::{Office, Operation};
use engine::{Cache, Facts, Result, Role};
use serde::Serialize;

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
    /// An embedded store knows one person. The simulation has several.
    #[cfg(test)]
    pub(crate) fn as_person(&self, name: &str) -> Self {
        let mut office = self.clone();
        std::sync::Arc::make_mut(&mut office.executor.actor).name = name.into();
        office
    }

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
