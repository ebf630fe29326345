//! `owed policies`: what the window does on a policy's page.

use super::cases::{Account, named, propose};
use crate::call::Call;
use owed_core::{
    domain::{Correction, Frequency, PolicyId},
    engine::{Date, RailName, Result},
    office::Proposal,
    slices::policies::{
        PolicyChange,
        book::{NewPolicy, NewTerms},
    },
};

#[derive(clap::Args)]
pub struct Policy {
    id: PolicyId,
    /// Why. It goes on the timeline
    #[arg(long, value_name = "TEXT")]
    reason: String,
}

#[derive(clap::Args)]
pub struct Entry {
    #[command(flatten)]
    policy: Policy,
    /// In the policy's currency, such as 3.50
    #[arg(long)]
    amount: String,
}

impl Entry {
    async fn cents(&self, call: &Call) -> Result<i64> {
        let currency = call.office().await?.account(&self.policy.id, None).await?.currency;
        Ok(owed_core::sheets::typed_amount(&self.amount, currency)?.cents)
    }
}

#[derive(clap::Args)]
pub struct TermsOptions {
    /// Per instalment, such as 85.00
    #[arg(long)]
    premium: Option<String>,
    #[arg(long, value_parser = named::<Frequency>)]
    frequency: Option<Frequency>,
    /// The day from which they count [default: the next instalment]
    #[arg(long, value_name = "DATE")]
    effective_from: Option<Date>,
    #[arg(long, value_name = "DATE")]
    starts_on: Option<Date>,
    /// A date, or "(none)"
    #[arg(long, value_name = "DATE")]
    paid_until: Option<String>,
    /// From 1 to 31, start, or "(none)"
    #[arg(long, value_name = "DAY")]
    collection_day: Option<String>,
}

impl From<TermsOptions> for NewTerms {
    fn from(
        TermsOptions { premium, frequency, effective_from, starts_on, paid_until, collection_day }: TermsOptions,
    ) -> Self {
        let [premium, paid_until, collection_day] =
            [premium, paid_until, collection_day].map(Option::unwrap_or_default);
        Self { premium, frequency, effective_from, starts_on, paid_until, collection_day }
    }
}

#[derive(clap::Subcommand)]
pub enum Change {
    /// Correct the account, mandate, payment method, address or email
    Correct {
        #[command(flatten)]
        policy: Policy,
        #[command(flatten)]
        account: Box<Account>,
    },
    /// Collect nothing until it is released
    Hold(Policy),
    /// End the hold, and collect what fell due meanwhile
    Release {
        #[command(flatten)]
        policy: Policy,
        /// Never collect what fell due during the hold
        #[arg(long)]
        waive_arrears: bool,
    },
    /// Set the last day of cover
    End {
        #[command(flatten)]
        policy: Policy,
        #[arg(long, value_name = "DATE")]
        on: Date,
    },
    /// Remove the end date, so that the cover goes on
    RemoveEnd(Policy),
    /// Lapse the policy, so that it is no longer billed
    Lapse(Policy),
    /// Put a lapsed policy back in force
    Reinstate(Policy),
    /// Change the premium, its dates or the collection day
    Terms {
        #[command(flatten)]
        policy: Policy,
        #[command(flatten)]
        terms: TermsOptions,
    },
    /// Record the holder's death, which ends the cover
    Died {
        #[command(flatten)]
        policy: Policy,
        #[arg(long, value_name = "DATE")]
        on: Date,
    },
    /// Add a charge, which goes on the next collection
    Charge(Entry),
    /// Add a credit, which goes against the oldest debt or the next premium
    Credit(Entry),
}

impl Change {
    pub async fn run(self, call: &Call) -> Result<()> {
        let (Policy { id, reason }, change) = match self {
            Self::Correct { policy, account } => {
                (policy, PolicyChange::Correct { correction: Box::new((*account).into()) })
            }
            Self::Hold(policy) => (policy, PolicyChange::Hold),
            Self::Release { policy, waive_arrears } => (policy, PolicyChange::Release { waive_arrears }),
            Self::End { policy, on } => (policy, PolicyChange::End { on }),
            Self::RemoveEnd(policy) => (policy, PolicyChange::RemoveEnd),
            Self::Lapse(policy) => (policy, PolicyChange::Lapse),
            Self::Reinstate(policy) => (policy, PolicyChange::Reinstate),
            Self::Terms { policy, terms } => (policy, PolicyChange::Terms { terms: Box::new(terms.into()) }),
            Self::Died { policy, on } => (policy, PolicyChange::Died { on }),
            Self::Charge(entry) => {
                let amount_cents = entry.cents(call).await?;
                (entry.policy, PolicyChange::Charge { amount_cents })
            }
            Self::Credit(entry) => {
                let amount_cents = entry.cents(call).await?;
                (entry.policy, PolicyChange::Credit { amount_cents })
            }
        };
        propose(call, &Proposal::ChangePolicy { policy: id, change }, &reason).await
    }
}

#[derive(clap::Args)]
#[command(mut_arg("holder", |holder| holder.required(true).help("The policyholder")))]
pub struct Issue {
    id: String,
    /// Per instalment, such as 85.00
    #[arg(long)]
    premium: String,
    /// The part of the premium that is tax
    #[arg(long, value_name = "AMOUNT")]
    tax: Option<String>,
    #[arg(long, value_name = "DATE")]
    starts_on: Date,
    #[arg(long)]
    currency: Option<String>,
    #[arg(long, value_parser = named::<Frequency>)]
    frequency: Option<Frequency>,
    #[arg(long, value_name = "DATE")]
    paid_until: Option<Date>,
    #[arg(long, value_name = "DATE")]
    ends_on: Option<Date>,
    #[arg(long, value_name = "DATE")]
    cooling_off_ends_on: Option<Date>,
    /// From 1 to 31, or start
    #[arg(long, value_name = "DAY")]
    collection_day: Option<String>,
    #[arg(long, value_name = "NAME")]
    product: Option<String>,
    #[arg(long)]
    rail: Option<RailName>,
    #[arg(long, value_name = "DATE")]
    born_on: Option<Date>,
    /// Of letters: en, de, fr or nl
    #[arg(long)]
    language: Option<String>,
    #[arg(long, value_name = "DATE")]
    mandate_last_used_on: Option<Date>,
    #[command(flatten)]
    account: Account,
}

impl Issue {
    pub async fn run(self, call: &Call) -> Result<()> {
        let mut account = Correction::from(self.account);
        let form = NewPolicy {
            id: self.id,
            holder: account.holder.take().unwrap_or_default(),
            premium: self.premium,
            tax: self.tax,
            currency: self.currency,
            frequency: self.frequency,
            starts_on: Some(self.starts_on),
            paid_until: self.paid_until,
            ends_on: self.ends_on,
            cooling_off_ends_on: self.cooling_off_ends_on,
            collection_day: self.collection_day,
            product: self.product,
            rail: self.rail,
            born_on: self.born_on,
            language: self.language,
            mandate_last_used_on: self.mandate_last_used_on,
            account,
        };
        propose(call, &Proposal::IssuePolicy { form: form.into() }, "").await
    }
}
