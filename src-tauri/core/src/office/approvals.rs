//! Approving on the command line. No form shows the account and amount there, so the approver must state them.

use crate::{
    domain::{Iban, refunds_the_method},
    sheets::typed_amount,
    slice::{Act, Action, Office, Operation},
    views::case::account_of,
};
use engine::{Command, Facts, Handling, Refusal, Result, Tag};

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum ApprovalRefusal {
    #[error("this is {0}. Check that, and state the amount and the IBAN that you approve")]
    ApprovalNotStated(String),
    #[error("that is not what waits for approval. It is {0}")]
    ApprovalDiffers(String),
}

impl Refusal for ApprovalRefusal {}

impl Office {
    /// A payout needs its amount, and its IBAN unless it goes back to a card. A write-off needs neither.
    pub async fn approve(
        &self,
        subject: &Tag,
        amount: Option<&str>,
        iban: Option<&str>,
        reason: &str,
    ) -> Result<()> {
        self.allow(Operation::Approve)?;
        let iban = iban.map(str::parse::<Iban>).transpose()?;
        let approve = |facts: &Facts| {
            let approval =
                Act { subject, seen: None, action: &Action::named("approve"), reason }.decide(facts)?;
            let Some(row) = facts.row(subject)? else { return Ok(approval) };
            let is_payout = Handling::fold(&facts.stream(subject)?)?.write_off_asked.is_none();
            let payee = account_of(facts, subject)?.filter(|_| is_payout);
            let to = payee.and_then(|payee| payee.iban.as_ref()).filter(|_| !refunds_the_method(row.rail));
            let waiting = match payee {
                Some(payee) => {
                    let account = to.map_or("by the way that it was paid", Iban::as_str);
                    format!("a payout of {} to {}, {account}", row.amount, payee.name_on_account())
                }
                None => format!("a write-off of {}", row.amount),
            };
            let amount = amount.map(|typed| typed_amount(typed, row.amount.currency)).transpose()?;
            if amount.is_some_and(|stated| stated != row.amount)
                || iban.as_ref().is_some_and(|stated| Some(stated) != to)
            {
                Err(ApprovalRefusal::ApprovalDiffers(waiting).into())
            } else if is_payout && (amount.is_none() || iban.as_ref() != to) {
                Err(ApprovalRefusal::ApprovalNotStated(waiting).into())
            } else {
                Ok(approval)
            }
        };
        self.executor.execute(approve).await
    }
}
