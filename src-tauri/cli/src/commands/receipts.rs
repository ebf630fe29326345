//! `owed receipts`

use super::erase;
use crate::{call::Call, output::table};
use owed_core::{
    engine::{Money, Result},
    slices::receipts::Unmatched,
};

#[derive(clap::Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Receipts {
    /// At most this many, those that have waited longest first
    #[arg(long, value_name = "N")]
    limit: Option<u32>,
    #[command(subcommand)]
    command: Option<Erase>,
}

#[derive(clap::Subcommand)]
enum Erase {
    /// Erase the payer's name, account and text from receipts that are on no policy and no list
    Erase {
        #[arg(required = true, value_name = "ID")]
        ids: Vec<String>,
    },
}

impl Receipts {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        if let Some(Erase::Erase { ids }) = self.command {
            let mut subjects = Vec::new();
            for id in &ids {
                subjects.push(office.subject(id).await?);
            }
            let erased =
                call.confirming(async |confirmed| office.erase_receipts(&subjects, confirmed).await).await?;
            return call.answer(&erased, erase::in_words);
        }
        let receipts = office.unmatched_receipts(self.limit.unwrap_or(u32::MAX) as usize).await?;
        let cells = |it: &Unmatched| {
            let (amount, likely) =
                (Money::new(it.amount_cents, it.currency), it.likely.iter().map(|it| it.policy.as_str()));
            vec![
                it.id.clone(),
                it.booked_on.to_string(),
                amount.to_string(),
                it.payer.clone(),
                Vec::from_iter(likely).join(" "),
                it.text.clone(),
            ]
        };
        call.answer(&receipts, |receipts| match receipts.is_empty() {
            true => "Every receipt has its place.".into(),
            false => {
                table(&["id", "booked", ">amount", "from", "likely", "text"], receipts.iter().map(cells))
            }
        })
    }
}
