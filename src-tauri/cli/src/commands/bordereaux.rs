//! `owed treaties` and `owed bordereau`

use super::{import::Import, intakes};
use crate::{call::Call, output::table};
use owed_core::{
    engine::{Period, Result},
    slices::bordereaux::{Line, Totals},
};
use std::{collections::BTreeMap, path::PathBuf};

#[derive(clap::Subcommand)]
pub enum Treaties {
    /// Add or change treaties. The columns are product, reinsurer (or retained), share_percent and from, and optionally
    /// until and commission_percent
    Import(Import),
    /// Print the treaties
    Show,
}

impl Treaties {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        if let Self::Import(import) = self {
            return intakes::tell(
                call,
                office.import_treaties(&import.file, &import.options(call.yes)).await,
            );
        }
        call.answer(&office.treaties().await?, |treaties| {
            let rows = treaties.iter().cloned().map(|it| {
                let until = it.until.map(|day| day.to_string()).unwrap_or_default();
                vec![it.product, it.reinsurer, it.share, it.commission, it.from.to_string(), until]
            });
            table(&["product", "reinsurer", ">share", ">commission", "from", "until"], rows)
        })
    }
}

#[derive(clap::Args)]
pub struct Bordereau {
    period: Period,
    /// Write each reinsurer's xlsx and CSV file into this folder
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
    /// With --json, give the retained and unmapped lines too
    #[arg(long)]
    all: bool,
}

impl Bordereau {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        if let Some(folder) = &self.save {
            return call.answer(&office.save_bordereaux(self.period, folder).await?, |paths| {
                paths.iter().map(|path| format!("Saved {}\n", path.display())).collect()
            });
        }
        let (mut lines, mut parties) = (Vec::new(), BTreeMap::<(bool, String), Totals>::new());
        let mut take = |line: Line| {
            parties.entry((!line.is_ceded(), line.reinsurer.clone())).or_default().count(&line);
            lines.extend((call.json && (self.all || line.is_ceded())).then_some(line));
        };
        let is_written = office.bordereau_lines(self.period, &mut take).await?;
        call.answer(&lines, |_| {
            let rows = parties.into_iter().map(|((_, party), it)| {
                vec![party, it.premiums.amounts(), it.claims.amounts(), it.commission.amounts()]
            });
            let standing = if is_written {
                ""
            } else {
                "\nThe month's bordereaux are not written yet, so this can change."
            };
            table(&["share of", ">premiums less refunds", ">claims", ">commission"], rows) + standing
        })
    }
}
