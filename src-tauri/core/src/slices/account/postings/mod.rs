//! What each event does to a policy's account. A person's statement and the journal are both made of these postings.
//!
//! A posting follows from its event and earlier ones alone, so no later event changes it. What turns out otherwise,
//! such as a premium that is paid after it was written off, is undone by a further posting.

mod policies;
mod sightings;
mod transfers;

pub use sightings::FileSums;

use crate::{
    domain::{Cover, PolicyFacts, PolicyId, TaxPart},
    payments::{Direction, Payout},
};
use engine::{Date, Event, Facts, Instant, Money, Position, RailName, Result, TIME_ZONE, Tag, local_day};

/// Why an amount is posted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Occasion {
    Premium,
    CoverCharged,
    Repriced,
    Charge,
    ReturnFee,
    Credit,
    Withdrawn,
    GrantedAtProvider,
    PayBackGranted,
    WrittenOff,
    Shortfall,
    SettledElsewhere,
    /// A second payment, or another amount than was asked for. It has a case of its own in which it is put right.
    Difference,
    /// Part of the balance has gone into a premium or come out of one, which leaves the balance as it is.
    Carried,
    Payment,
    Receipt,
    Return,
    PaidOutside,
    GoneBackAtProvider,
    PayoutPaid,
    PayoutReturned,
    PayoutDifference,
    PayoutWrittenOff,
    PayoutSettledElsewhere,
    /// What the insurer pays for a return. It is no part of the holder's balance.
    BankFee,
}

impl Occasion {
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Premium => "Premium",
            Self::CoverCharged => "Cover that no run billed",
            Self::Repriced => "Change of terms",
            Self::Charge => "Charge",
            Self::ReturnFee => "Return fee",
            Self::Credit => "Credit",
            Self::Withdrawn => "Withdrawn: premium",
            Self::GrantedAtProvider => "Granted at the provider",
            Self::PayBackGranted => "Pay-back granted",
            Self::WrittenOff => "Written off: premium",
            Self::Shortfall => "Shortfall written off",
            Self::SettledElsewhere => "Settled elsewhere: premium",
            Self::Difference | Self::PayoutDifference => "Difference, left to its case",
            Self::Carried => "Carried into the premium",
            Self::Payment => "Payment",
            Self::Receipt => "Transfer received",
            Self::Return => "Return of the payment",
            Self::PaidOutside => "Paid outside Owed",
            Self::GoneBackAtProvider => "Gone back at the provider",
            Self::PayoutPaid => "Refund paid",
            Self::PayoutReturned => "Refund came back",
            Self::PayoutWrittenOff => "Refund written off",
            Self::PayoutSettledElsewhere => "Refund settled elsewhere",
            Self::BankFee => "Fee for a return",
        }
    }

    /// Whether it changes what the insurer asks of the holder. The others say what became of money.
    fn is_a_demand(self) -> bool {
        use Occasion::*;
        self.bears_tax()
            || matches!(self, Charge | ReturnFee | WrittenOff | Shortfall | SettledElsewhere | Difference)
    }

    /// Whether it is premium, billed or given up.
    pub fn bears_tax(self) -> bool {
        use Occasion::*;
        matches!(
            self,
            Premium | CoverCharged | Repriced | Credit | Withdrawn | GrantedAtProvider | PayBackGranted
        )
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Posting {
    pub position: Position,
    pub subject: Tag,
    /// `None` for a receipt that is paid back.
    pub policy: Option<PolicyId>,
    pub date: Date,
    pub occasion: Occasion,
    /// Above zero it adds to what the holder owes.
    pub amount: Money,
    pub text: String,
    pub cover: Option<Cover>,
    pub tax: Option<TaxPart>,
    /// It takes an earlier posting of this occasion back, as the policy was cancelled in cooling-off.
    pub cancels: bool,
    /// For a premium: the day on which it is due, and how much more of it is unpaid now.
    pub unpaid: Option<(Date, i64)>,
    /// The rail that moved the money.
    pub rail: Option<RailName>,
    /// The import of the bank's file that showed it.
    pub statement: Option<Tag>,
}

pub struct Postings<'a> {
    pub facts: &'a Facts<'a>,
    pub sums: &'a FileSums,
    /// Only events after the first position, up to and including the second, are posted.
    pub between: (Position, Position),
}

impl Postings<'_> {
    /// Those of several subjects, in the order of their events.
    pub fn of_all(&self, subjects: &[Tag]) -> Result<Vec<Posting>> {
        // Each is asked before the first answer is needed, so that what they lack comes in one read.
        let asked: Vec<_> = subjects.iter().map(|subject| self.of(subject)).collect();
        let mut all = Vec::with_capacity(subjects.len());
        for own in asked {
            all.extend(own?);
        }
        all.sort_by_key(|posting| posting.position);
        Ok(all)
    }

    fn of(&self, subject: &Tag) -> Result<Vec<Posting>> {
        match subject.kind() {
            "policy" => self.of_policy(subject),
            _ if Direction::of(subject).is_some() => self.of_transfer(subject),
            _ => Ok(Vec::new()),
        }
    }

    fn includes(&self, position: Position) -> bool {
        self.between.0 < position && position <= self.between.1
    }

    /// By the time zone that the store had at that event, so that a later change of zone moves no entry.
    fn day(&self, position: Position, at: Instant) -> Date {
        local_day(self.facts.settings.text_at(&TIME_ZONE, position).parse().unwrap_or_default(), at)
    }

    pub fn recorded_on(&self, position: Position) -> Result<Date> {
        Ok(self.day(position, self.facts.stamp(position)?.at))
    }
}

impl Posting {
    fn new(event: &Event, policy: Option<PolicyId>, date: Date, occasion: Occasion, amount: Money) -> Self {
        Self {
            position: event.position,
            subject: event.subject.clone(),
            policy,
            date,
            occasion,
            amount,
            text: occasion.in_words().into(),
            cover: None,
            tax: None,
            cancels: false,
            unpaid: None,
            rail: None,
            statement: None,
        }
    }

    /// A claim, a receipt that is paid back and a bank's fee move money too, but not the holder's.
    pub fn is_the_holder_s(&self) -> bool {
        self.policy.is_some()
            && self.occasion != Occasion::BankFee
            && Payout::claim_id(&self.subject).is_none()
    }
}

/// The subjects whose postings make up a policy's account.
pub fn subjects_of(facts: &Facts, policy: &PolicyId) -> Result<Vec<Tag>> {
    let (collections, others) = (facts.collections_of(policy), facts.concerning(policy));
    let transfers = [collections?, others?].concat().into_iter().map(|stream| stream.tag);
    Ok([policy.tag()].into_iter().chain(transfers.filter(|it| Direction::of(it).is_some())).collect())
}
