//! Who is connected and with which roles. On PostgreSQL the database is the judge of both.

use super::{
    Store,
    rows::Column,
    sql::{Database, Value},
};
use crate::{Actor, Error, Families, Kind, Refusal, Result, Role};
use strum::VariantArray;

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub(super) enum AccessRefusal {
    #[error("the database refused: {0}")]
    NotAllowed(String),
    #[error(
        "{0} is not on this store's team, or was removed from it. An admin can add the login with `owed users add`. If the store was restored on a new server, its owner runs `owed users restore`"
    )]
    NotAMember(String),
    #[error(
        "there is no login {login}, and the store's owner {owner} lacks CREATEROLE. Have the login created (CREATE ROLE ... LOGIN) and add it again, or have CREATEROLE granted to {owner}"
    )]
    CannotCreateLogin { login: String, owner: String },
    #[error("PostgreSQL keeps the name {0} for itself")]
    ReservedLogin(String),
    #[error("{0} is a group or may not log in. Add each person's own login")]
    NotALogin(String),
}

impl Refusal for AccessRefusal {}

/// Recognises an error from the database's own guards, and turns it into a refusal.
pub(super) fn refusal(cause: &sqlx::Error) -> Option<Error> {
    let said = cause.as_database_error().filter(|said| said.code().as_deref() == Some("42501"))?;
    Some(AccessRefusal::NotAllowed(said.message().into()).into())
}

impl Store {
    /// Who is connected: the operating-system user on SQLite, the login on PostgreSQL.
    pub async fn actor(&self) -> Result<Actor> {
        if !self.is_team() {
            let name = whoami::username().map_err(|cause| Error::unavailable("UserUnknown", cause))?;
            return Ok(Actor { name, roles: Role::VARIANTS.to_vec() });
        }
        let sql = "SELECT session_user::text, array_to_string(roles_held(), ' ')";
        let (name, roles) = self.db.read().await?.fetch::<(String, String)>(sql, &[]).await?.remove(0);
        self.note_roles(&roles);
        Ok(Actor { name, roles: self.roles.lock().clone() })
    }

    pub(super) fn note_roles(&self, listed: &str) {
        *self.roles.lock() = listed.split(' ').filter_map(|role| role.parse().ok()).collect();
    }

    /// The roles that the database last reported for this login. Every [`Store::store_status`] asks again.
    pub fn roles(&self) -> Option<Vec<Role>> {
        self.is_team().then(|| self.roles.lock().clone())
    }

    /// The login that created the store.
    pub async fn owner(&self) -> Result<String> {
        let sql = "SELECT pg_get_userbyid(relowner)::text FROM pg_class WHERE oid = 'events'::regclass";
        self.db.read().await?.fetch_text(sql, &[]).await
    }

    pub async fn is_owned_by(&self, login: &str) -> Result<bool> {
        let sql = "SELECT rolname::text FROM pg_roles WHERE rolname::text = $1 AND owns_store(rolname)";
        Ok(!self.db.read().await?.fetch_text(sql, &[Value::Text(login)]).await?.is_empty())
    }

    /// Creates the login unless it exists. Gives the first password of a new one.
    pub async fn provide_login(&self, login: &str) -> Result<Option<String>> {
        if matches!(login, "public" | "none") || login.starts_with("pg_") {
            return Err(AccessRefusal::ReservedLogin(login.into()).into());
        }
        let (owner, mut connection) = (self.owner().await?, self.db.write().await?);
        let mut role_has = async |role: &str, rights: &str| {
            let sql = format!("SELECT {rights} FROM pg_roles WHERE rolname::text = $1");
            Ok::<_, Error>(connection.fetch::<(bool,)>(&sql, &[Value::Text(role)]).await?.pop())
        };
        match role_has(login, "rolcanlogin").await? {
            Some((true,)) => Ok(None),
            Some(_) => Err(AccessRefusal::NotALogin(login.into()).into()),
            None if role_has(&owner, "rolcreaterole OR rolsuper").await? != Some((true,)) => {
                Err(AccessRefusal::CannotCreateLogin { login: login.into(), owner }.into())
            }
            None => {
                let password =
                    connection.fetch_text("SELECT create_login($1)", &[Value::Text(login)]).await?;
                Ok(Some(password).filter(|password| !password.is_empty()))
            }
        }
    }

