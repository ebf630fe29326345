//! What a transfer's events add up to.

use super::{
    Direction,
    events::{Payout, Premium, TransferEvent},
};
use crate::domain::{Cover, KnownRail, PolicyId, SubjectIds};
use chrono_tz::UTC;
use engine::{
    CaseEvent, Closing, Error, Instant, Money, Position, RailName, Reason, RecordId, Result, Stream, Tag,
    business_days_after, deadline,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Requested,
    Unanswered,
    Pending,
    /// Counted as a failure because no answer came. Money may still have moved.
    Unknown,
    /// Was open when another attempt under the same key was answered, on a rail that pays once per key.
    Superseded,
    GivenBack,
    Failed,
    /// A person stated that it was not paid. A later report from the rail overrides that.
    NotPaid,
    Paid {
        cents: i64,
        at: Instant,
        assumed: bool,
    },
    Returned,
}

impl Outcome {
    /// Whether nobody can say yet if money moved.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Requested | Self::Unanswered | Self::Pending | Self::Unknown)
    }

    /// Whether its answer is still expected.
    pub fn is_in_flight(self) -> bool {
        self.is_open() && self != Self::Unknown
    }

    pub fn is_paid(self) -> bool {
        matches!(self, Self::Paid { .. })
    }
}

#[derive(Clone, Debug)]
pub struct Attempt {
    pub number: u32,
    /// What it asked for. A credit may have reduced the premium since.
    pub cents: i64,
    pub request: Position,
    pub rail: RailName,
    pub account: RecordId,
    pub at: Instant,
    pub reference: Option<String>,
    /// See [`Transfer::reference_to_reuse`].
    pub earlier_reference: Option<String>,
    pub outcome: Outcome,
}

impl Attempt {
    /// Tries at one payment, which succeeds at most once, have references that begin with the same word.
    pub fn is_one_with(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| it.reference.as_ref().and_then(|it| it.split(' ').next()));
        own.is_some() && own == others
    }
}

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
    /// The event of its latest return. One that is being decided comes after all that are stored.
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
    /// The rail that was last asked about it after a restore, and where that is recorded.
    pub traced: Option<(RailName, Position)>,
    /// Its stage if it is neither paid nor closed. It is kept even then, since a return can reopen the transfer.
    step: Stage,
    /// Whether it is held by a stopped payment method, and not by a hold on its policy.
    blocked: bool,
    attempts_before_retry: usize,
    /// The latest attempt that was taken with its answer still to come.
    last_pending: Option<u32>,
    /// The end of the wait that it was last in. A hold does not shorten it, nor does a retry before it is due.
    pub waits_until: Instant,
}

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
            traced: None,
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
                let outcome = Outcome::Unanswered;
                let cents = if self.amount.cents > 0 { self.amount.cents } else { self.billed_cents };
                self.begin(Attempt { number, cents, request: position, reference, outcome, ..attempt }, at);
            }
            Traced { rail } => self.traced = Some((rail, position)),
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
                self.returned = Some(if position == 0 { Position::MAX } else { position });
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
        let (cents, outcome) = (self.amount.cents, Outcome::Requested);
        Attempt { number, cents, request: 0, rail, account, at, reference: None, earlier_reference, outcome }
    }

    /// The rail that must take the next step. While an outcome is open, nothing goes another way.
    pub fn route(&self) -> Option<RailName> {
        self.open_attempt().map(|attempt| attempt.rail).or(self.rail)
    }

    pub fn escalation(&self, reason: Reason) -> TransferEvent {
        TransferEvent::Escalated { attempts: self.attempts_made() as u32, reason }
    }
}
