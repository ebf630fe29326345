//! "Settled elsewhere", with what a person knows of the payment: its amount, its day and its reference.

use super::{CaseRefusal, close::close, row, transfer};
use crate::{
    domain::{AccountEvent, Record},
    payments::{Direction, TransferEvent},
    slice::{Act, Action},
    slices::account::Account,
};
use engine::{Closing, Decision, Facts, Family, Invalid, Money, Result, day_in_words, past_day};

pub(super) fn settle(facts: &Facts, act: &Act) -> Result<Decision> {
    let Action { amount_cents, date, ref reference, .. } = *act.action;
    let (transfer, mut reason) = (transfer(facts, act.subject)?, act.reason.trim().to_owned());
    Record::note(&reason)?;
    let on = past_day(date.unwrap_or(facts.today()), facts.today())
        .map_err(|cause| Invalid::InvalidText(format!("the day of the payment {cause}")))?;
    // Only premiums and payouts have an event for the day.
    if date.is_some() && transfer.is_none() {
        reason += &format!(" (paid on {})", day_in_words(on));
    }
    if let Some(reference) = reference.as_deref().map(str::trim).filter(|it| !it.is_empty()) {
        reason += &format!(" (reference {reference})");
    }
    let closed = close(facts, &Act { reason: &reason, ..*act }, Closing::SettledElsewhere)?;
    let owed = row(facts, act.subject)?.amount;
    let amount = amount_cents.map(|cents| Money { cents, ..owed }.payable()).transpose()?.unwrap_or(owed);
    match transfer {
        _ if amount.cents > owed.cents => Err(CaseRefusal::MoreThanOwed(owed).into()),
        Some(_) if amount == owed && (date.is_some() || amount_cents.is_some()) => {
            let stated = TransferEvent::SettlementStated { amount, on }.on(act.subject);
            Decision::record([stated].into_iter().chain(closed.events))
        }
        _ if amount == owed => Ok(closed),
        Some(premium) if premium.direction == Direction::Collect && premium.open_attempt().is_none() => {
            let paid = AccountEvent::PaidElsewhere { amount: Money { cents: -amount.cents, ..amount }, on };
            let paid = paid.on(&premium.policy.tag()).with(Record::note(&reason)?);
            let reduced = Account::of(facts, &premium.policy, &[])?.carried(&premium, -amount.cents);
            Decision::record([paid].into_iter().chain(reduced))
        }
        _ => Err(CaseRefusal::NotInPart.into()),
    }
}
