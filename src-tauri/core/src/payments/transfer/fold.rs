//! How each event changes a transfer.

use super::{
    Amendment, Attempt, Direction, Outcome, Stage, Transfer,
    events::{Payout, Premium, TransferEvent},
};
use crate::domain::{KnownRail, PolicyId, SubjectIds};
use chrono_tz::UTC;
use engine::{
    CaseEvent, Closing, Error, Instant, Money, Position, Reason, Result, Stream, Tag, business_days_after,
    deadline, in_order,
};

impl Transfer {
    /// `None` if nothing is owed under this subject.
    pub fn fold(stream: &Stream) -> Result<Option<Self>> {
        use TransferEvent::*;
        let mut transfer: Option<Self> = None;
        for event in &stream.events {
            let Some(happened) = event.get::<TransferEvent>()? else {
                if let (Some(transfer), Some(&CaseEvent::RowRedated { due_at, next_at })) =
                    (&mut transfer, event.get()?)
                {
                    transfer.redate(due_at, next_at);
                }
                continue;
            };
            match (&mut transfer, happened) {
                (Some(transfer), _) => {
                    transfer.apply(event.position, happened);
                    transfer.amend();
                }
                (None, FellDue(premium)) => transfer = Self::premium(&stream.tag, premium),
                (
                    None,
                    RefundIssued(payout)
                    | RefundStated(payout)
                    | PayBackOrdered(payout)
                    | ReceiptPayBackOrdered(payout)
                    | ClaimApproved(payout),
                ) => {
                    transfer = Some(Self::payout(&stream.tag, event.position, payout));
                }
                (None, _) => {
                    return Err(Error::broken("UnreadableEvent", format!("{} has no opening", stream.tag)));
                }
            }
        }
        Ok(transfer)
    }

    fn new(
        subject: &Tag,
        direction: Direction,
        policy: PolicyId,
        amount: Money,
        times: (Instant, Instant),
    ) -> Self {
        Self {
            subject: subject.clone(),
            direction,
            policy,
            amount,
            due_at: times.0,
            late_at: times.1,
            rail: None,
            attempts: Vec::new(),
            reason: None,
            overruled: Vec::new(),
            postponed: false,
            awaited_notice: false,
            closing: None,
            taken_back_cents: None,
            returned: None,
            billed_cents: amount.cents,
            carried_cents: 0,
            paid_by_transfer: false,
            cover: None,
            account: None,
            account_changed: false,
            asked: Vec::new(),
            approved: None,
            corrected: false,
            amendment: None,
            premium: None,
            traced: Vec::new(),
            left: Vec::new(),
            step: Stage::Waiting(times.0),
            blocked: false,
            attempts_before_retry: 0,
            last_pending: None,
            waits_until: times.0,
        }
    }

    fn premium(subject: &Tag, premium: &Premium) -> Option<Self> {
        let amount = Money::new(premium.amount_cents, premium.currency);
        Some(Self {
            rail: premium.rail,
            cover: premium.cover,
            carried_cents: premium.carried_cents,
            step: Stage::Waiting(premium.send_at.unwrap_or(premium.due_at)),
            ..Self::new(
                subject,
                Direction::Collect,
                subject.policy()?,
                amount,
                (premium.due_at, premium.late_at),
            )
        })
    }

    fn payout(subject: &Tag, position: Position, payout: &Payout) -> Self {
        let amount = Money::new(payout.amount_cents, payout.currency);
        Self {
            rail: payout.rail,
            account: Some(payout.account.unwrap_or(position)),
            account_changed: payout.account_changed,
            asked: payout.asked.iter().copied().chain([position]).collect(),
            premium: payout.premium.clone(),
            ..Self::new(
                subject,
                Direction::PayOut,
                payout.policy.clone(),
                amount,
                (payout.due_at, payout.late_at),
            )
        }
    }

