//! Several people and workers on one PostgreSQL store, each under a login of their own.

mod alone;
mod approvals;
mod connecting;
mod members;
mod moving;
mod plain_sql;
mod plans;
mod roles;
mod workers;

use crate::support::*;
use owed_core::{
    engine::{Result, Role},
    slice::{Act, Action, Office, Options},
};
use owed_testkit::postgres::{as_login, scratch_login};

pub struct Person {
    pub office: Office,
    pub login: String,
    pub url: String,
}

impl std::ops::Deref for Person {
    type Target = Office;

    fn deref(&self) -> &Office {
        &self.office
    }
}

/// Adds a new login to a team store, and opens the store as that login.
pub async fn join(owner: &Office, name: &str, roles: &[Role]) -> Person {
    let login = scratch_login(name);
    let password = owner.add_member(&login, roles).await.unwrap();
    let url = as_login(owner.options().database_url.as_ref().unwrap(), &login, password.as_deref());
    let options = Options { database_url: Some(url.clone()), ..owner.options().clone() };
    Person { office: Office::open(options).await.unwrap(), login, url }
}

async fn act(office: &Office, id: &str, action: Action) -> Result<()> {
    office.act(Act { subject: &subject(id), seen: None, action: &action, reason: "By phone" }).await
}

fn code<T>(outcome: Result<T>) -> &'static str {
    outcome.map_or_else(|error| error.code, |_| "done")
}
