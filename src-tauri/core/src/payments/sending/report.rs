//! `RecordPaymentResult`: what follows from a rail's report on an attempt, however late or often it comes.

mod restated;

use super::waits::{next_look_up, pending_deadline, retry_at};
use crate::{
    domain::{KnownRail, NO_PROVIDER_RESULT, RefundEvent, Report, Retry, Verdict},
    payments::{
        discrepancy::DiscrepancyEvent,
        methods::after_final_answer,
        rail::MessageRefusal,
        transfer::{Attempt, Direction, Outcome, Stage, Transfer, TransferEvent},
    },
};
use engine::{
    CENTS_MAX, Closing, Command, Decision, Event, Facts, Family, Instant, Money, RailName, Reason, Result,
    Stream, Tag,
};

pub struct RecordPaymentResult {
    pub subject: Tag,
    pub rail: RailName,
    pub report: Report,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recorded {
    New,
    AlreadyKnown,
    /// It names no attempt and there have been several, so the rail must be asked.
    NeedsLookUp,
}

impl Command for RecordPaymentResult {
    type Outcome = Recorded;

    fn decide(&self, facts: &Facts) -> Result<Decision<Recorded>> {
        record_report(facts, &facts.stream(&self.subject)?, self.rail, &self.report)
    }
}

pub fn record_report(
    facts: &Facts,
    stream: &Stream,
    rail: RailName,
    report: &Report,
) -> Result<Decision<Recorded>> {
    let transfer = Transfer::fold(stream)?.ok_or(MessageRefusal::UnknownCollection)?;
    let Some((attempt, assumed)) = attempt_meant(&transfer, rail, report)? else {
        return Decision::with([], Recorded::NeedsLookUp);
    };
    let reported_attempt = ReportedAttempt { facts, stream, transfer: &transfer, attempt };
    let outranks = rail.terms().rejection_outranks_booking;
    let cents = report.amount_cents.unwrap_or(attempt.cents);
    // A success that named no attempt was assumed to be this one's. The rail starts no attempt while a payment is live,
    // so if this attempt failed, that payment must have been returned.
    let only_assumed = matches!(attempt.outcome, Outcome::Paid { assumed: true, .. });
    let events = match &report.verdict {
        Verdict::Paid if attempt.outcome == Outcome::Returned => Vec::new(),
        Verdict::Paid if attempt.outcome == Outcome::Failed && outranks => Vec::new(),
        Verdict::Paid | Verdict::Reinstated if !reported_attempt.is_possible(cents) => {
            let mut events = reported_attempt.paid(attempt.cents, assumed)?;
            events.extend(reported_attempt.case("impossible_amount", attempt.cents)?);
            events
        }
        Verdict::Paid | Verdict::Reinstated => reported_attempt.paid(cents, assumed)?,
        Verdict::Pending => reported_attempt.pending(),
        Verdict::Failed(reason, retry) if attempt.outcome.is_paid() && (outranks || only_assumed) => {
            reported_attempt.returned(reason, *retry, None)?
        }
        Verdict::Failed(reason, retry) if matches!(attempt.outcome, Outcome::Failed | Outcome::Returned) => {
            reported_attempt.restated(reason, *retry)?
        }
        Verdict::Failed(reason, retry) => reported_attempt.failed(reason, *retry)?,
        Verdict::Returned(reason, retry, fee) => reported_attempt.returned(reason, *retry, *fee)?,
        Verdict::Doubtful(reason) if reported_attempt.is_awaited() => {
            vec![transfer.escalation(reason.clone()).on(&transfer.subject)]
        }
        Verdict::Doubtful(_) => Vec::new(),
        Verdict::Cancelled(reason) => reported_attempt.cancelled(reason)?,
        Verdict::PartlyReturned => reported_attempt.partly_returned(cents.clamp(0, attempt.cents))?,
        Verdict::Questioned(reason) => reported_attempt.questioned(reason, cents.clamp(0, CENTS_MAX))?,
    };
    let outcome = if events.is_empty() { Recorded::AlreadyKnown } else { Recorded::New };
    Decision::with(events, outcome)
}

/// The attempt that a report is about, and whether that is only assumed.
fn attempt_meant<'t>(
    transfer: &'t Transfer,
    rail: RailName,
    report: &Report,
) -> Result<Option<(&'t Attempt, bool)>> {
    let mut on_rail = transfer.attempts.iter().filter(|attempt| attempt.rail == rail);
    let payment = transfer.payment().filter(|payment| payment.rail == rail);
    let Some(number) = report.attempt else {
        let latest = on_rail.next_back().ok_or(MessageRefusal::UnknownCollection)?;
        let came_back = transfer.attempts.iter().any(|attempt| attempt.outcome == Outcome::Returned);
        return Ok(match on_rail.next() {
            None => Some((latest, false)),
            // This may be the delayed success message of a payment that has since been returned, so ask the rail.
            Some(_) if came_back && payment.is_none() => None,
            Some(_) if report.verdict == Verdict::Paid => Some((payment.unwrap_or(latest), true)),
            Some(_) => None,
        });
    };
    let Some(named) = on_rail.find(|attempt| attempt.number == number) else {
        // After a restore a provider shows how a payment stands, but not which tries failed on the way.
        let forgotten = rail.terms().can_be_asked
            && !transfer.traced.is_empty()
            && matches!(report.verdict, Verdict::Failed(..));
        return if forgotten { Ok(None) } else { Err(MessageRefusal::UnknownCollection.into()) };
    };
    // A success that named no attempt was assumed to be the latest one's, but may belong to the attempt named here.
    let of_money =
        matches!(report.verdict, Verdict::Paid | Verdict::Returned(..)) && named.outcome != Outcome::Returned;
    let is_assumed = |payment: &Attempt| matches!(payment.outcome, Outcome::Paid { assumed: true, .. });
    let same = payment.filter(|payment| of_money && (is_assumed(payment) || payment.is_one_with(named)));
    Ok(Some((same.unwrap_or(named), false)))
}

