//! Money that a payer sent goes against their premiums, the oldest first, before any charge that is not billed yet.

use super::ledger::Account;
use crate::{
    domain::{AccountEvent, SubjectIds},
    payments::{Transfer, TransferEvent},
};
use engine::{Event, Family, Money, Stream, Tag};

/// Writes off what is left of a premium, if that is at most 1.00: a debit for it would cost more than it brings.
fn written_off(policy: &Tag, receipt: &Tag, rest: Money) -> Option<Event> {
    let amount = Money { cents: -rest.cents, ..rest };
    let is_small = (1..=10_i64.pow(rest.currency.decimals())).contains(&rest.cents);
    is_small.then(|| AccountEvent::ShortfallWrittenOff { receipt: receipt.clone(), amount }.on(policy))
}

/// The policy's latest credit, if that was a receipt.
fn latest_receipt<'a>(policy: &Stream<'a>) -> Option<&'a Tag> {
    let entries = policy.of::<AccountEvent>().flatten().map(|(_, entry)| entry);
    let is_own = |it: &&AccountEvent| {
        !matches!(it, AccountEvent::BalanceCarried { .. } | AccountEvent::ShortfallWrittenOff { .. })
    };
    match entries.filter(is_own).filter(|entry| entry.cents() < 0).last()? {
        AccountEvent::ReceiptCredited { receipt, .. } => Some(receipt),
        _ => None,
    }
}

/// The same for a receipt that reaches its premium later, as a credit.
pub fn shortfall_of_a_credit(policy: &Stream, rest: Money) -> Option<Event> {
    written_off(&policy.tag, latest_receipt(policy)?, rest)
}

/// Says of a premium that a credit has brought to nothing that it is paid, if that credit was a receipt.
pub fn paid_by_a_credit(policy: &Stream, premium: &Tag) -> Option<Event> {
    latest_receipt(policy).map(|_| TransferEvent::PaidByTransfer {}.on(premium))
}

impl Account<'_> {
    /// What a transfer could pay now, the oldest first. A premium in flight keeps its amount until its answer comes.
    fn at_rest(&self) -> impl DoubleEndedIterator<Item = (usize, &Transfer)> {
        self.premiums.iter().enumerate().filter(|(_, it)| self.is_unpaid(it) && !self.is_in_doubt(it))
    }

    /// The unpaid premiums, in flight or not.
    pub fn debts(&self) -> impl Iterator<Item = i64> {
        self.premiums
            .iter()
            .filter(|it| self.is_unpaid(it))
            .map(|it| it.amount.cents)
            .filter(|cents| *cents > 0)
    }

    /// Moves some of the balance into a premium, or with an amount below zero, takes a credit off it.
    pub fn carried(&self, premium: &Transfer, cents: i64) -> impl Iterator<Item = Event> + use<> {
        let carried =
            |period| AccountEvent::BalanceCarried { period, amount: self.money(cents) }.on(&self.stream.tag);
        let adjusted = TransferEvent::Adjusted { amount: self.money(premium.amount.cents + cents) };
        premium.subject.period().map(carried).into_iter().chain([adjusted.on(&premium.subject)])
    }

    /// What follows from crediting this much of a receipt. What no premium takes stays as a credit.
    pub fn take_in(&self, receipt: &Tag, mut cents: i64) -> Vec<Event> {
        let mut events = Vec::new();
        for (_, premium) in self.at_rest() {
            let (owed, paid) = (premium.amount.cents, cents.min(premium.amount.cents));
            if paid == 0 {
                continue;
            }
            cents -= paid;
            let written_off = written_off(&self.stream.tag, receipt, self.money(owed - paid));
            let shortfall = if written_off.is_some() { owed - paid } else { 0 };
            events.extend(written_off);
            events.extend(self.carried(premium, -paid - shortfall));
            events.extend(
                (paid + shortfall == owed).then(|| TransferEvent::PaidByTransfer {}.on(&premium.subject)),
            );
        }
        events
    }

    /// What follows from taking this much of a receipt off again. Any credit goes first. Then the premiums are owed
    /// again, the latest first, up to what they were billed at, and the rest goes on the next collection.
    pub fn give_up(&self, receipt: &Tag, cents: i64) -> Vec<Event> {
        let own_shortfall = |(_, entry): (_, &AccountEvent)| match entry {
            AccountEvent::ShortfallWrittenOff { receipt: of, amount } if of == receipt => -amount.cents,
            _ => 0,
        };
        let shortfall: i64 = self.stream.of().flatten().map(own_shortfall).sum();
        let owed_again =
            AccountEvent::ShortfallWrittenOff { receipt: receipt.clone(), amount: self.money(shortfall) };
        let mut events = Vec::from_iter((shortfall > 0).then(|| owed_again.on(&self.stream.tag)));
        let mut left = cents + shortfall + self.policy.balance_cents.min(0);
        for (index, premium) in self.at_rest().rev() {
            let cheaper = self
                .billed
                .iter()
                .find(|it| it.premium == Some(index))
                .map_or(0, |it| it.repriced_cents.min(0));
            let back = left.min(premium.billed_cents + cheaper - premium.amount.cents);
            if back > 0 {
                left -= back;
                events.extend(self.carried(premium, back));
            }
        }
        events
    }
}
