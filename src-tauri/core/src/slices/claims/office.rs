//! Taking in approved claims.

use super::{
    AcceptClaim, Accepted, ClaimPayment, ClaimsReport,
    doubt::far_above,
    file::{Claim, NewClaim},
};
use crate::{
    domain::PolicyFacts,
    payments::Payout,
    sheets::{ImportOptions, ImportOutcome, Layout, ReadOptions, Register, Shown},
    slice::{FileKind, Office, Operation, Progress},
};
use engine::{Cache, Facts, Invalid, Result, Tag};
use std::path::Path;

const CLAIMS_PER_BATCH: usize = 2000;
const PAYMENTS_LISTED_MAX: usize = 1000;

impl Office {
    /// The headers of a claims file with their columns and first values, for a person to match the rest.
    pub async fn claims_layout(&self, path: &Path, options: &ReadOptions) -> Result<Layout> {
        self.layout_of::<Claim>(FileKind::Claims, path, options).await
    }

    /// Refused rows are no error: the report's outcome says whether anything was taken.
    pub async fn import_claims(
        &self,
        path: &Path,
        options: &ImportOptions,
        progress: Progress<'_>,
    ) -> Result<ClaimsReport> {
        progress(0, None);
        let mut file = self.read_to_import(FileKind::Claims, path, options).await?;
        let mut shown = file.shown.take();
        let mut report = self.accept_claims(&file, true, shown.as_mut(), progress).await?;
        shown.iter_mut().for_each(|shown| shown.note(&(report.unchanged, &report.refused)));
        let (digest, outcome) =
            (shown.map(|it| it.confirm(options)).transpose()?, options.outcome(&report.refused));
        if outcome == ImportOutcome::Imported {
            if options.confirms.is_some() && !options.answered && !report.questions.is_empty() {
                let question = format!(
                    "Claims far above their policies' premiums: {}. Check their amounts.",
                    report.questions.len()
                );
                return Err(Invalid::ConfirmationRequired(question).into());
            }
            report = ClaimsReport {
                payments: report.payments,
                questions: report.questions,
                ..self.accept_claims(&file, false, None, progress).await?
            };
            self.remember_matchings(FileKind::Claims, &file.layout).await?;
        }
        Ok(ClaimsReport { outcome, digest, ..report })
    }

    /// Gives the claim's payout, whether it is new or the same claim was entered before.
    pub async fn enter_claim(&self, form: &NewClaim) -> Result<Tag> {
        self.allow(Operation::WorkCases)?;
        let claim = form.claim()?;
        self.executor.execute(AcceptClaim(&claim)).await?;
        Ok(Payout::of_claim(&claim.id))
    }

    async fn questions(
        &self,
        cache: &mut Cache,
        claims: &[Claim],
        outcomes: &[Result<Accepted>],
    ) -> Result<Vec<String>> {
        let ask = |facts: &Facts, (claim, outcome): &(&Claim, &Result<Accepted>)| {
            let Ok(Accepted::New(amount)) = outcome else { return Ok(None) };
            let question = far_above(&facts.policy(&claim.policy)?.terms, *amount);
            Ok(question.map(|question| format!("Claim {}: {question}", claim.id)))
        };
        let decided: Vec<_> = claims.iter().zip(outcomes).collect();
        self.executor
            .view_each(cache, &decided, ask)
            .await?
            .into_iter()
            .filter_map(Result::transpose)
            .collect()
    }

    async fn accept_claims(
        &self,
        file: &Register<Claim>,
        dry_run: bool,
        mut shown: Option<&mut Shown>,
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
                    let mut cache = Cache::default();
                    let decisions = self.executor.preview_in(&mut cache, &commands).await?;
                    let outcomes: Vec<_> = decisions.into_iter().map(|one| Ok(one?.outcome)).collect();
                    report.questions.extend(self.questions(&mut cache, claims, &outcomes).await?);
                    outcomes
                }
                false => self.executor.execute_all(&commands).await?,
            };
            for (claim, outcome) in claims.iter().zip(outcomes) {
                if let (Some(shown), Ok(Accepted::New(amount))) = (&mut shown, &outcome) {
                    let payment = ClaimPayment::new(claim, *amount);
                    shown.note(&payment);
                    report.payments.extend((report.payments.len() < PAYMENTS_LISTED_MAX).then_some(payment));
                }
                report.count(claim, outcome)?;
            }
            done += claims.len() as u64;
            progress(done / 2, Some(rows));
        }
        Ok(report)
    }
}
