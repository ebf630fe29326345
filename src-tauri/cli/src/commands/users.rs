//! `owed users`

use crate::{call::Call, output::table};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use owed_core::domain::{actor::Role, error::Result};
use serde_json::json;

#[derive(clap::Args)]
pub struct Users {
    #[command(subcommand)]
    wish: Option<Wish>,
}

#[derive(clap::Subcommand)]
enum Wish {
    /// Show who is on the team
    List,
    /// Add a login. One that the server does not have yet is created, and its first password printed
    Add(Grant),
    /// Replace a person's roles
    #[command(visible_alias = "set")]
    Change(Grant),
    /// Take every right in this store from a login
    Remove { login: String },
}

#[derive(clap::Args)]
struct Grant {
    login: String,
    /// A supervisor can do all that staff can, and an admin all that a supervisor can. A worker runs the automations
    #[arg(long = "role", value_name = "ROLE", required = true, value_delimiter = ',', ignore_case = true, value_parser = role())]
    roles: Vec<Role>,
}

fn role() -> impl TypedValueParser<Value = Role> {
    PossibleValuesParser::new(["staff", "supervisor", "admin", "worker"])
        .try_map(|name| name.to_lowercase().parse::<Role>())
}

fn in_words(roles: &[Role]) -> String {
    roles.iter().map(Role::to_string).collect::<Vec<_>>().join(", ")
}

impl Users {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        match self.wish.unwrap_or(Wish::List) {
            Wish::List => call.answer(&office.members().await?, |members| {
                let rows = members.iter().map(|member| {
                    let note = if member.owner { "owns the store" } else { "" };
                    vec![member.login.clone(), in_words(&member.roles), note.into()]
                });
                table(&["login", "roles", ""], rows)
            }),
            Wish::Add(Grant { login, roles }) => {
                let password = office.add_member(&login, &roles).await?;
                let how = password.as_ref().map_or("The login keeps its password.".into(), |password| {
                    format!("The login is new. Its password is shown only now: {password}")
                });
                let added = json!({ "login": login, "roles": roles, "password": password });
                call.answer(&added, |_| format!("Added {} as {}. {how}", login.trim(), in_words(&roles)))
            }
            Wish::Change(Grant { login, roles }) => {
                office.change_roles(&login, &roles).await?;
                call.done(format!("{login} is now {}.", in_words(&roles)))
            }
            Wish::Remove { login } => {
                office.remove_member(&login).await?;
                call.done(format!(
                    "Removed {login}. The login stays on the server, with no rights in this store."
                ))
            }
        }
    }
}
