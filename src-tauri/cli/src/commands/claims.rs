use super::{
    actions::act,
    cases::{Account, propose},
    import::{self, Import},
};
use crate::{call::Call, output::progress};
use owed_core::{
    domain::Correction, engine::Result, office::Proposal, slice::Action, slices::claims::NewClaim,
};

#[derive(clap::Args)]
pub struct Case {
    /// The claim's id
    id: String,
    /// Why. It goes on the timeline
    #[arg(long, value_name = "TEXT")]
    reason: String,
}

#[derive(clap::Subcommand)]
pub enum Claims {
    /// Put approved claims on the payout list, once for each claim id
    ///
    /// The columns are claim_id, policy_id, amount, holder and iban, and optionally currency, status, bic and
    /// the address.
    Import(Import),
    /// Put one approved claim on the payout list. It needs --holder and --iban
    Enter {
        id: String,
        #[arg(long, value_name = "ID")]
        policy: String,
        /// In the policy's currency, such as 800.00
        #[arg(long)]
        amount: String,
        #[command(flatten)]
        account: Box<Account>,
    },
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
        match self {
            Self::Import(import) => Self::import(call, &import).await,
            Self::Enter { id: claim_id, policy: policy_id, amount, account } => {
                let Correction { holder, iban, bic, address, .. } = (*account).into();
                let [holder, iban, bic] = [holder, iban, bic].map(Option::unwrap_or_default);
                let (address, currency) = (address.unwrap_or_default(), String::new());
                let form = NewClaim { claim_id, policy_id, amount, holder, iban, currency, bic, address };
                propose(call, &Proposal::EnterClaim { form: form.into() }, "").await
            }
            Self::Withdraw(Case { id, reason }) => {
                act(call, &payout(&id), Action::named("withdraw-claim"), None, &reason).await
            }
            Self::Correct { claim: Case { id, reason }, amount, account } => {
                let action = Action { account: Some((*account).into()), ..Action::named("correct-claim") };
                act(call, &payout(&id), action, amount, &reason).await
            }
        }
    }

    async fn import(call: &Call, import: &Import) -> Result<()> {
        let office = call.office().await?;
        let report = office
            .import_claims(&import.file, &import.options(call.yes), &progress("Importing"))
            .await
            .map_err(import::advised)?;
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

/// A claim's number may be a policy's too.
fn payout(id: &str) -> String {
    format!("payout-claim-{}", id.trim().trim_start_matches("payout-claim-"))
}