    #[expect(clippy::too_many_lines, reason = "one arm for each event of the family")]
    fn apply(&mut self, position: Position, happened: &TransferEvent) {
        use TransferEvent::*;
        let order = in_order(position);
        if let Stage::Waiting(until) = self.step {
            self.waits_until = until;
        }
        match *happened {
            FellDue(_) | RefundIssued(_) | RefundStated(_) | PayBackOrdered(_) | ClaimApproved(_) => {}
            ReceiptPayBackOrdered(_) | SettlementStated { .. } => {}
            ReceiptPayBackWithdrawn {} if Payout::is_of_a_receipt(&self.subject) => {
                self.closing = Some(Closing::Withdrawn)
            }
            ReceiptPayBackWithdrawn {} => {}
            PaidByTransfer {} => self.paid_by_transfer = self.amount.cents == 0,
            ClaimCorrected { .. } | ClaimWithdrawn {} if Payout::claim_id(&self.subject).is_none() => {}
            ClaimCorrected { amount } => {
                self.amendment = Some(Amendment::Correction { payee: position, amount });
                self.asked.push(position);
            }
            Adjusted { amount } => {
                // Nothing releases a closed premium, so its next request finds out whether it is still held.
                if amount.cents == 0 && self.step == Stage::Held {
                    self.unblock();
                    self.step = Stage::Waiting(self.waits_until);
                }
                (self.amount, self.paid_by_transfer) = (amount, false);
            }
            ClaimWithdrawn {} => self.amendment = Some(Amendment::Withdrawal),
            Requested { attempt: number, rail, account, amount_cents: cents, at, ask_at } => {
                let attempt = self.upcoming_attempt(rail, account, at);
                self.begin(Attempt { number, cents, request: position, ..attempt }, ask_at);
            }
            Recovered { attempt: number, rail, account, ref reference, at } => {
                let (attempt, reference) = (self.upcoming_attempt(rail, account, at), reference.clone());
                let attempt = Attempt { outcome: Outcome::Unanswered, cents_are_guessed: true, ..attempt };
                let cents = if self.amount.cents > 0 { self.amount.cents } else { self.billed_cents };
                self.begin(Attempt { number, cents, request: position, reference, ..attempt }, at);
            }
            Traced { rail } => self.traced.push((rail, order)),
            Prepared { attempt, ref reference, .. } => {
                self.attempts
                    .iter_mut()
                    .filter(|a| a.number == attempt)
                    .for_each(|a| a.reference = Some(reference.clone()));
            }
            Unanswered { attempt } => self.conclude(attempt, Outcome::Unanswered),
            Submitted { attempt, ask_at } => {
                self.conclude(attempt, Outcome::Pending);
                self.note_pending(attempt);
                self.step = Stage::InFlight(ask_at);
            }
            GivenBack { attempt, at, .. } => {
                self.conclude(attempt, Outcome::GivenBack);
                self.step = Stage::Waiting(at);
            }
            AttemptFailed { attempt, ref reason, unknown, retry_at } => {
                let outcome = if unknown { Outcome::Unknown } else { Outcome::Failed };
                self.set_back(attempt, outcome, reason, retry_at);
            }
            Rejected { attempt, ref reason } => self.set_back(attempt, Outcome::Failed, reason, None),
            PartlyReturned { amount } => self.taken_back_cents = Some(amount.cents),
            Returned { attempt, ref reason, retry_at, .. } => {
                if self.payment().is_some_and(|payment| payment.number == attempt) {
                    self.taken_back_cents = Some(0);
                }
                self.returned = Some(order);
                self.set_back(attempt, Outcome::Returned, reason, retry_at)
            }
            ReasonGiven { ref reason, retry_at: Some(at), .. } => {
                (self.step, self.reason) = (Stage::Waiting(at), Some(reason.clone()))
            }
            ReasonGiven { .. } | FeeCharged { .. } => {}
            Paid { attempt, amount_cents: cents, at, assumed } => {
                self.conclude(attempt, Outcome::Paid { cents, at, assumed })
            }
            Escalated { ref reason, .. } => {
                (self.step, self.reason) = (Stage::WithAPerson, Some(reason.clone()))
            }
            Retried { at } => {
                self.overruled.extend(self.reason.take().map(|reason| reason.code));
                (self.step, self.attempts_before_retry) =
                    (Stage::Waiting(at.max(self.waits_until.min(self.due_at))), self.attempts_made());
            }
            Overruled { ref reason } => self.overruled.push(reason.code.clone()),
            StatedNotPaid { .. } => {
                self.attempts
                    .iter_mut()
                    .filter(|a| a.outcome.is_open())
                    .for_each(|a| a.outcome = Outcome::NotPaid);
            }
            AccountCorrected { account_changed } => {
                (self.account, self.account_changed) =
                    (Some(position), self.account_changed || account_changed);
                self.asked.push(position);
            }
            Rerouted { rail } => {
                self.left.push((self.rail, order));
                // Only the rail that it was billed for may have it before it is due.
                (self.rail, self.waits_until) = (rail, self.waits_until.max(self.due_at));
                if let Stage::Waiting(from) = &mut self.step {
                    *from = self.waits_until;
                }
            }
            Approved { account, amount_cents, at } => {
                (self.approved, self.step, self.reason) =
                    (Some((position, account, amount_cents)), Stage::Waiting(at), None);
            }
            Declined {} => self.reason = Some(Reason::new("approval_declined")),
            Blocked { ref reason } => {
                (self.step, self.blocked, self.reason) = (Stage::Held, true, Some(reason.clone()))
            }
            Held {} => {
                self.unblock();
                self.step = Stage::Held
            }
            Released { at } => {
                self.unblock();
                self.step = Stage::Waiting(at.max(self.waits_until))
            }
            AwaitsNotice { until, late_at } => {
                (self.step, self.late_at, self.awaited_notice) = (Stage::Waiting(until), late_at, true)
            }
            Postponed { until } => {
                (self.step, self.postponed) = (Stage::Waiting(until.max(self.due_at)), true)
            }
            SettledElsewhere {} => self.closing = Some(Closing::SettledElsewhere),
            WrittenOff {} => self.closing = Some(Closing::WrittenOff),
            Withdrawn { .. } => self.closing = Some(Closing::Withdrawn),
        }
    }

