//! A payout on this rail is a refund to the method that paid.
//!
//! Each attempt first looks for a refund of its own, and Stripe never refunds more than it took.

use super::{
    account::MISSING,
    api::{Api, Fault},
    collect::to_a_person,
    marks::{Marks, Reference},
    objects::{Failure, Refund},
    report, unanswered,
};
use crate::{
    domain::{Report, Retry, Verdict},
    payments::{Answer, Order, Trace},
};
use engine::{Reason, Result};

pub struct Refunding<'a> {
    pub api: &'a Api,
    pub store_id: &'a str,
    pub order: &'a Order,
}

impl Refunding<'_> {
    /// The reference is the intent that collected the premium.
    pub fn prepare(&self) -> Result<String, Answer> {
        let collected =
            self.order.refunds_reference.as_deref().map(|text| Reference::read(text).intent.into());
        collected.ok_or_else(|| Answer::Reported(report(self.order, to_a_person("no_account"), None)))
    }

    pub async fn send(&self) -> Result<Report, Answer> {
        let order = self.order;
        let intent = order.reference.as_deref().ok_or_else(|| Answer::NotTried(Reason::new("not_sent")))?;
        match self.standing(intent).await {
            Ok(Some(standing)) => return Ok(standing),
            Ok(None) => {}
            Err(fault) if fault.has_code(MISSING) => return Err(unanswered(order, fault)),
            Err(Fault::Refused(failure)) => return Ok(report(order, refused(&failure), None)),
            Err(fault) => return Err(fault.given_back()),
        }
        let (marks, amount) = (Marks::new(self.store_id, order), order.amount.cents.to_string());
        let fields = [&[("payment_intent", intent), ("amount", &amount)][..], &marks.metadata()].concat();
        match self.api.post::<Refund>(&["refunds"], &marks.key("refund"), &fields, &order.lease).await {
            Ok(refund) => Ok(report(order, verdict(&refund), Some(refund.amount))),
            Err(Fault::NotTried(reason)) => Err(Answer::NotTried(reason)),
            Err(Fault::Unknown) => self.standing(intent).await.ok().flatten().ok_or(Answer::Unknown),
            // Stripe may refuse because an earlier attempt's refund went through late.
            Err(Fault::Refused(failure)) => {
                let standing = self.standing(intent).await.map_err(|_| Answer::Unknown)?;
                Ok(standing.unwrap_or_else(|| report(order, refused(&failure), None)))
            }
        }
    }

    pub async fn look_up(&self) -> Result<Report, Answer> {
        let intent = self.order.reference.as_deref().ok_or(Answer::NoTrace)?;
        self.standing(intent).await.map_err(|fault| unanswered(self.order, fault))?.ok_or(Answer::NoTrace)
    }

    /// Several attempts may have been made in the gap, and each refund names its own.
    pub async fn trace(&self) -> Result<Trace, Fault> {
        let Ok(intent) = self.prepare() else { return Ok(Answer::NoTrace.into()) };
        let refunds = self.own_refunds(&intent).await?;
        let attempts = refunds.iter().filter_map(|refund| refund.metadata.attempt());
        let latest = Order { attempt: attempts.fold(self.order.attempt, u32::max), ..self.order.clone() };
        let answer = standing_among(refunds, &latest).map_or(Answer::NoTrace, Answer::Reported);
        Ok(Trace { answer, reference: Some(intent) })
    }

    async fn standing(&self, intent: &str) -> Result<Option<Report>, Fault> {
        Ok(standing_among(self.own_refunds(intent).await?, self.order))
    }

    async fn own_refunds(&self, intent: &str) -> Result<Vec<Refund>, Fault> {
        let mut refunds = self.api.refunds(intent).await?;
        refunds.retain(|refund| refund.metadata.subject(self.store_id).as_ref() == Some(&self.order.subject));
        Ok(refunds)
    }
}

/// A payout's refund that has not failed, from any attempt, or else this attempt's failed one.
fn standing_among(mut refunds: Vec<Refund>, order: &Order) -> Option<Report> {
    refunds.retain(|refund| refund.stands() || refund.metadata.attempt() == Some(order.attempt));
    refunds.into_iter().max_by_key(Refund::stands).map(|refund| match verdict(&refund) {
        Verdict::Paid => {
            Report { attempt: refund.metadata.attempt(), ..report(order, Verdict::Paid, Some(refund.amount)) }
        }
        verdict => report(order, verdict, Some(refund.amount)),
    })
}

pub fn verdict(refund: &Refund) -> Verdict {
    match &*refund.status {
        "succeeded" => Verdict::Paid,
        _ if refund.stands() => Verdict::Pending,
        status => {
            let cause = refund.failure_reason.as_deref().unwrap_or(status);
            Verdict::Failed(Reason::from_rail("refund_failed", cause), Retry::Never)
        }
    }
}

/// Where the customer may have the money already, nobody should be prompted to pay it to an IBAN.
fn refused(failure: &Failure) -> Verdict {
    let code = failure.code.as_deref().unwrap_or_default();
    let (ours, retry) = match code {
        "balance_insufficient" => ("technical_error", Retry::InHours),
        "charge_already_refunded" | "charge_disputed" | "refund_disputed_payment" | "amount_too_large" => {
            ("already_returned", Retry::Never)
        }
        // A refund of more than is left has no code.
        _ if failure.param.as_deref() == Some("amount") => ("already_returned", Retry::Never),
        _ => ("refund_failed", Retry::Never),
    };
    Verdict::Failed(Reason::from_rail(ours, code), retry)
}
