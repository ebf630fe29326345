//! Refunding a credit that no premium will use up, such as the unearned premium of a policy that has ended.

use super::{
    CREDITS, RefundRefusal, TO_ISSUE,
    kept::kept_cents,
    plan::{payout_of, payout_subject},
};
use crate::{
    domain::{Person, PolicyFacts, Record},
    payments::{Stage, Transfer, TransferEvent, receipt::Receipt},
    slice::Act,
    slices::{
        account::{Account, CREDIT_PAYOUT, CreditEvent, CreditWait, compare},
        receipts::paid_back,
    },
};
use engine::{
    Decision, Facts, Family, Reason, Result, Stream, Tag, deadline,
    store::{Lane, Row, State},
};

/// A credit is late this long after it could first be refunded.
const HOURS_TO_REFUND: i64 = 30 * 24;

pub(super) fn credit_row(stream: &Stream) -> Result<Option<Row>> {
    let mut row: Option<Row> = None;
    for member in stream.of::<CreditEvent>() {
        row = match *member?.1 {
            CreditEvent::CreditAwaitsRefund { ref policy, amount, wait, at } => {
                let since = row.filter(|row| row.lane != Lane::Closed).map_or(at, |row| row.due_at);
                let (owner, late_at) = (Some(policy.tag()), Some(deadline(since, HOURS_TO_REFUND)));
                let row = Row { amount, owner, late_at, ..Row::new(CREDITS, since) };
                Some(match wait {
                    CreditWait::CollectionInFlight => {
                        Row { state: State::Waiting, next: Some((TO_ISSUE, at)), ..row }
                    }
                    CreditWait::Confirmation => row.with_a_person(Reason::new("credit_to_refund")),
                    CreditWait::EstateAccount => row.with_a_person(Reason::new("estate_account_needed")),
                })
            }
            CreditEvent::CreditSettled {} => row.map(|row| Row { reason: None, ..row.closed(State::Done) }),
        };
    }
    Ok(row)
}

/// Finds out whether the premium that a credit waits for has its answer.
pub(super) fn look_again(facts: &Facts, subject: &Tag) -> Result<Decision> {
    match CreditEvent::open(&facts.stream(subject)?)? {
        Some((policy, ..)) => Decision::record(compare(facts, policy, &[])?),
        None => Decision::nothing(),
    }
}

pub(super) fn refund_to_the_payer(facts: &Facts, act: &Act) -> Result<Decision> {
    refund(facts, act, false)
}

pub(super) fn refund_to_the_estate(facts: &Facts, act: &Act) -> Result<Decision> {
    refund(facts, act, true)
}

/// It goes back as it came: from the latest premiums first, each by its rail and to the account that paid it, and
/// then from its transfers. After a death, all of it goes to the account that a person gives.
fn refund(facts: &Facts, act: &Act, to_the_estate: bool) -> Result<Decision> {
    let is_a_case = facts.row(act.subject)?.is_some_and(|row| row.state == State::NeedsAttention);
    let open = CreditEvent::open(&facts.stream(act.subject)?)?.filter(|_| is_a_case);
    let (id, amount, _) = open.ok_or(RefundRefusal::NoCreditToRefund)?;
    let account = Account::of(facts, id, &[])?;
    let (policy, typed) = (&account.policy, act.action.account.clone().unwrap_or_default());
    let payee = match (to_the_estate, policy.holder_has_died()) {
        (false, false) => None,
        (false, true) => return Err(RefundRefusal::HolderHasDied.into()),
        (true, false) => return Err(RefundRefusal::NoEstate.into()),
        _ if typed.iban.as_ref().is_none_or(|iban| iban.trim().is_empty()) => {
            return Err(RefundRefusal::AccountRequired.into());
        }
        _ => Some(typed.applied_to(&facts.person(policy.record)?.cloned().unwrap_or_default())?),
    };
    // The mandate was the holder's, and a bank that has reported the death has stopped it.
    let payee = payee.map(|payee| Person { mandate_id: None, mandate_signed_on: None, ..payee });
    let record = Record { person: payee.map(Into::into), ..Record::note(act.reason)? };
    let (earlier, mut left, mut events) = (account.payouts()?, amount.cents, Vec::new());
    let collected =
        |premium: &&Transfer| premium.stage() == Stage::Paid && premium.amount.currency == amount.currency;
    for premium in account.premiums.iter().rev().filter(collected) {
        let cents = kept_cents(facts, premium)?.min(left);
        if cents == 0 {
            continue;
        }
        left -= cents;
        let mut payout = payout_of(facts, policy, premium, cents, deadline(facts.now, HOURS_TO_REFUND))?;
        if record.person.is_some() {
            (payout.account, payout.account_changed) = (None, true);
            payout.rail = payout.rail.filter(|rail| !crate::domain::refunds_the_method(Some(*rail)));
        }
        let number = 1 + earlier.iter().filter(|it| it.premium.as_ref() == Some(&premium.subject)).count();
        let subject = payout_subject(CREDIT_PAYOUT, premium, &format!("-{number}"));
        events.push(TransferEvent::PayBackOrdered(payout).on(&subject).with(record.clone()));
    }
    for (receipt, held) in Receipt::on_policy(facts, id)?.into_iter().rev() {
        let cents = held.min(left);
        if cents > 0 && receipt.amount.currency == amount.currency {
            left -= cents;
            events.extend(receipt.credited(id, -cents));
            events.extend(paid_back(facts, &receipt, cents, record.clone())?);
        }
    }
    if events.is_empty() {
        return Err(RefundRefusal::CreditNotCollected.into());
    }
    Decision::record(events)
}
