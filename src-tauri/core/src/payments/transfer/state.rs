//! What a transfer's events add up to.

use super::{Attempt, Direction, Outcome, TransferEvent};
use crate::domain::{Cover, KnownRail, PolicyId};
use engine::{Closing, Instant, Money, Position, RailName, Reason, RecordId, Tag};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// To be requested from this time on.
    Waiting(Instant),
    /// To be looked up from this time on.
    InFlight(Instant),
    Held,
    WithAPerson,
    Paid,
    Closed(Closing),
}

/// What a person has done to a claim after it was entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amendment {
    Correction { payee: RecordId, amount: Money },
    Withdrawal,
}

#[derive(Clone, Debug)]
pub struct Transfer {
    pub subject: Tag,
    pub direction: Direction,
    pub policy: PolicyId,
    pub amount: Money,
    pub due_at: Instant,
    pub late_at: Instant,
    pub rail: Option<RailName>,
    pub attempts: Vec<Attempt>,
    /// The latest failure, or why a person has it.
    pub reason: Option<Reason>,
    /// Reasons for which a person had it and retried it all the same.
    pub overruled: Vec<String>,
    pub postponed: bool,
    /// It was held back for its advance notice.
    pub awaited_notice: bool,
    pub closing: Option<Closing>,
    /// How much of a premium's payment has gone back at the provider, if the provider has ever said.
    pub taken_back_cents: Option<i64>,
    /// The event of its latest return.
    pub returned: Option<Position>,
    /// What it fell due at, and the part of that which was its account's balance.
    pub billed_cents: i64,
    pub carried_cents: i64,
    /// A receipt has paid all that was left of a premium.
    pub paid_by_transfer: bool,
    /// What a premium pays for.
    pub cover: Option<Cover>,
    /// Where a payout goes.
    pub account: Option<RecordId>,
    pub account_changed: bool,
    /// Events whose actors asked for a payout or chose its account.
    pub asked: Vec<Position>,
    /// The latest approval's event, account and amount.
    pub approved: Option<(Position, RecordId, i64)>,
    /// Whether it is a claim that was corrected.
    pub corrected: bool,
    /// It waits for an open attempt to be given back or to fail. If that attempt is paid, it came too late.
    pub amendment: Option<Amendment>,
    /// The premium that a payout gives back.
    pub premium: Option<Tag>,
    /// The rails that were asked about it after a restore, in order, and where each answer is recorded.
    pub traced: Vec<(RailName, Position)>,
    /// The routes that it was moved off, and where each move is recorded.
    pub left: Vec<(Option<RailName>, Position)>,
    /// Its stage if it is neither paid nor closed. It is kept even then, since a return can reopen the transfer.
    pub(super) step: Stage,
    /// Whether it is held by a stopped payment method, and not by a hold on its policy.
    pub(super) blocked: bool,
    pub(super) attempts_before_retry: usize,
    /// The latest attempt that was taken with its answer still to come.
    pub(super) last_pending: Option<u32>,
    /// The end of the wait that it was last in. A hold does not shorten it, nor does a retry before it is due.
    pub waits_until: Instant,
}

impl Transfer {
    /// It waits behind the case for its stopped payment method.
    pub fn is_blocked(&self) -> bool {
        self.blocked && self.stage() == Stage::Held
    }

    pub fn stage(&self) -> Stage {
        match (self.payment(), self.closing) {
            (Some(_), _) => Stage::Paid,
            (None, Some(closing)) => Stage::Closed(closing),
            (None, None) if self.amount.cents == 0 => Stage::Closed(Closing::Withdrawn),
            (None, None) => self.step,
        }
    }

    pub fn attempt(&self, number: u32) -> Option<&Attempt> {
        self.attempts.iter().find(|attempt| attempt.number == number)
    }

    /// The first attempt that was paid and has not come back.
    pub fn payment(&self) -> Option<&Attempt> {
        self.attempts.iter().find(|attempt| attempt.outcome.is_paid())
    }

