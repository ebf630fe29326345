//! `owed claims`

use super::import::{self, Import};
use crate::{call::Call, output::Progress};
use owed_core::domain::error::Result;

#[derive(clap::Subcommand)]
pub enum Claims {
    /// Put approved claims on the payout list, once for each claim id
    ///
    /// The columns are claim_id, policy_id, amount, holder and iban, and optionally currency.
    Import(Import),
}

impl Claims {
    pub async fn run(self, call: &Call) -> Result<()> {
        let (Self::Import(import), office) = (self, call.office().await?);
        let progress = Progress::new("Importing");
        let report = office
            .import_claims(&import.file, &import.options(), &|done, of| progress.show(done, of))
            .await?;
        drop(progress);
        let lines = vec![
            format!("{} new, {} already known", report.new.count, report.unchanged),
            format!("To be paid: {}.", report.new.amounts()),
        ];
        call.answer(&report, |report| {
            import::in_words(report.outcome, lines, &report.layout, &report.refused)
        })?;
        import::verdict(report.outcome, &report.refused)
    }
}
