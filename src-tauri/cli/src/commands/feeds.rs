//! `owed feeds`

use crate::{
    call::Call,
    output::{table, time, words},
};
use owed_core::{domain::SubjectIds, engine::Result};

#[derive(clap::Subcommand)]
pub enum Feeds {
    /// List what came from the policy system and the status files that went to it, newest first
    List {
        #[arg(long, default_value_t = 30)]
        limit: usize,
    },
    /// Have a worker write a status file now, of the policies that changed since the last one
    Status {
        /// Of every policy
        #[arg(long)]
        full: bool,
    },
    /// Try this machine's folders, and send a ping to OWED_FEED_URL
    Check,
}

impl Feeds {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        let limit = match self {
            Self::Check => return call.done(office.check_feeds().await?.join("\n")),
            Self::Status { full } => {
                let id = office.ask_for_status_file(full).await?.id();
                return call.done(format!("{id} is on the list. A worker that has the outbox writes it."));
            }
            Self::List { limit } => limit,
        };
        let (items, links) = (office.exchanges(None, limit).await?.items, office.feed_links().await?);
        let zone = office.zone().await?;
        call.answer(&serde_json::json!({ "items": items, "links": links }), |_| {
            let rows = items.iter().map(|it| {
                let way = if it.came_in { "in" } else { "out" }.into();
                vec![
                    time(zone, it.at),
                    way,
                    it.name.clone(),
                    words(it.state),
                    it.summary.clone(),
                    it.id.clone(),
                ]
            });
            let mut text =
                vec![table(&["when", "way", "what", "state", "result", "id"], rows), String::new()];
            text.extend(
                links
                    .webhooks_sent_until
                    .map(|at| format!("Webhooks are delivered up to {}.", time(zone, at))),
            );
            text.extend(
                links
                    .webhooks_wait
                    .iter()
                    .map(|(row, cause)| format!("The rest wait: {cause}. See {}.", row.id())),
            );
            text.join("\n")
        })
    }
}