    /// What that payment really moved.
    pub fn paid_cents(&self) -> i64 {
        match self.payment().map(|attempt| attempt.outcome) {
            Some(Outcome::Paid { cents, .. }) => cents,
            _ => 0,
        }
    }

    /// Business days after that payment during which it is not refunded. One that was first heard of days after its
    /// request may have been a debit, and is treated as one.
    pub fn refund_wait_business_days(&self) -> i64 {
        let Some(payment) = self.payment() else { return 0 };
        let slow = matches!(payment.outcome, Outcome::Paid { at, .. } if (at - payment.at).num_days() >= 2);
        let terms = payment.rail.terms();
        let debit = terms.debit.filter(|_| slow || self.last_pending == Some(payment.number));
        debit.map_or(terms.refund_wait_business_days, |debit| debit.refund_wait_business_days)
    }

    /// The latest attempt that was prepared on a rail's object, which is the first word of its reference.
    pub fn attempt_on(&self, rail: RailName, object: &str) -> Option<&Attempt> {
        let on_it = self.attempts.iter().filter(|attempt| {
            attempt.rail == rail
                && attempt.reference.as_deref().and_then(|text| text.split(' ').next()) == Some(object)
        });
        on_it.max_by_key(|attempt| (attempt.outcome != Outcome::GivenBack, attempt.number))
    }

    /// The latest attempt of which nobody can say yet whether it moved money.
    pub fn open_attempt(&self) -> Option<&Attempt> {
        self.attempts.iter().rfind(|attempt| attempt.outcome.is_open())
    }

    /// The first attempt that got no answer and so may have been paid, unless a payment or return is on record.
    pub fn perhaps_paid(&self, rail: RailName) -> Option<&Attempt> {
        use Outcome::*;
        let seen = self.attempts.iter().any(|attempt| matches!(attempt.outcome, Paid { .. } | Returned));
        let unseen = |attempt: &&Attempt| matches!(attempt.outcome, Unknown | Superseded | NotPaid);
        self.attempts.iter().filter(unseen).find(|attempt| attempt.rail == rail && !seen)
    }

    /// What this rail last prepared for the transfer.
    pub fn reference_to_reuse(&self, rail: RailName) -> Option<String> {
        let last = self.attempts.iter().rfind(|attempt| attempt.rail == rail)?;
        last.reference.clone().or(last.earlier_reference.clone())
    }

    pub fn attempts_made(&self) -> usize {
        self.attempts.iter().filter(|attempt| attempt.outcome != Outcome::GivenBack).count()
    }

    /// The attempts that count toward the limit of three.
    pub fn attempts_since_retry(&self) -> usize {
        self.attempts_made().saturating_sub(self.attempts_before_retry)
    }

    pub fn next_attempt(&self) -> u32 {
        self.attempts.last().map_or(1, |last| last.number + u32::from(last.outcome != Outcome::GivenBack))
    }

    /// The attempt that a request would make. It has no position until that request is stored.
    pub fn upcoming_attempt(&self, rail: RailName, account: RecordId, at: Instant) -> Attempt {
        let (number, earlier_reference) = (self.next_attempt(), self.reference_to_reuse(rail));
        Attempt {
            number,
            cents: self.amount.cents,
            cents_are_guessed: false,
            request: 0,
            rail,
            account,
            at,
            reference: None,
            earlier_reference,
            outcome: Outcome::Requested,
        }
    }

    /// The rail that must take the next step. While an outcome is open, nothing goes another way.
    pub fn route(&self) -> Option<RailName> {
        self.open_attempt().map(|attempt| attempt.rail).or(self.rail)
    }

    pub fn escalation(&self, reason: Reason) -> TransferEvent {
        TransferEvent::Escalated { attempts: self.attempts_made() as u32, reason }
    }
}