    /// Grants every member's rights anew. Their logins must exist.
    pub async fn restore_rights(&self) -> Result<()> {
        self.db.write().await?.execute("SELECT restore_rights()", &[]).await.map(drop)
    }

    /// Refuses, saying why, unless the database would let the connected login reset this member's password.
    pub async fn may_reset_password(&self, login: &str) -> Result<()> {
        self.db.read().await?.execute("SELECT may_reset_password($1)", &[Value::Text(login)]).await.map(drop)
    }

    /// Gives the new password. The reset must be the latest event of the team.
    pub async fn reset_password(&self, login: &str) -> Result<String> {
        self.db.write().await?.fetch_text("SELECT reset_password($1)", &[Value::Text(login)]).await
    }

    /// Changes the connected login's password. Connections that are opened from now on use it.
    pub async fn change_password(&self, password: &str) -> Result<()> {
        self.db.write().await?.execute("SELECT change_password($1)", &[Value::Text(password)]).await?;
        if let Database::Postgres(server) = &self.db {
            server.use_password(password);
        }
        Ok(())
    }
}

/// Turns the database's "permission denied" into words that say what to do, if the login is not on the team.
pub(super) async fn explain_to_outsider(db: &Database, error: Error) -> Error {
    match db {
        // A removed member may not even be allowed to connect.
        Database::Postgres(server) if error.code == "NotAllowed" => {
            AccessRefusal::NotAMember(server.login()).into()
        }
        _ => error,
    }
}

/// Every role that lets its holder record this kind.
fn recorders(kind: &Kind) -> String {
    let may = |role: &&Role| Actor { name: String::new(), roles: vec![**role] }.require(kind.by).is_ok();
    Role::VARIANTS.iter().filter(may).map(Role::to_string).collect::<Vec<_>>().join(" ")
}

/// Brings the database's copy of the event families' declarations into step, if this login may.
pub(super) async fn declare_kinds(db: &Database, families: &Families) -> Result<()> {
    type Declared = (String, String, String, String);
    let mut declared: Vec<Declared> = families
        .kinds()
        .map(|kind| {
            (kind.name.into(), recorders(kind), families.subjects_of(kind).join(" "), kind.tags.join(" "))
        })
        .collect();
    declared.sort_unstable();
    let mut connection = db.read().await?;
    let stored = "SELECT type, array_to_string(roles, ' '), array_to_string(subjects, ' '), \
                  array_to_string(tags, ' ') FROM event_kinds ORDER BY type";
    if connection.fetch::<Declared>(stored, &[]).await? == declared
        || connection.fetch::<(bool,)>("SELECT owns_store(session_user)", &[]).await? != [(true,)]
    {
        return Ok(());
    }
    connection = db.lock().await?;
    connection.execute("DELETE FROM event_kinds", &[]).await?;
    let columns = [
        Column::Text(declared.iter().map(|kind| kind.0.as_str()).collect()),
        Column::Text(declared.iter().map(|kind| kind.1.as_str()).collect()),
        Column::Text(declared.iter().map(|kind| kind.2.as_str()).collect()),
        Column::Text(declared.iter().map(|kind| kind.3.as_str()).collect()),
    ];
    let insert = "INSERT INTO event_kinds (type, roles, subjects, tags) SELECT column1, string_to_array(column2, ' '), \
                  string_to_array(column3, ' '), string_to_array(column4, ' ') FROM ({rows}) AS v";
    connection.over_rows(insert, &columns).await?;
    connection.commit().await
}
