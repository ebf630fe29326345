//! The public events. Other programs rely on their names and fields, so within a version fields are only added.

use crate::{
    domain::{AccountEvent, Policy, PolicyEvent, PolicyFacts, PolicyId, SubjectIds},
    payments::{Direction, Outcome, Payout, Transfer, TransferEvent, TransferFacts},
};
use engine::{Event, Facts, Instant, Position, Result};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const VERSION: u32 = 1;

/// The stored events that have a public one.
pub(super) const TOLD: [&str; 7] = [
    "PremiumCollected",
    "PremiumReturned",
    "PayoutPaid",
    "PayoutReturned",
    "ReceiptCredited",
    "PolicyLapsed",
    "PolicyAccountChanged",
];

pub(super) struct Message {
    /// The same each time that it is sent.
    pub id: String,
    pub position: Position,
    pub kind: &'static str,
    pub policy: PolicyId,
    pub body: String,
}

impl Message {
    pub fn of(facts: &Facts, event: &Event) -> Result<Option<Self>> {
        let (stamp, told) = (facts.stamp(event.position), told(facts, event));
        let (at, Some((kind, policy, mut data))) = (stamp?.at, told?) else { return Ok(None) };
        data["policy_id"] = json!(policy);
        // After a restore, a position is used again for another event.
        let unique =
            format!("{} {} {at} {} {}", facts.settings.store_id, event.position, event.subject, event.data);
        let id = format!("msg_{}", hex::encode(&Sha256::digest(unique)[..12]));
        let body = body(&id, kind, at, data);
        Ok(Some(Self { id, position: event.position, kind, policy, body }))
    }
}

fn body(id: &str, kind: &str, at: Instant, data: Value) -> String {
    json!({ "id": id, "type": kind, "version": VERSION, "timestamp": at, "data": data }).to_string()
}

/// The id and body of a message that only tries the receiver.
pub fn ping(now: Instant) -> (String, String) {
    let id = format!("msg_{:024x}", fastrand::u64(..));
    let body = body(&id, "ping", now, json!({}));
    (id, body)
}

fn told(facts: &Facts, event: &Event) -> Result<Option<(&'static str, PolicyId, Value)>> {
    if let Some(happened) = event.get::<TransferEvent>()? {
        return of_a_transfer(facts, event, happened);
    }
    let Some(policy) = Policy::fold(&facts.stream(&event.subject)?)? else { return Ok(None) };
    let by = |imported: bool| if imported { "import" } else { "staff" };
    let told = match (event.get()?, event.get()?) {
        (Some(&PolicyEvent::PolicyLapsed { imported }), _) => {
            ("policy.lapsed", json!({ "by": by(imported) }))
        }
        (Some(&PolicyEvent::PolicyAccountChanged { imported }), _) => {
            let iban = facts.person(event.position)?.and_then(|person| person.iban.as_ref());
            ("policy.account_changed", json!({ "by": by(imported), "iban": iban }))
        }
        (_, Some(AccountEvent::ReceiptCredited { receipt, amount, .. })) => {
            let data = json!({ "payment_id": receipt.id(), "amount_cents": amount.cents.abs(), "currency": amount.currency });
            (if amount.cents < 0 { "premium.collected" } else { "premium.returned" }, data)
        }
        _ => return Ok(None),
    };
    Ok(Some((told.0, policy.id, told.1)))
}

fn of_a_transfer(
    facts: &Facts,
    event: &Event,
    happened: &TransferEvent,
) -> Result<Option<(&'static str, PolicyId, Value)>> {
    let (transfer, claim) = (facts.transfer(&event.subject)?, Payout::claim_id(&event.subject));
    let (cents, reason) = match happened {
        // Money that goes back to a stranger is of no policy.
        _ if Payout::is_of_a_receipt(&event.subject) => return Ok(None),
        TransferEvent::Paid { amount_cents, .. } => (*amount_cents, None),
        TransferEvent::Returned { attempt, reason, .. } => {
            let before = facts.stream(&event.subject)?.before(event);
            match Transfer::fold(&before)?.as_ref().and_then(|it| it.attempt(*attempt)).map(|it| it.outcome) {
                Some(Outcome::Paid { cents, .. }) => (cents, Some(&reason.code)),
                // It came back before it counted as paid, so the receiver has nothing to take back.
                _ => return Ok(None),
            }
        }
        _ => return Ok(None),
    };
    let kind = match (transfer.direction, claim, reason) {
        (Direction::Collect, _, None) => "premium.collected",
        (Direction::Collect, _, Some(_)) => "premium.returned",
        (Direction::PayOut, Some(_), None) => "claim.paid",
        (Direction::PayOut, None, None) => "premium.refunded",
        (Direction::PayOut, _, Some(_)) => "payout.returned",
    };
    let mut data = json!({
        "payment_id": event.subject.id(),
        "amount_cents": cents,
        "currency": transfer.amount.currency,
        "period": event.subject.period(),
        "cover_from": transfer.cover.map(|cover| cover.from),
        "cover_to": transfer.cover.map(|cover| cover.to),
        "claim_id": claim,
        "reason": reason,
    });
    data.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    Ok(Some((kind, transfer.policy, data)))
}
