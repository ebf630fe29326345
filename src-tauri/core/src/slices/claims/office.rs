use super::{
    Accepted, ClaimPayment, ClaimsReport,
    file::{COLUMNS, Claim, NewClaim},
};
use crate::{
    payments::Payout,
    sheets::{ImportOptions, Layout, ReadOptions},
    slice::{Imported, Office, Operation, Progress},
};
use engine::{Result, Tag};
use std::path::Path;

pub const CLAIMS: &str = "claims";
const PAYMENTS_LISTED_MAX: usize = 1000;

impl Office {
    /// The headers of a claims file with their columns and first values, for a person to match the rest.
    pub async fn claims_layout(&self, path: &Path, options: &ReadOptions) -> Result<Layout> {
        self.layout_of(CLAIMS, COLUMNS, path, options).await
    }

    pub async fn import_claims(
        &self,
        path: &Path,
        options: &ImportOptions,
        progress: Progress<'_>,
    ) -> Result<ClaimsReport> {
        let Imported { outcome, file, outcomes, refused, digest } =
            self.import_rows::<Claim>(CLAIMS, path, options, progress).await?;
        let mut report = ClaimsReport { outcome, refused, digest, layout: file.layout, ..Default::default() };
        for (index, accepted) in outcomes {
            let Accepted::New { amount, question } = accepted else {
                report.unchanged += 1;
                continue;
            };
            let Claim { id, policy, payee, .. } = &file.entries[index];
            report.new.add(1, amount);
            report.questions.extend(question.map(|question| format!("Claim {id}: {question}")));
            if report.digest.is_some() && report.payments.len() < PAYMENTS_LISTED_MAX {
                let (payee, iban) = (payee.holder.clone(), payee.iban.clone());
                report.payments.push(ClaimPayment {
                    claim: id.clone(),
                    policy: policy.clone(),
                    payee,
                    iban,
                    amount,
                });
            }
        }
        Ok(report)
    }

    /// Gives the claim's payout, whether it is new or the same claim was entered before.
    pub async fn enter_claim(&self, form: &NewClaim) -> Result<Tag> {
        self.allow(Operation::WorkCases)?;
        let claim = form.claim()?;
        let payout = Payout::of_claim(&claim.id);
        self.executor.execute(claim).await.map(|_| payout)
    }
}