    fn redate(&mut self, due_at: Instant, next_at: Option<Instant>) {
        if due_at < self.due_at {
            self.late_at = deadline(due_at + (self.late_at - self.due_at), 0);
            (self.due_at, self.waits_until) = (due_at, self.waits_until.min(due_at));
        }
        if let (Stage::Waiting(at) | Stage::InFlight(at), Some(next_at)) = (&mut self.step, next_at) {
            (*at, self.waits_until) = (next_at, self.waits_until.min(next_at));
        }
    }

    fn amend(&mut self) {
        if self.amendment.is_none() || self.open_attempt().is_some() || self.payment().is_some() {
            return;
        }
        if let Some(Amendment::Correction { payee, amount }) = self.amendment.take() {
            (self.account, self.amount, self.corrected) = (Some(payee), amount, true);
        } else {
            self.closing = Some(Closing::Withdrawn);
        }
    }

    /// An attempt that was given back makes way for the one that takes its number.
    fn begin(&mut self, attempt: Attempt, ask_at: Instant) {
        self.attempts.pop_if(|last| last.number == attempt.number);
        self.attempts.reserve_exact(1);
        self.attempts.push(attempt);
        (self.step, self.postponed) = (Stage::InFlight(ask_at), false);
    }

    /// Extends the deadline of a premium that turns out to be a debit, which is slower than a card. Only the first
    /// attempt does so, so that no retry moves the deadline.
    fn note_pending(&mut self, attempt: u32) {
        let first = self.last_pending.replace(attempt).is_none() && attempt == 1;
        let debit = self.attempt(attempt).and_then(|attempt| attempt.rail.terms().debit);
        if let Some(debit) = debit.filter(|_| first && self.direction == Direction::Collect) {
            self.late_at += business_days_after(UTC, self.due_at, debit.business_days_normal) - self.due_at;
        }
    }

    fn set_back(&mut self, attempt: u32, outcome: Outcome, reason: &Reason, retry_at: Option<Instant>) {
        self.conclude(attempt, outcome);
        self.reason = Some(reason.clone());
        self.step = retry_at.map_or(self.step, Stage::Waiting);
    }

    /// Ends an attempt. On a rail that pays once per key, a payment also ends all other attempts, and a failure or
    /// return the earlier ones. A return reopens later attempts, since one may have replaced the payment.
    fn conclude(&mut self, number: u32, outcome: Outcome) {
        let Some(rail) = self.attempt(number).map(|attempt| attempt.rail) else { return };
        let definite = matches!(outcome, Outcome::Failed | Outcome::Returned | Outcome::Paid { .. });
        for attempt in &mut self.attempts {
            let settled = definite && attempt.rail == rail && (attempt.number < number || outcome.is_paid());
            if attempt.number == number {
                attempt.outcome = outcome;
                if let (Outcome::Paid { cents, .. }, true) = (outcome, attempt.cents_are_guessed) {
                    (attempt.cents, attempt.cents_are_guessed) = (cents, false);
                }
            } else if settled && attempt.outcome.is_open() && rail.terms().resend_is_safe {
                attempt.outcome = Outcome::Superseded;
            } else if outcome == Outcome::Returned
                && attempt.number > number
                && attempt.outcome == Outcome::Superseded
            {
                attempt.outcome = Outcome::Unknown;
            }
        }
    }

    fn unblock(&mut self) {
        if self.is_blocked() {
            self.reason = None;
        }
        self.blocked = false;
    }
}
