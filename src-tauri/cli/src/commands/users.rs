use crate::{
    call::Call,
    output::{printable, table},
};
use owed_core::{
    engine::{Result, Role},
    slice::Office,
};
use serde_json::json;

#[derive(clap::Args)]
pub struct Users {
    #[command(subcommand)]
    command: Option<UserCommand>,
}

#[derive(clap::Subcommand)]
enum UserCommand {
    /// Show who is on the team
    List,
    /// Add logins. One that the server does not have yet is created, and its first password printed
    Add(Grants),
    /// Replace people's roles
    Change(Grants),
    /// Give a member a new password, and print it
    ResetPassword { login: String },
    /// Take every right in this store from a login
    Remove { login: String },
    /// After a restore on a new server: create the missing logins, and give everyone their rights back
    Restore,
}

#[derive(clap::Args)]
#[command(
    after_help = "The roles are staff, supervisor and admin, each with the rights of those before, and worker."
)]
struct Grants {
    /// Such as ada:staff ben:admin,worker
    #[arg(required = true, value_name = "LOGIN[:ROLES]", value_parser = grant)]
    people: Vec<(String, Vec<Role>)>,
    /// For each login that names no roles
    #[arg(long = "role", value_name = "ROLE", value_delimiter = ',', value_parser = role)]
    roles: Vec<Role>,
}

fn role(name: &str) -> Result<Role, String> {
    name.trim().to_lowercase().parse().map_err(|_| "the roles are staff, supervisor, admin and worker".into())
}

fn grant(typed: &str) -> Result<(String, Vec<Role>), String> {
    let Some((login, roles)) = typed.rsplit_once(':') else { return Ok((typed.into(), Vec::new())) };
    Ok((login.into(), roles.split(',').map(role).collect::<Result<_, _>>()?))
}

impl Grants {
    fn each(&self) -> impl Iterator<Item = (&str, &[Role])> {
        self.people
            .iter()
            .map(|(login, own)| (login.trim(), &if own.is_empty() { &self.roles } else { own }[..]))
    }
}

fn in_words(roles: &[Role]) -> String {
    roles.iter().map(Role::to_string).collect::<Vec<_>>().join(", ")
}

impl Users {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        match self.command.unwrap_or(UserCommand::List) {
            UserCommand::List => {}
            UserCommand::Add(grants) => return add(call, office, &grants).await,
            UserCommand::Restore => return restore(call, office).await,
            UserCommand::Change(grants) => {
                for (login, roles) in grants.each() {
                    office.change_roles(login, roles).await?;
                }
            }
            UserCommand::ResetPassword { login } => {
                let password = office.reset_password(&login).await?;
                return call.answer(&json!({ "login": login, "password": password }), |_| {
                    printable(&format!("The new password of {login} is shown only now: {password}"))
                });
            }
            UserCommand::Remove { login } => {
                office.remove_member(&login).await?;
                return call.done(format!(
                    "Removed {login}. The login stays on the server, with no rights in this store."
                ));
            }
        }
        call.answer(&office.members().await?, |members| {
            let rows = members.iter().map(|member| {
                let note = if member.owner { "owns the store" } else { "" };
                vec![member.login.clone(), in_words(&member.roles), note.into()]
            });
            table(&["login", "roles", ""], rows)
        })
    }
}

/// The passwords of those who were added are printed even if a later one is refused.
async fn add(call: &Call, office: &Office, grants: &Grants) -> Result<()> {
    let (mut added, mut lines, mut outcome) = (Vec::new(), Vec::new(), Ok(()));
    for (login, roles) in grants.each() {
        let Ok(password) = office.add_member(login, roles).await.map_err(|error| outcome = Err(error)) else {
            break;
        };
        let how = password.as_ref().map_or("The login keeps its password.".into(), |password| {
            format!("The new login's password is shown only now: {password}")
        });
        lines.push(format!("Added {login} as {}. {how}", in_words(roles)));
        added.push(json!({ "login": login, "roles": roles, "password": password }));
    }
    if !added.is_empty() {
        call.answer(&added, |_| printable(&lines.join("\n")))?;
    }
    outcome
}

async fn restore(call: &Call, office: &Office) -> Result<()> {
    let (mut created, mut lines) = (Vec::new(), Vec::new());
    let note = |login: &str, password| {
        lines.push(format!("Created {login}. The new login's password is shown only now: {password}"));
        created.push(json!({ "login": login, "password": password }));
    };
    let outcome = office.restore_team(note).await;
    lines.extend(outcome.is_ok().then(|| "Every member has their rights back.".into()));
    if !lines.is_empty() {
        call.answer(&created, |_| printable(&lines.join("\n")))?;
    }
    outcome
}
