//! `owed screening`

use crate::{call::Call, output::table};
use owed_core::{engine::Result, sheets::ReadOptions};
use std::path::PathBuf;

#[derive(clap::Subcommand)]
pub enum Screening {
    /// Load whole lists: the EU's, the UN's, OFAC's SDN.CSV with ALT.CSV, or a table of id, name and optionally born_on
    Load {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// You have checked it: load it even if it is much smaller or older than the list in force
        #[arg(long)]
        checked: bool,
        /// Of your own table, if it is not UTF-8: windows-1252, for example
        #[arg(long)]
        encoding: Option<String>,
    },
    /// Print the hits that wait for a supervisor
    Hits {
        /// Print those that a supervisor has confirmed instead
        #[arg(long)]
        confirmed: bool,
    },
}

impl Screening {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        match self {
            Self::Load { files, checked, encoding } => {
                let options = ReadOptions { encoding, ..ReadOptions::default() };
                let said = office.load_sanctions_lists(files, options, checked).await?;
                call.done(format!(
                    "{}\nHolders are screened against what is new when the lists are next worked.",
                    said.join("\n")
                ))
            }
            Self::Hits { confirmed } => call.answer(&office.sanctions_hits(confirmed).await?, |hits| {
                let rows = hits.iter().map(|hit| {
                    let entry = format!("{} {}", hit.list, hit.entry);
                    vec![hit.id.clone(), hit.screened_name.clone(), entry, hit.name.clone(), hit.why.clone()]
                });
                table(&["hit", "screened", "entry", "listed as", "why"], rows)
            }),
        }
    }
}
