//! The gateway's requests and replies, and what they mean in our words.

use crate::{
    domain::{Iban, Report, Retry, Verdict},
    payments::{Answer, Order},
    rails::http::client::{Reply, not_tried},
};
use engine::{Currency, Reason, Result};
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
pub struct Request<'a> {
    policy_id: &'a str,
    attempt: u32,
    amount_cents: i64,
    currency: Currency,
    holder: &'a str,
    iban: Option<&'a Iban>,
}

impl<'a> From<&'a Order> for Request<'a> {
    fn from(order: &'a Order) -> Self {
        Self {
            policy_id: order.policy.as_str(),
            attempt: order.attempt,
            amount_cents: order.amount.cents,
            currency: order.amount.currency,
            holder: order.person.name_on_account(),
            iban: order.person.iban.as_ref(),
        }
    }
}

#[derive(Deserialize)]
struct PaymentState {
    status: String,
    attempt: Option<u32>,
    amount_cents: Option<i64>,
    failure_code: Option<String>,
}

/// What a reply says about the attempt we `asked` for. `None` if it speaks only of an earlier one that failed.
pub fn read(reply: &Reply, asked: u32) -> Result<Option<Report>, Answer> {
    let PaymentState { status, attempt, amount_cents, failure_code } = match reply.status {
        200 => reply.json().ok_or(Answer::Unknown)?,
        401 | 403 => return Err(not_tried("bad_credentials")),
        429 => return Err(not_tried("rate_limited")),
        503 => return Err(not_tried("rail_unavailable")),
        _ => return Err(Answer::Unknown),
    };
    let verdict = verdict(&status, failure_code.as_deref()).ok_or(Answer::Unknown)?;
    let attempt = match (attempt.unwrap_or(asked), &verdict) {
        // The hub starts nothing while an earlier attempt is pending, so ours waits on that one.
        (earlier, Verdict::Pending) if earlier < asked => asked,
        (earlier, Verdict::Failed(..)) if earlier < asked => return Ok(None),
        (attempt, _) => attempt,
    };
    Ok(Some(Report { attempt: Some(attempt), verdict, amount_cents }))
}

pub fn verdict(status: &str, failure_code: Option<&str>) -> Option<Verdict> {
    let reason = Reason::new(failure_code.unwrap_or("no_reason_given"));
    let lacks_funds = reason.code == "insufficient_funds";
    Some(match status {
        "succeeded" => Verdict::Paid,
        "pending" => Verdict::Pending,
        "failed" => Verdict::Failed(reason, if lacks_funds { Retry::InDays } else { Retry::InHours }),
        "rejected" => Verdict::Failed(reason, Retry::Never),
        "returned" => Verdict::Returned(reason, if lacks_funds { Retry::InDays } else { Retry::Never }, None),
        _ => return None,
    })
}
