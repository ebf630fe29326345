use super::{
    actions::Acting,
    dashboard::{COLUMNS, cells},
};
use crate::{
    call::Call,
    output::{printable, table},
};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use owed_core::{
    domain::{Address, Correction},
    engine::{
        Currency, Date, List, Period, RailName, Result,
        store::{Filter, Lane, Sort, State},
    },
    office::{Confirmation, Proposal},
    registry::lists,
};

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
pub struct Only {
    /// The rows that Owed still works on by itself, instead of the cases
    #[arg(long)]
    open: bool,
    #[arg(long, value_parser = PossibleValuesParser::new(lists().map(|it| it.list.as_str())).try_map(|name| named::<List>(&name)))]
    list: Vec<List>,
    /// Such as retrying or awaiting_approval
    #[arg(long, value_parser = named::<State>)]
    state: Vec<State>,
    /// Such as account_closed
    #[arg(long, value_name = "CODE")]
    cause: Option<String>,
    #[arg(long)]
    period: Option<Period>,
    #[arg(long)]
    rail: Option<RailName>,
    #[arg(long, value_parser = named::<Currency>)]
    currency: Option<Currency>,
    #[arg(long)]
    late: bool,
    /// Or "" for those that nobody has
    #[arg(long, value_name = "LOGIN")]
    assignee: Option<String>,
    #[arg(long, value_name = "true|false")]
    snoozed: Option<bool>,
}

/// Reads a value by the name that it has in JSON.
pub fn named<T: serde::de::DeserializeOwned>(name: &str) -> serde_json::Result<T> {
    serde_json::from_value(name.into())
}

impl From<Only> for Filter {
    fn from(only: Only) -> Self {
        let Only { open, list, state, cause, period, rail, currency, late, assignee, snoozed } = only;
        let (lane, late) = (Some(if open { Lane::Open } else { Lane::Attention }), late.then_some(true));
        Self {
            lists: list,
            lane,
            states: state,
            reason: cause,
            period,
            rail,
            currency,
            late,
            assignee,
            snoozed,
        }
    }
}

#[derive(clap::Subcommand)]
pub enum Cases {
    /// List the cases, or the open rows
    List {
        /// The most rows to show, up to 5000
        #[arg(long, default_value_t = 100)]
        limit: usize,
        #[command(flatten)]
        only: Only,
    },
    /// Show where a row stands, what may be done to it, and why not
    Show { id: String },
    #[command(flatten)]
    Act(Acting),
}

impl Cases {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        let zone = office.zone().await?;
        match self {
            Self::Act(acting) => acting.run(call).await,
            Self::List { limit, only } => {
                call.answer(&office.page(&only.into(), Sort::default(), None, limit).await?, |page| {
                    let rows = table(COLUMNS, page.rows.iter().map(|row| cells(row, zone)));
                    format!("{rows}\n{} of {} shown.", page.rows.len(), page.matching.count)
                })
            }
            Self::Show { id } => call.answer(&office.case(&office.subject(&id).await?).await?, |case| {
                let offers = case.offers.iter().map(|offer| {
                    let why_not = offer.refusal.as_ref().map(|refusal| refusal.message.clone());
                    vec![offer.kind.into(), why_not.unwrap_or_default()]
                });
                let (row, offers) =
                    (table(COLUMNS, [cells(&case.row, zone)]), table(&["action", "why not"], offers));
                let cause = case.row.cause.as_ref().filter(|_| case.row.lane == Lane::Attention);
                let advice = cause.map_or("", |cause| cause.advice);
                let steps = case.working.iter().map(|step| {
                    let cover = step.cover.map(|cover| format!("Cover {cover}. ")).unwrap_or_default();
                    vec![step.amount.to_string(), cover + &step.what]
                });
                let working =
                    (!case.working.is_empty()).then(|| table(&[">amount", "working"], steps) + "\n\n");
                format!(
                    "{row}\n\n{}{} {advice}\n\n{offers}",
                    working.unwrap_or_default(),
                    printable(&case.next)
                )
            }),
        }
    }
}

/// Previews and confirms, as a form in the window does.
pub async fn propose(call: &Call, proposal: &Proposal, reason: &str) -> Result<()> {
    let office = call.office().await?;
    let digest = Some(office.preview(proposal, None).await?.digest);
    let confirm = async |answered| {
        let (digest, reason) = (digest.clone(), reason.into());
        office.confirm(proposal, &Confirmation { since: None, digest, reason, answered }).await
    };
    call.done(call.confirming(confirm).await?.message)
}
