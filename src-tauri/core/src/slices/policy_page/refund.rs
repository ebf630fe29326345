//! The refund that a cancellation would cause, told before it is entered.

use crate::{
    automation::Facts,
    domain::{
        calendar::time_in_words,
        error::Result,
        money::{Money, Tally},
        policy::{Policy, RefundWait},
    },
    slices::refunds::RefundPlan,
};
use serde::Serialize;

#[derive(Clone, Debug, Serialize, specta::Type)]
pub struct RefundPreview {
    /// The payouts that it would cause as things stand.
    pub refund: Tally,
    pub sentences: Vec<String>,
}

pub fn refund_preview(facts: &Facts, policy: &Policy) -> Result<RefundPreview> {
    let plan = RefundPlan::of(facts, policy)?;
    let (mut refund, mut sentences) = (Tally::default(), Vec::new());
    for (premium, cents) in &plan.kept {
        let amount = Money::new(*cents, premium.amount.currency);
        let payer = premium.payment().map(|payment| facts.person(payment.account)).transpose()?.flatten();
        let iban = payer.and_then(|person| person.iban.as_ref());
        let account = iban.map_or("the account that paid".into(), |iban| iban.masked());
        refund.add(1, amount);
        sentences.push(format!("{amount} of {} goes back to {account}.", premium.subject.id()));
    }
    sentences.extend(plan.unsent.iter().map(|premium| format!("{} is withdrawn.", premium.id())));
    sentences.extend(plan.wait.map(|wait| {
        match wait {
            RefundWait::CollectionInFlight => {
                "A premium is in flight. The refund waits for its result, and includes it if it is collected."
                    .into()
            }
            RefundWait::ReturnWindowUntil(until) => format!(
                "The refund waits until {}, as the premium may still come back.",
                time_in_words(facts.settings.zone, until)
            ),
        }
    }));
    if plan.paid_outside {
        sentences
            .push("Cover was paid outside Owed, so a case will ask for that amount and its account.".into());
    } else if plan.kept.is_empty() && plan.wait.is_none() {
        sentences.push("Nothing was collected and kept, so nothing is refunded.".into());
    }
    Ok(RefundPreview { refund, sentences })
}
