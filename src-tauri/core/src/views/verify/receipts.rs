//! No receipt is placed beyond what the bank booked, none that is unplaced has left the list, and each policy and
//! pay-back holds just what receipts gave it.

use super::{Breach, Finding};
use crate::{
    domain::AccountEvent,
    payments::{
        TransferEvent,
        bank::book::BookEvent,
        receipt::{Destination, KIND, ReceiptEvent},
    },
};
use engine::{Event, Map, Stream, Tag};

#[derive(Default)]
pub(super) struct Receipts {
    /// By receipt and by policy or payout: what the receipt says, less what the other side does. Both sides are in
    /// one commit, so this holds next to nothing at any time.
    differences: Map<(Tag, Tag), i64>,
    /// The receipt and amount of each pay-back.
    pay_backs: Map<Tag, (Tag, i64)>,
}

impl Receipts {
    /// Sees every event in the order of the log.
    pub fn in_order(&mut self, event: &Event) {
        let subject = &event.subject;
        let (receipt, other, cents) = match &*event.name {
            "ReceiptPlaced" => match event.get() {
                Ok(Some(ReceiptEvent::ReceiptPlaced { to: Destination::Policy(id), amount, .. })) => {
                    (subject.clone(), id.tag(), amount.cents)
                }
                Ok(Some(ReceiptEvent::ReceiptPlaced {
                    to: Destination::PayBack(payout), amount, ..
                })) => {
                    self.pay_backs.entry(payout.clone()).or_insert((subject.clone(), amount.cents));
                    (subject.clone(), payout.clone(), amount.cents)
                }
                _ => return,
            },
            "ReceiptCredited" => match event.get() {
                Ok(Some(AccountEvent::ReceiptCredited { receipt, amount, .. })) => {
                    (receipt.clone(), subject.clone(), amount.cents)
                }
                _ => return,
            },
            "ReceiptPayBackOrdered" | "ReceiptPayBackWithdrawn" => {
                let (receipt, placed) = self.pay_backs.get(subject).cloned().unwrap_or((subject.clone(), 0));
                match event.get() {
                    Ok(Some(TransferEvent::ReceiptPayBackOrdered(payout))) => {
                        (receipt, subject.clone(), -payout.amount_cents)
                    }
                    _ => (receipt, subject.clone(), placed),
                }
            }
            _ => return,
        };
        let key = (receipt, other);
        let difference = self.differences.remove(&key).unwrap_or(0).saturating_add(cents);
        self.differences.extend((difference != 0).then_some((key, difference)));
    }

    pub fn sides_agree(&self) -> Result<(), Finding> {
        self.differences.keys().min().map_or(Ok(()), |(_, other)| {
            Err(Finding::about(
                other,
                Breach::Unexplained,
                "holds another amount of a receipt than the receipt gave it",
            ))
        })
    }
}

pub(super) fn adds_up(stream: &Stream, listed: bool) -> Result<(), Finding> {
    let mut left = 0_i64;
    for event in stream.events.iter().filter(|_| stream.tag.kind() == KIND) {
        if let Ok(Some(BookEvent::BankMovementBooked { amount, .. })) = event.get() {
            left = left.saturating_add(amount.cents);
        } else if let Ok(Some(ReceiptEvent::ReceiptPlaced { amount, .. })) = event.get() {
            left = left.saturating_sub(amount.cents);
            if left < 0 && amount.cents > 0 {
                return Err(Finding::about(
                    &stream.tag,
                    Breach::MovedTwice,
                    "was placed beyond what the bank booked",
                ));
            }
        }
    }
    match left == 0 || listed {
        true => Ok(()),
        false => Err(Finding::about(&stream.tag, Breach::OwedVanished, "is not placed, and is on no list")),
    }
}
