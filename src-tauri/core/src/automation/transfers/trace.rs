//! After a store has gone back in time, a rail is asked what it knows of each transfer before that is sent again.

use super::{Flows, order_for, record_report};
use crate::{
    automation::{
        Command, Decision, Facts,
        rail::{Answer, Lease, Order, Trace},
    },
    domain::{
        error::Result,
        event::{Event, Family},
        ids::Tag,
        rail::{RailName, Report, Verdict},
        reason::Reason,
        record::RecordId,
        transfer::{Attempt, Outcome, Transfer, TransferEvent},
    },
};

/// No real payment has had more attempts than this, so a higher number is a rail's mistake.
const UNSEEN_ATTEMPTS_MAX: u32 = 100;

/// The account that a lost attempt most likely used.
fn account(facts: &Facts, transfer: &Transfer) -> Result<RecordId> {
    transfer.account.map_or_else(|| Ok(facts.policy(&transfer.policy)?.record), Ok)
}

/// The attempt that would be made next, as a rail needs it to look for earlier ones.
pub(super) fn order_to_trace(facts: &Facts, transfer: &Transfer, rail: RailName) -> Result<Order> {
    let attempt = Attempt {
        number: transfer.next_attempt(),
        request: 0,
        rail,
        account: account(facts, transfer)?,
        at: facts.now,
        reference: None,
        earlier_reference: transfer.reference_to_reuse(rail),
        outcome: Outcome::Requested,
    };
    order_for(facts, transfer, &attempt, Lease::starting_now())
}

/// Where a rail cannot be asked, the transfer goes to a person with an attempt of unknown outcome.
pub(super) fn may_have_been_sent(facts: &Facts, transfer: &Transfer, rail: RailName) -> Result<Vec<Event>> {
    let (attempt, reason) = (transfer.next_attempt(), Reason::new("sent_before_restore"));
    let events = [
        TransferEvent::Recovered {
            attempt,
            rail,
            account: account(facts, transfer)?,
            reference: None,
            at: facts.now,
        },
        TransferEvent::AttemptFailed { attempt, reason: reason.clone(), unknown: true, retry_at: None },
        TransferEvent::Escalated { attempts: transfer.attempts_made() as u32 + 1, reason },
        TransferEvent::Traced { rail },
    ];
    Ok(events.map(|event| event.on(&transfer.subject)).into())
}

pub(super) struct RecordTrace<'a> {
    pub subject: &'a Tag,
    pub rail: RailName,
    pub trace: Trace,
    pub flows: Flows,
}

impl Command for RecordTrace<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let transfer = facts.transfer(self.subject)?;
        let found = match &self.trace.answer {
            _ if !facts.settings.doubts(&transfer, self.rail) => return Decision::nothing(),
            Answer::NotTried(_) | Answer::Unknown => return Decision::nothing(),
            Answer::NoTrace => Vec::new(),
            Answer::Reported(report) => self.catch_up(facts, &transfer, report)?,
        };
        Decision::record(
            found.into_iter().chain([TransferEvent::Traced { rail: self.rail }.on(self.subject)]),
        )
    }
}

impl RecordTrace<'_> {
    /// The attempts that the store never saw, so that their numbers are not used again and they count toward the
    /// three, and then what became of the last.
    fn catch_up(&self, facts: &Facts, transfer: &Transfer, report: &Report) -> Result<Vec<Event>> {
        let (rail, next, account) = (self.rail, transfer.next_attempt(), account(facts, transfer)?);
        // A rail that does not number its attempts may put a later one, still pending, down to one that is over.
        let fits = |known: &Attempt| {
            known.rail == rail && (known.outcome.is_open() || report.verdict != Verdict::Pending)
        };
        let is_known = |number| transfer.attempt(number).is_some_and(fits);
        let last = match report.attempt {
            Some(number) if is_known(number) || (next..next + UNSEEN_ATTEMPTS_MAX).contains(&number) => {
                number
            }
            _ => next,
        };
        let mut events = Vec::new();
        if let Some(paid) = transfer.payment().filter(|paid| paid.rail == rail && last >= next) {
            // A rail that pays once per key took a later attempt only because this payment had come back.
            let reason = Reason::new("no_reason_given");
            events.push(TransferEvent::Returned { attempt: paid.number, reason, fee: None, retry_at: None });
        }
        events.extend((next..=last).map(|attempt| {
            let reference = self.trace.reference.clone().filter(|_| attempt == last);
            TransferEvent::Recovered { attempt, rail, account, reference, at: facts.now }
        }));
        let mut events: Vec<Event> = events.into_iter().map(|event| event.on(self.subject)).collect();
        let (stream, report) =
            (facts.stream(self.subject)?, Report { attempt: Some(last), ..report.clone() });
        let outcome = record_report(facts, self.flows, &stream.followed_by(&events), rail, &report)?;
        events.extend(outcome.events);
        Ok(events)
    }
}
