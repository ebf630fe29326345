//! Putting a receipt on a policy, taking it off again and paying it back.

use super::{OF_A_CANCELLED_POLICY, ReceiptRefusal};
use crate::{
    domain::{KnownRail, Policy, PolicyEvent, PolicyFacts, PolicyId, Record, SubjectIds},
    payments::{
        Payout, TransferEvent, bank,
        receipt::{Destination, Receipt, ReceiptEvent},
    },
    slices::account::Account,
};
use engine::{Event, Facts, Family, Reason, Result, deadline};

/// A pay-back is late this long after it was ordered.
const HOURS_TO_PAY: i64 = 7 * 24;

pub(super) fn can_take(policy: &Policy, receipt: &Receipt) -> Result<(), ReceiptRefusal> {
    let why_not = match () {
        _ if policy.cancellation.is_some() => "was cancelled in cooling-off, so nothing is owed on it".into(),
        _ if policy.erased => "has had its holder erased".into(),
        _ if policy.terms.currency != receipt.amount.currency => {
            format!("is paid in {}", policy.terms.currency)
        }
        _ => return Ok(()),
    };
    Err(ReceiptRefusal::PolicyCannotTakeIt(format!("{} {why_not}", policy.id)))
}

pub(super) fn allocated(account: &Account, receipt: &Receipt, cents: i64) -> Result<Vec<Event>> {
    can_take(&account.policy, receipt)?;
    let credited = receipt.credited(&account.policy.id, cents);
    Ok(credited.into_iter().chain(account.take_in(&receipt.subject, cents)).collect())
}

pub(super) fn taken_off(
    facts: &Facts,
    receipt: &Receipt,
    policy: &PolicyId,
    cents: i64,
) -> Result<Vec<Event>> {
    let account = Account::of(facts, policy, &[])?;
    facts.not_erased(&account.policy)?;
    Ok(receipt.credited(policy, -cents).into_iter().chain(account.give_up(&receipt.subject, cents)).collect())
}

/// It goes to the account that sent it, unless the record names a payee, as it does for an estate.
pub fn paid_back(facts: &Facts, receipt: &Receipt, cents: i64, record: Record) -> Result<[Event; 2]> {
    let subject = Payout::of_receipt(&receipt.subject, receipt.payouts().count() + 1);
    let payout = Payout {
        policy: receipt.stand_in_policy()?,
        amount_cents: cents,
        currency: receipt.amount.currency,
        due_at: facts.now,
        late_at: deadline(facts.now, HOURS_TO_PAY),
        rail: Some(bank::format().rail),
        account: None,
        account_changed: record.person.is_some(),
        asked: Vec::new(),
        premium: None,
    };
    let payer = receipt.remittance(facts)?.payer();
    let record = Record { person: record.person.clone().or(Some(payer.into())), ..record };
    let ordered = TransferEvent::ReceiptPayBackOrdered(payout).on(&subject).with(record);
    Ok([receipt.placed(Destination::PayBack(subject), cents), ordered])
}

pub(super) fn left_to_a_person(facts: &Facts, receipt: &Receipt, code: &str) -> Event {
    ReceiptEvent::ReceiptLeftToAPerson { reason: Reason::new(code), at: facts.now }.on(&receipt.subject)
}

pub(super) fn follow(facts: &Facts, decided: &[Event]) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    for event in decided {
        match (event.get()?, event.get()?) {
            // Nothing is owed for a cancelled policy, so all that it was sent goes back.
            (Some(PolicyEvent::PolicyCancelledInCoolingOff { .. }), _) => {
                let Some(policy) = event.subject.policy() else { continue };
                for (receipt, cents) in Receipt::on_policy(facts, &policy)?.into_iter().filter(|it| it.1 > 0)
                {
                    events.extend(receipt.credited(&policy, -cents));
                    events.push(left_to_a_person(facts, &receipt, OF_A_CANCELLED_POLICY));
                }
            }
            // Any other premium learns of a hold when it is requested, which this one never is.
            (_, Some(TransferEvent::FellDue(premium)))
                if premium.rail.is_some_and(KnownRail::is_paid_by_transfer) =>
            {
                let policy = event.subject.policy().map(|id| facts.policy(&id)).transpose()?;
                let is_held = policy.is_some_and(|policy| policy.held) && premium.amount_cents > 0;
                events.extend(is_held.then(|| TransferEvent::Held {}.on(&event.subject)));
            }
            _ => {}
        }
    }
    Ok(events)
}
