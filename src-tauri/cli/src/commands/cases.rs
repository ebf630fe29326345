//! `owed cases`

use crate::call::Call;
use owed_core::{
    domain::{
        account::{Address, Correction},
        calendar::Date,
        error::{Error, Result},
    },
    office::{Action, Confirmation, Done, Proposal},
    sheets::typed_amount,
};

#[derive(clap::Args)]
pub struct Case {
    /// As the dashboard shows it
    pub(super) id: String,
    /// Why. It goes on the timeline
    #[arg(long, value_name = "TEXT")]
    reason: String,
}

#[derive(clap::Args)]
pub struct Account {
    #[arg(long)]
    iban: Option<String>,
    /// Needed for an account outside the EEA
    #[arg(long)]
    bic: Option<String>,
    /// The name on the account
    #[arg(long, value_name = "NAME")]
    holder: Option<String>,
    #[arg(long, value_name = "ID")]
    mandate_id: Option<String>,
    #[arg(long, value_name = "DATE")]
    mandate_signed_on: Option<Date>,
    #[arg(long, value_name = "ID")]
    stripe_customer: Option<String>,
    #[arg(long, value_name = "ID")]
    stripe_payment_method: Option<String>,
    #[arg(long, value_name = "ADDRESS")]
    email: Option<String>,
    #[arg(long)]
    street: Option<String>,
    #[arg(long)]
    postcode: Option<String>,
    #[arg(long)]
    town: Option<String>,
    /// Two letters, such as CH
    #[arg(long)]
    country: Option<String>,
}

impl From<Account> for Correction {
    fn from(account: Account) -> Self {
        let Account { street, postcode, town, country, .. } = account;
        let address = Address { street, postcode, town, country };
        Self {
            iban: account.iban,
            bic: account.bic,
            holder: account.holder,
            mandate_id: account.mandate_id,
            mandate_signed_on: account.mandate_signed_on,
            stripe_customer: account.stripe_customer,
            stripe_payment_method: account.stripe_payment_method,
            email: account.email,
            address: (address != Address::default()).then_some(address),
        }
    }
}

#[derive(clap::Args)]
pub struct Statement {
    /// State that an attempt of unknown outcome moved no money. Ask the provider or bank first
    #[arg(long)]
    not_paid: bool,
}

#[derive(clap::Subcommand)]
pub enum Cases {
    /// Correct the account, if one is given, and retry with a fresh three attempts
    Retry {
        #[command(flatten)]
        case: Case,
        #[command(flatten)]
        account: Box<Account>,
        #[command(flatten)]
        statement: Statement,
    },
    /// Close it as settled elsewhere
    Settle(Case),
    /// Write it off
    WriteOff {
        #[command(flatten)]
        case: Case,
        #[command(flatten)]
        statement: Statement,
    },
    /// State the refund for cover that was paid outside Owed
    Refund {
        #[command(flatten)]
        case: Case,
        /// Such as 85.00
        #[arg(long)]
        amount: String,
        #[command(flatten)]
        account: Box<Account>,
    },
    /// Approve a payout or write-off that somebody else asked for
    ///
    /// A payout is approved for the amount and IBAN that you state. Leave them out to be told what they are.
    Approve {
        #[command(flatten)]
        case: Case,
        /// Such as 800.00
        #[arg(long)]
        amount: Option<String>,
        #[arg(long)]
        iban: Option<String>,
    },
    /// Decline it
    Decline(Case),
    /// Say which payment a return without an id is of. The case's timeline names those that fit
    Pick {
        #[command(flatten)]
        case: Case,
        /// Such as collection-P1-2027-01
        payment: String,
    },
    /// Mark a notice as sent by post. `owed notices letter` prints it
    Posted(Case),
    /// Take a notice off the list unsent
    DoNotSend(Case),
    /// Lapse the policy, once a warning's deadline has passed
    Lapse(Case),
    /// Keep it in force all the same
    KeepInForce(Case),
}

impl Cases {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        let (case, action) = match self {
            Self::Retry { case, account, statement: Statement { not_paid } } => (
                case,
                Action::Retry {
                    correction: Some((*account).into()).filter(|typed| *typed != Correction::default()),
                    not_paid,
                },
            ),
            Self::Settle(case) => (case, Action::SettleElsewhere),
            Self::WriteOff { case, statement: Statement { not_paid } } => {
                (case, Action::WriteOff { not_paid })
            }
            Self::Refund { case, amount, account } => {
                let currency = office.row(&office.subject(&case.id).await?).await?.currency;
                (
                    case,
                    Action::StateRefund {
                        amount_cents: typed_amount(&amount, currency)?.cents,
                        account: (*account).into(),
                    },
                )
            }
            Self::Pick { case, payment } => (case, Action::PickPayment { payment }),
            Self::Posted(case) => (case, Action::MarkPosted),
            Self::DoNotSend(case) => (case, Action::DoNotSend),
            Self::Lapse(case) => (case, Action::Lapse),
            Self::KeepInForce(case) => (case, Action::KeepInForce),
            Self::Approve { case, amount, iban } => {
                let subject = &office.subject(&case.id).await?;
                office.approve(subject, amount.as_deref(), iban.as_deref(), &case.reason).await?;
                return call
                    .done(office.timeline(subject).await?.pop().map(|entry| entry.text).unwrap_or_default());
            }
            Self::Decline(case) => (case, Action::Decline),
        };
        let done = match (case.act(call, action.clone()).await, action) {
            // A script may pass the account that an import has brought in already.
            (Err(error), Action::Retry { not_paid, .. }) if error.code == "NothingCorrected" => {
                case.act(call, Action::Retry { correction: None, not_paid }).await
            }
            (done, _) => done,
        };
        let done = done.map_err(|error| match error.code {
            "OutcomeUnknown" => Error { message: format!("{}, with --not-paid", error.message), ..error },
            _ => error,
        })?;
        call.done(done.message)
    }
}

impl Case {
    pub(super) async fn act(&self, call: &Call, action: Action) -> Result<Done> {
        let office = call.office().await?;
        let proposal =
            Proposal::Act { subject: office.subject(&self.id).await?, seen: None, action: action.into() };
        let digest = Some(office.preview(&proposal, None).await?.digest);
        let confirm = async |answered| {
            let (digest, reason) = (digest.clone(), self.reason.clone());
            office.confirm(&proposal, &Confirmation { since: None, digest, reason, answered }).await
        };
        call.confirming(confirm).await
    }
}
