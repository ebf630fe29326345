use crate::{call::Call, output::progress};
use owed_core::{engine::Result, slice::Office};

#[derive(clap::Args)]
pub struct Move {
    /// An empty database, such as postgres://ada@db.example.com/owed. Its login becomes the store's owner
    #[arg(long, value_name = "URL")]
    to: String,
}

impl Move {
    pub async fn run(self, call: &Call) -> Result<()> {
        let (connected, events) = Office::move_to(call.options()?, &self.to, "", &progress("Moving")).await?;
        connected.office.close().await;
        let next = match connected.not_remembered {
            None => "This data folder opens the PostgreSQL store from now on, with any password from OWED_DATABASE_PASSWORD.".into(),
            Some(why) => format!("Open it with --database-url, as the address could not be saved: {}.", why.message),
        };
        call.done(format!(
            "Moved and checked {events} events. The embedded store is frozen for good.\n{next}"
        ))
    }
}
