//! A second reading of a premium's or payout's events. It shares no logic with the one that decisions rest on, so
//! a fault there does not hide itself here.

use super::{Breach, Finding};
use crate::{
    domain::{KnownRail, PolicyId},
    payments::{Payout, TransferEvent},
};
use engine::{RailName, Result, Stream, Tag};

#[derive(Default)]
pub(super) struct Ledger {
    pub owed_cents: Option<i64>,
    pub gives_back: Option<Tag>,
    /// The policy, if it is a refund whose amount a person stated.
    stated_for: Option<PolicyId>,
    pub most_paid_cents: i64,
    pub paid_twice: bool,
    pub closed: bool,
    /// Withdrawn or written off, so it gives nothing back.
    pub called_off: bool,
    requested: Vec<(u32, RailName)>,
    in_flight: Option<u32>,
    /// Counted as failed after silence, though it may have moved money.
    in_doubt: Option<(u32, RailName)>,
    standing: Vec<u32>,
    /// A claim's corrected amount, or none if it is withdrawn. It counts once no attempt can have been paid.
    amendment: Option<Option<i64>>,
}

type Broken = (Breach, &'static str);

impl Ledger {
    pub fn of(stream: &Stream) -> Result<Self, Finding> {
        let mut ledger = Self::default();
        for (event, happened) in stream.of::<TransferEvent>().flatten() {
            ledger.enter(happened).map_err(|(breach, what)| Finding {
                position: Some(event.position),
                ..Finding::about(&stream.tag, breach, &format!("{what} (event {})", event.position))
            })?;
        }
        Ok(ledger)
    }

    pub fn is_outstanding(&self) -> bool {
        self.owed_cents.is_some_and(|cents| cents > 0) && self.standing.is_empty() && !self.closed
    }

    /// Of a stated refund that was sent. Until then, one that is too large is still withdrawn.
    pub fn stated(&self) -> Option<(PolicyId, i64)> {
        let sent = !self.standing.is_empty() || self.in_flight.is_some();
        self.stated_for.clone().zip(self.owed_cents).filter(|_| sent)
    }

    /// Of a premium. One that Owed collected, and that nobody had closed, goes back by a refund of its own.
    pub fn cents_perhaps_paid_elsewhere(&self) -> i64 {
        match self.standing.is_empty() || self.closed {
            true => self.most_paid_cents.max(self.owed_cents.unwrap_or(0)),
            false => 0,
        }
    }

    fn enter(&mut self, happened: &TransferEvent) -> Result<(), Broken> {
        use TransferEvent::*;
        match *happened {
            FellDue(ref premium) => self.open(premium.amount_cents, None)?,
            RefundStated(ref payout) => {
                self.stated_for = Some(payout.policy.clone());
                self.open(payout.amount_cents, Some(payout))?;
            }
            RefundIssued(ref payout)
            | PayBackOrdered(ref payout)
            | ReceiptPayBackOrdered(ref payout)
            | ClaimApproved(ref payout) => {
                self.open(payout.amount_cents, Some(payout))?;
            }
            Requested { attempt, rail, amount_cents, .. } => {
                self.may_request(rail, amount_cents)?;
                self.requested.push((attempt, rail));
                self.in_flight = Some(attempt);
            }
            Recovered { attempt, rail, .. } => {
                self.requested.push((attempt, rail));
                self.in_flight = Some(attempt);
            }
            GivenBack { attempt, .. } => {
                self.in_flight.take_if(|flying| *flying == attempt);
                self.in_doubt.take_if(|(doubted, _)| *doubted == attempt);
            }
            AttemptFailed { attempt, unknown: true, .. } => {
                self.in_flight.take_if(|flying| *flying == attempt);
                self.in_doubt = Some((attempt, self.rail_of(attempt)?));
            }
            AttemptFailed { attempt, .. } | Rejected { attempt, .. } | Returned { attempt, .. } => {
                self.rail_of(attempt)?;
                self.in_flight.take_if(|flying| *flying == attempt);
                self.in_doubt.take_if(|(doubted, _)| *doubted <= attempt);
                self.standing.retain(|paid| *paid != attempt);
            }
            Paid { attempt, amount_cents, .. } => {
                self.rail_of(attempt)?;
                (self.in_flight, self.in_doubt) = (None, None);
                self.paid_twice |= !self.standing.is_empty();
                self.standing.push(attempt);
                self.most_paid_cents = self.most_paid_cents.max(amount_cents);
            }
            ClaimCorrected { amount } => self.amendment = Some(Some(amount.cents)),
            Adjusted { amount } => self.owed_cents = Some(amount.cents),
            ClaimWithdrawn {} => self.amendment = Some(None),
            StatedNotPaid { .. } => (self.in_flight, self.in_doubt) = (None, None),
            SettledElsewhere {} => self.closed = true,
            WrittenOff {} | Withdrawn { .. } | ReceiptPayBackWithdrawn {} => {
                (self.closed, self.called_off) = (true, true)
            }
            _ => {}
        }
        if self.in_flight.is_none() && self.in_doubt.is_none() && self.standing.is_empty() {
            match self.amendment.take() {
                Some(Some(cents)) => self.owed_cents = Some(cents),
                Some(None) => self.closed = true,
                None => {}
            }
        }
        Ok(())
    }

    fn open(&mut self, cents: i64, payout: Option<&Payout>) -> Result<(), Broken> {
        self.gives_back = payout.and_then(|payout| payout.premium.clone());
        self.owed_cents.replace(cents).map_or(Ok(()), |_| Err((Breach::MovedTwice, "became owed twice")))
    }

    fn may_request(&self, rail: RailName, cents: i64) -> Result<(), Broken> {
        let could_double = |(_, earlier): (u32, RailName)| earlier != rail || !rail.terms().resend_is_safe;
        let what = match () {
            _ if !self.standing.is_empty() => "was requested after it was paid",
            _ if self.in_flight.is_some() => "was requested while it was in flight",
            _ if self.in_doubt.is_some_and(could_double) => "was sent again while its outcome was unknown",
            _ if self.closed => "was requested after it was closed",
            _ if self.owed_cents != Some(cents) => "was requested with another amount than is owed",
            _ => return Ok(()),
        };
        Err((Breach::MovedTwice, what))
    }

    fn rail_of(&self, attempt: u32) -> Result<RailName, Broken> {
        let request = self.requested.iter().rfind(|(number, _)| *number == attempt);
        request
            .map(|(_, rail)| *rail)
            .ok_or((Breach::Unexplained, "has an answer to an attempt that was never requested"))
    }
}
