//! A receipt is a credit on the insurer's account that is no payment of ours. Every cent of it is placed somewhere, or
//! waits to be.

use super::bank::{book::BookEvent, lines::Remittance};
use crate::domain::{AccountEvent, Explained, KnownRail, PolicyFacts, PolicyId, Record, SubjectIds};
use chrono_tz::Tz;
use engine::{
    BY_STAFF, BY_WORKER, BY_WORKER_OR_STAFF, Date, Event, Facts, Family, Instant, Kind, Money, RailName,
    Reason, RecordId, Result, Stream, Tag,
};
use serde::{Deserialize, Serialize};

pub use super::bank::book::RECEIPT as KIND;

/// Carried by each event that remembers or forgets a payer.
pub fn payers() -> Tag {
    Tag::from("payers:remembered")
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Destination {
    Policy(PolicyId),
    /// It is this rail's payout of what it had collected.
    Provider(RailName),
    OtherBusiness,
    /// By this payout.
    PayBack(Tag),
}

impl Destination {
    /// Follows "It is".
    pub fn in_words(&self) -> String {
        match self {
            Self::Policy(policy) => format!("a payment on policy {policy}"),
            Self::Provider(rail) => format!("a payout from {}", rail.in_words()),
            Self::OtherBusiness => "other business".into(),
            Self::PayBack(_) => "money to pay back".into(),
        }
    }
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum ReceiptEvent {
    /// A further file says who paid and what for, which is its record. It is matched again.
    ReceiptDescribed {
        at: Instant,
    },
    ReceiptLeftToAPerson {
        reason: Reason,
        at: Instant,
    },
    /// With an amount below zero, it is undone.
    ReceiptPlaced {
        to: Destination,
        amount: Money,
        booked_on: Date,
    },
    /// Further receipts from this one's payer go the same way.
    PayerRemembered {
        to: Destination,
    },
    PayerForgotten {},
}

impl Family for ReceiptEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("ReceiptDescribed", &[KIND], BY_WORKER),
        Kind::new("ReceiptLeftToAPerson", &[KIND], BY_WORKER_OR_STAFF),
        Kind::new("ReceiptPlaced", &[KIND], BY_WORKER_OR_STAFF),
        Kind::new("PayerRemembered", &[KIND], BY_STAFF).tagged(&["payers"]),
        Kind::new("PayerForgotten", &[KIND], BY_STAFF).tagged(&["payers"]),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        matches!(self, Self::PayerRemembered { .. } | Self::PayerForgotten {})
            .then(payers)
            .into_iter()
            .collect()
    }

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::ReceiptDescribed { .. } => "Another file from the bank said who paid it.".into(),
            Self::ReceiptLeftToAPerson { reason, .. } => {
                format!("The receipt went to a person: {}.", reason.in_words())
            }
            Self::ReceiptPlaced { to, amount, .. } if amount.cents > 0 => {
                format!("{amount} was taken as {}.", to.in_words())
            }
            Self::ReceiptPlaced { to, amount, .. } => {
                format!(
                    "{} no longer counts as {}.",
                    Money { cents: -amount.cents, ..*amount },
                    to.in_words()
                )
            }
            Self::PayerRemembered { to } => {
                format!("Whatever this payer sends is taken as {}.", to.in_words())
            }
            Self::PayerForgotten {} => {
                "What this payer sends is matched like any other receipt again.".into()
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Receipt {
    pub subject: Tag,
    /// All that the bank booked. A sum shrinks when another file shows its parts.
    pub amount: Money,
    pub booked_on: Date,
    pub import: Tag,
    /// What the bank wrote.
    pub record: RecordId,
    /// Each place that it has been put, with what stands there now.
    pub places: Vec<(Destination, i64)>,
    /// Why a person has it. `None` until matching has looked at it.
    pub reason: Option<Reason>,
    /// When it last began to wait.
    pub since: Instant,
}

impl Receipt {
    /// `None` for any other subject.
    pub fn fold(stream: &Stream) -> Result<Option<Self>> {
        let mut receipt: Option<Self> = None;
        for event in stream.events.iter().filter(|_| stream.tag.kind() == KIND) {
            match (event.get()?, event.get()?, &mut receipt) {
                (Some(BookEvent::BankMovementBooked { amount, booked_on, import, at, .. }), _, None) => {
                    receipt = Some(Self {
                        subject: stream.tag.clone(),
                        amount: *amount,
                        booked_on: *booked_on,
                        import: import.clone(),
                        record: event.position,
                        places: Vec::new(),
                        reason: None,
                        since: *at,
                    });
                }
                (Some(BookEvent::BankMovementBooked { amount, .. }), _, Some(receipt)) => {
                    receipt.amount.cents += amount.cents
                }
                (_, Some(happened), Some(receipt)) => receipt.apply(event, happened),
                _ => {}
            }
        }
        Ok(receipt)
    }

    fn apply(&mut self, event: &Event, happened: &ReceiptEvent) {
        match happened {
            ReceiptEvent::ReceiptDescribed { at } => {
                self.record = event.position;
                // What a person has taken off a policy must not go back there by itself.
                if self.places.is_empty() {
                    (self.reason, self.since) = (None, *at);
                }
            }
            ReceiptEvent::ReceiptLeftToAPerson { reason, at } => {
                (self.reason, self.since) = (Some(reason.clone()), *at)
            }
            ReceiptEvent::ReceiptPlaced { to, amount, .. } => {
                match self.places.iter_mut().find(|(known, _)| known == to) {
                    Some((_, cents)) => *cents += amount.cents,
                    None => self.places.push((to.clone(), amount.cents)),
                }
            }
            ReceiptEvent::PayerRemembered { .. } | ReceiptEvent::PayerForgotten {} => {}
        }
    }

    /// What is not placed. It is below zero if more was placed than the sum has since shrunk to.
    pub fn left(&self) -> Money {
        self.part(self.amount.cents - self.places.iter().map(|(_, cents)| cents).sum::<i64>())
    }

    pub fn part(&self, cents: i64) -> Money {
        Money { cents, ..self.amount }
    }

    pub fn awaits_matching(&self) -> bool {
        self.reason.is_none() && self.places.is_empty() && self.amount.cents > 0
    }

    pub fn is_on_a_policy(&self) -> bool {
        self.places.iter().any(|(to, cents)| matches!(to, Destination::Policy(_)) && *cents > 0)
    }

    pub fn payouts(&self) -> impl Iterator<Item = &Tag> {
        self.places
            .iter()
            .filter_map(|(to, _)| if let Destination::PayBack(it) = to { Some(it) } else { None })
    }

    /// Empty once it is erased.
    pub fn remittance(&self, facts: &Facts) -> Result<Remittance> {
        Ok(remittance_in(facts.record(self.record)?).unwrap_or_default())
    }

    pub fn placed(&self, to: Destination, cents: i64) -> Event {
        ReceiptEvent::ReceiptPlaced { to, amount: self.part(cents), booked_on: self.booked_on }
            .on(&self.subject)
    }

    /// Both sides of putting some of it on a policy, or with an amount below zero, of taking it off.
    pub fn credited(&self, policy: &PolicyId, cents: i64) -> [Event; 2] {
        let (receipt, amount, booked_on) = (self.subject.clone(), self.part(-cents), self.booked_on);
        let entry = AccountEvent::ReceiptCredited { receipt, amount, booked_on };
        [self.placed(Destination::Policy(policy.clone()), cents), entry.on(&policy.tag())]
    }

    /// Every receipt that has been on a policy, the oldest first, each with what is on that policy now.
    pub fn on_policy(facts: &Facts, policy: &PolicyId) -> Result<Vec<(Self, i64)>> {
        let mut held = indexmap::IndexMap::<&Tag, i64>::new();
        for member in facts.stream(&policy.tag())?.of::<AccountEvent>() {
            if let AccountEvent::ReceiptCredited { receipt, amount, .. } = member?.1 {
                *held.entry(receipt).or_default() -= amount.cents;
            }
        }
        let streams = facts.streams(held.keys().map(|&subject| subject.clone()))?;
        let with_its_part = |(stream, cents): (&Stream, &i64)| {
            Self::fold(stream).map(|receipt| receipt.map(|receipt| (receipt, *cents))).transpose()
        };
        streams.iter().zip(held.values()).filter_map(with_its_part).collect()
    }

    /// A payout belongs to a policy. One that gives a receipt back has the receipt's id in that place.
    pub fn stand_in_policy(&self) -> Result<PolicyId> {
        Ok(self.subject.id().parse()?)
    }
}

impl From<&Remittance> for Record {
    fn from(remittance: &Remittance) -> Self {
        Self::raw(serde_json::to_string(remittance).expect("a remittance is plain data"))
    }
}

pub fn remittance_in(record: Option<&Record>) -> Option<Remittance> {
    serde_json::from_str(record?.raw.as_deref()?).ok()
}
