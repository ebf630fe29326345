//! `owed claims`

use super::{
    cases::{Account, Case},
    import::{self, Import},
};
use crate::{call::Call, output::Progress};
use owed_core::{domain::error::Result, office::Action, sheets::typed_amount};

#[derive(clap::Subcommand)]
pub enum Claims {
    /// Put approved claims on the payout list, once for each claim id
    ///
    /// The columns are claim_id, policy_id, amount, holder and iban, and optionally currency.
    Import(Import),
    /// Put a claim's amount or account right, until it has left
    Correct {
        #[command(flatten)]
        claim: Case,
        /// Such as 800.00
        #[arg(long)]
        amount: Option<String>,
        #[command(flatten)]
        account: Box<Account>,
    },
    /// Take a claim off the payout list for good, until it has left
    Withdraw(Case),
}

impl Claims {
    pub async fn run(self, call: &Call) -> Result<()> {
        let (claim, action) = match self {
            Self::Import(import) => return Self::import(call, &import).await,
            Self::Withdraw(claim) => (claim, Action::WithdrawClaim),
            Self::Correct { claim, amount, account } => {
                let office = call.office().await?;
                let currency = office.row(&office.subject(&claim.id).await?).await?.currency;
                let amount = amount.map(|typed| typed_amount(&typed, currency)).transpose()?;
                let amount_cents = amount.map(|amount| amount.cents);
                (claim, Action::CorrectClaim { amount_cents, account: (*account).into() })
            }
        };
        call.done(claim.act(call, action).await?.message)
    }

    async fn import(call: &Call, import: &Import) -> Result<()> {
        let office = call.office().await?;
        let progress = Progress::new("Importing");
        let report = office
            .import_claims(&import.file, &import.options(), &|done, of| progress.show(done, of))
            .await
            .map_err(import::advised)?;
        drop(progress);
        let mut lines = vec![
            format!("{} new, {} already known", report.new.count, report.unchanged),
            format!("To be paid: {}.", report.new.amounts()),
        ];
        lines.extend(report.payments.iter().take(import::LINES_SHOWN).map(|payment| {
            let iban = payment.iban.as_ref().map_or("", |iban| iban.as_str());
            format!(
                "{} on {}: {} to {}, {iban}",
                payment.claim, payment.policy, payment.amount, payment.payee
            )
        }));
        lines.extend(report.questions.iter().take(import::LINES_SHOWN).cloned());
        lines.extend(import::confirmation(report.outcome, report.digest.as_deref()));
        call.answer(&report, |report| {
            import::in_words(report.outcome, lines, &report.layout, &report.refused)
        })?;
        import::verdict(report.outcome, &report.refused)
    }
}
