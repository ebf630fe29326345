//! Taking in approved claims.

use super::{Office, Operation, Progress};
use crate::{
    automation::Cache,
    domain::{error::Result, ids::Tag, transfer::Payout},
    files::off_thread,
    sheets::{self, ImportOptions, ImportOutcome, Layout, ReadOptions, Register},
    slices::claims::{AcceptClaim, COLUMNS, Claim, ClaimsReport, NewClaim},
};
use std::path::Path;

const CLAIMS_PER_BATCH: usize = 2000;

impl Office {
    /// The headers of a claims file with their columns and first values, for a person to match the rest.
    pub async fn claims_layout(&self, path: &Path, options: &ReadOptions) -> Result<Layout> {
        self.allow(Operation::Import)?;
        let (path, options) = (path.to_owned(), options.clone());
        off_thread(move || sheets::layout(&path, COLUMNS, &options)).await
    }

    /// Refused rows are no error: the report's outcome says whether anything was taken.
    pub async fn import_claims(
        &self,
        path: &Path,
        options: &ImportOptions,
        progress: Progress<'_>,
    ) -> Result<ClaimsReport> {
        self.allow(Operation::Import)?;
        progress(0, None);
        let (path, read) = (path.to_owned(), options.read.clone());
        let file = off_thread(move || Register::read(&path, &read)).await?;
        let trial = self.accept_claims(&file, true, progress).await?;
        Ok(match options.outcome(&trial.refused) {
            outcome @ ImportOutcome::Imported => {
                ClaimsReport { outcome, ..self.accept_claims(&file, false, progress).await? }
            }
            outcome => ClaimsReport { outcome, ..trial },
        })
    }

    /// Gives the claim's payout, whether it is new or the same claim was entered before.
    pub async fn enter_claim(&self, form: &NewClaim) -> Result<Tag> {
        self.allow(Operation::WorkCases)?;
        let claim = form.claim()?;
        self.clerk.execute(AcceptClaim(&claim)).await?;
        Ok(Payout::of_claim(&claim.id))
    }

    async fn accept_claims(
        &self,
        file: &Register<Claim>,
        dry_run: bool,
        progress: Progress<'_>,
    ) -> Result<ClaimsReport> {
        let mut report = ClaimsReport {
            refused: file.refused.clone(),
            layout: file.layout.clone(),
            ..ClaimsReport::default()
        };
        let rows = file.entries.len() as u64;
        let mut done = if dry_run { 0 } else { rows };
        for claims in file.entries.chunks(CLAIMS_PER_BATCH) {
            let commands: Vec<AcceptClaim> = claims.iter().map(AcceptClaim).collect();
            let outcomes = match dry_run {
                true => {
                    let decisions = self.clerk.preview_in(&mut Cache::default(), &commands).await?;
                    decisions.into_iter().map(|one| Ok(one?.outcome)).collect()
                }
                false => self.clerk.execute_all(&commands).await?,
            };
            claims.iter().zip(outcomes).try_for_each(|(claim, outcome)| report.count(claim, outcome))?;
            done += claims.len() as u64;
            progress(done / 2, Some(rows));
        }
        Ok(report)
    }
}