/// One attempt, with all that is needed to apply a report to it.
pub(super) struct ReportedAttempt<'a> {
    pub facts: &'a Facts<'a>,
    pub stream: &'a Stream<'a>,
    pub transfer: &'a Transfer,
    pub attempt: &'a Attempt,
}

impl ReportedAttempt<'_> {
    fn is_latest(&self) -> bool {
        self.transfer.attempts.last().is_some_and(|latest| latest.number == self.attempt.number)
    }

    /// Whether the automation is waiting for this attempt's answer.
    pub(super) fn is_awaited(&self) -> bool {
        self.is_latest()
            && self.attempt.outcome.is_in_flight()
            && matches!(self.transfer.stage(), Stage::InFlight(_))
    }

    fn event(&self, event: TransferEvent) -> Event {
        event.on(&self.transfer.subject)
    }

    /// Fees and rounding explain a difference, but not nothing at all or more than double. Such a figure, say one in
    /// the wrong unit, must reach no total and no refund, so the payment counts at the amount that was asked for.
    fn is_possible(&self, cents: i64) -> bool {
        (1..=2 * self.attempt.cents.max(self.transfer.billed_cents)).contains(&cents)
    }

    /// Money that moved is always recorded. What does not add up opens a case beside it.
    fn paid(&self, cents: i64, assumed: bool) -> Result<Vec<Event>> {
        let (transfer, attempt, at) = (self.transfer, self.attempt.number, self.facts.now);
        let mut events = Vec::with_capacity(1);
        let discrepancy = match self.attempt.outcome {
            Outcome::Paid { cents: known, .. } => {
                (cents != known && cents != self.attempt.cents).then_some("wrong_amount")
            }
            _ => {
                events.push(self.event(TransferEvent::Paid { attempt, amount_cents: cents, at, assumed }));
                match transfer.stage() {
                    Stage::Paid => Some("paid_twice"),
                    Stage::Closed(_) => Some("paid_after_closing"),
                    _ if self.missed_its_refund()? => Some("paid_after_closing"),
                    _ => (cents != transfer.amount.cents).then_some("wrong_amount"),
                }
            }
        };
        events.extend(discrepancy.map(|code| self.case(code, cents)).transpose()?.flatten());
        Ok(events)
    }

    /// Whether the policy's refund was worked out without this premium, as it had been returned and was open again.
    fn missed_its_refund(&self) -> Result<bool> {
        let came_back = self.transfer.attempts.iter().any(|attempt| attempt.outcome == Outcome::Returned);
        Ok(came_back && self.transfer.direction == Direction::Collect && self.refund_is_worked_out()?)
    }

    fn refund_is_worked_out(&self) -> Result<bool> {
        let latest =
            self.facts.stream(&self.transfer.policy.tag())?.of::<RefundEvent>().last().transpose()?;
        Ok(latest.is_some_and(|(_, refund)| !matches!(refund, RefundEvent::CoolingOffRefundDeferred { .. })))
    }

    /// Opens a case about this attempt, unless it has that one already.
    fn case(&self, code: &str, cents: i64) -> Result<Option<Event>> {
        let found = DiscrepancyEvent::found(self.transfer, self.attempt.number, code, cents, self.facts.now);
        Ok(self.facts.stream(&found.subject)?.events.is_empty().then_some(found))
    }

    fn pending(&self) -> Vec<Event> {
        let (transfer, attempt, now) = (self.transfer, self.attempt, self.facts.now);
        let news = match transfer.stage() {
            Stage::InFlight(ask_at) => {
                self.is_awaited() && (attempt.outcome != Outcome::Pending || ask_at <= now)
            }
            Stage::Waiting(_) => self.is_latest() && attempt.outcome == Outcome::Unknown,
            _ => false,
        };
        let event = match now >= pending_deadline(transfer, attempt) {
            true => transfer.escalation(Reason::new("pending_too_long")),
            false => TransferEvent::Submitted {
                attempt: attempt.number,
                ask_at: next_look_up(self.facts, transfer, attempt),
            },
        };
        news.then(|| self.event(event)).into_iter().collect()
    }

    /// A late failure of an earlier attempt is recorded only where it must override a booking that is still to come.
    fn failed(&self, reason: &Reason, retry: Retry) -> Result<Vec<Event>> {
        let (attempt, outcome) = (self.attempt.number, self.attempt.outcome);
        let open = self.is_latest() && outcome.is_open();
        let outranks = self.attempt.rail.terms().rejection_outranks_booking
            && (outcome == Outcome::NotPaid || outcome.is_open());
        if !open && !outranks {
            return Ok(Vec::new());
        }
        let governs = open && !matches!(self.transfer.stage(), Stage::Paid | Stage::Closed(_));
        let events = self.set_back(reason, governs.then_some(retry), |reason, retry_at| {
            match self.transfer.direction {
                Direction::PayOut if retry == Retry::Never => TransferEvent::Rejected { attempt, reason },
                _ => TransferEvent::AttemptFailed { attempt, reason, unknown: false, retry_at },
            }
        })?;
        self.if_final(events, reason, retry)
    }

    fn cancelled(&self, reason: &Reason) -> Result<Vec<Event>> {
        let transfer = self.transfer;
        let stops_a_retry = self.is_latest()
            && !self.attempt.outcome.is_open()
            && matches!(transfer.stage(), Stage::Waiting(_))
            && !transfer.overruled.contains(&reason.code);
        match stops_a_retry {
            true => Ok(vec![self.event(transfer.escalation(reason.clone()))]),
            false => self.failed(reason, Retry::Never),
        }
    }

    fn partly_returned(&self, cents: i64) -> Result<Vec<Event>> {
        let known = self.transfer.taken_back_cents.unwrap_or(0);
        if cents == known {
            return Ok(Vec::new());
        }
        let amount = Money::new(cents, self.transfer.amount.currency);
        let mut events = vec![self.event(TransferEvent::PartlyReturned { amount })];
        if cents > 0 {
            events.extend(self.questioned(&Reason::new("partly_returned"), cents)?);
        }
        // The policy's refund deducted this money as returned, but we have it again, so more is owed to the holder.
        if cents < known && self.refund_is_worked_out()? {
            events.extend(self.case("paid_after_closing", known - cents)?);
        }
        Ok(events)
    }

    /// Another amount is another case, so that a second partial refund is seen after the first was dealt with.
    fn questioned(&self, reason: &Reason, cents: i64) -> Result<Vec<Event>> {
        let occasion = format!("{}-{cents}", self.attempt.number);
        let found = DiscrepancyEvent::found(self.transfer, occasion, &reason.code, cents, self.facts.now);
        Ok(self.facts.stream(&found.subject)?.events.is_empty().then_some(found).into_iter().collect())
    }

    /// `RecordAttemptFailed`: the rail has no trace of the attempt, or does not answer.
    pub(super) fn silent(&self) -> Result<Vec<Event>> {
        let retry = if self.attempt.rail.terms().resend_is_safe { Retry::InHours } else { Retry::Never };
        self.set_back(&Reason::new(NO_PROVIDER_RESULT), Some(retry), |reason, retry_at| {
            TransferEvent::AttemptFailed { attempt: self.attempt.number, reason, unknown: true, retry_at }
        })
    }

    fn returned(&self, reason: &Reason, retry: Retry, fee: Option<Money>) -> Result<Vec<Event>> {
        let (transfer, attempt, outcome) = (self.transfer, self.attempt.number, self.attempt.outcome);
        let fee = fee.filter(|fee| fee.payable().is_ok());
        let retry = if transfer.direction == Direction::PayOut { Retry::Never } else { retry };
        if outcome == Outcome::Returned {
            let fee = TransferEvent::further_fee(self.stream, attempt, fee)?;
            return Ok(fee.into_iter().chain(self.restated(reason, retry)?).collect());
        } else if outcome == Outcome::Failed {
            // A bank that books a whole file takes each rejected payment back afterwards.
            let better = self.restatement(reason, retry)?;
            let returned = |reason, retry_at| TransferEvent::Returned { attempt, reason, fee, retry_at };
            return self.if_final(self.set_back(&better.reason, better.rule, returned)?, reason, retry);
        }
        let others = || transfer.attempts.iter().filter(|other| other.number != attempt);
        let paid_twice = others().any(|other| other.outcome.is_paid());
        // After a restore, earlier attempts can look in flight. If the rail pays once per key, this answer ends them.
        let rail = self.attempt.rail;
        let is_over =
            |other: &Attempt| other.number < attempt && other.rail == rail && rail.terms().resend_is_safe;
        let carried_on = paid_twice || others().any(|other| other.outcome.is_in_flight() && !is_over(other));
        let stops_a_retry = retry == Retry::Never && matches!(transfer.stage(), Stage::Waiting(_));
        let reopens = outcome.is_paid() || (self.is_latest() && outcome.is_open()) || stops_a_retry;
        let governs = reopens && !carried_on && transfer.closing.is_none();
        let mut events = self.set_back(reason, governs.then_some(retry), |reason, retry_at| {
            TransferEvent::Returned { attempt, reason, fee, retry_at }
        })?;
        // In these two cases no row reopens, but a person has relied on this money or replaced it, and must be told.
        let settled =
            transfer.closing == Some(Closing::SettledElsewhere) && (outcome.is_paid() || outcome.is_open());
        if settled || (paid_twice && outcome.is_paid()) {
            events.extend(self.case("returned_after_closing", self.attempt.cents)?);
        }
        self.if_final(events, reason, retry)
    }

    /// An answer that no retry can cure stops the method that a premium was collected from.
    fn if_final(&self, mut events: Vec<Event>, reason: &Reason, retry: Retry) -> Result<Vec<Event>> {
        if (retry, self.transfer.direction) == (Retry::Never, Direction::Collect)
            && let Some(after) = Transfer::fold(&self.stream.followed_by(&events))?
        {
            events.extend(after_final_answer(self.facts, &after, self.attempt, reason)?);
        }
        Ok(events)
    }

    /// Records a failure or return. With a retry rule the transfer then waits or escalates; without one it stays put.
    fn set_back(
        &self,
        reason: &Reason,
        rule: Option<Retry>,
        event: impl FnOnce(Reason, Option<Instant>) -> TransferEvent,
    ) -> Result<Vec<Event>> {
        let retry_at =
            rule.and_then(|retry| retry_at(self.facts, retry, self.transfer.attempts_since_retry()));
        let mut events = vec![self.event(event(reason.clone(), retry_at))];
        if rule.is_some() && retry_at.is_none() {
            events.push(self.event(self.transfer.escalation(reason.clone())));
        }
        Ok(events)
    }
}
