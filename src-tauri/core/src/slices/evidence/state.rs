//! What a request's events add up to.

use super::{NO_REQUEST, events::EvidenceEvent};
use crate::domain::{PolicyFacts, PolicyId};
use engine::{Date, Event, Facts, Handling, Instant, Position, Reason, RecordId, Result, Stream, Tag};

/// The request itself and two reminders.
pub const MAILS: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stage {
    /// The next step is taken from this time on.
    Waiting(Instant),
    /// To be given up as unanswered from this time on.
    InFlight(Instant),
    WithAPerson(Reason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Received,
    Waived,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub reference: PolicyId,
    pub is_of_a_policy: bool,
    pub opened_at: Instant,
    /// The record of who is asked.
    pub party: RecordId,
    /// The record of what a file or the form last said, which includes what is wanted.
    pub listed: RecordId,
    /// Where the chase stands. It is kept when the request closes, so that a reopened one goes on from there.
    pub stage: Stage,
    pub outcome: Option<Outcome>,
    /// The day of receipt that a file last gave.
    pub receipt_in_file: Option<Date>,
    /// How often the chase has begun.
    pub round: u32,
    /// Of this round's mails.
    pub mailed: usize,
    pub first_mailed_on: Option<Date>,
    pub step_due_at: Instant,
    /// How many attempts at any mail have been made.
    pub attempts: u32,
    /// Those of this step, and the reason for the latest.
    pub failures: usize,
    pub failure: Option<Reason>,
    /// The latest event that settled what is to be mailed next.
    pub settled_by: Position,
}

impl Request {
    pub fn of(facts: &Facts, subject: &Tag) -> Result<Self> {
        Ok(Self::fold(&facts.stream(subject)?)?.ok_or(NO_REQUEST)?)
    }

    pub fn fold(stream: &Stream) -> Result<Option<Self>> {
        let mut request: Option<Self> = None;
        for member in stream.of::<EvidenceEvent>() {
            match (&mut request, member?) {
                (Some(request), (event, happened)) => request.apply(event, happened),
                (None, (event, &EvidenceEvent::EvidenceRequested { ref reference, is_of_a_policy, at })) => {
                    request = Some(Self {
                        reference: reference.clone(),
                        is_of_a_policy,
                        opened_at: at,
                        party: event.position,
                        listed: event.position,
                        stage: Stage::Waiting(at),
                        outcome: None,
                        receipt_in_file: None,
                        round: 1,
                        mailed: 0,
                        first_mailed_on: None,
                        step_due_at: at,
                        attempts: 0,
                        failures: 0,
                        failure: None,
                        settled_by: event.position,
                    });
                }
                (None, _) => {}
            }
        }
        if let Some(Self { stage: Stage::Waiting(at) | Stage::InFlight(at), .. }) = &mut request {
            *at = Handling::fold(stream)?.redated(*at);
        }
        Ok(request)
    }

    fn apply(&mut self, event: &Event, happened: &EvidenceEvent) {
        use EvidenceEvent::*;
        match *happened {
            EvidenceRequested { .. } => {}
            EvidenceRequestCorrected { imported, restarts_at } => {
                self.party = event.position;
                self.listed = if imported { event.position } else { self.listed };
                if let Some(at) = restarts_at {
                    self.restart();
                    self.wait_for_step(event, at);
                }
            }
            EvidenceMailRequested { given_up_at } => {
                (self.attempts, self.stage) = (self.attempts + 1, Stage::InFlight(given_up_at));
            }
            EvidenceMailGivenBack { at, .. } => self.stage = Stage::Waiting(at),
            EvidenceMailFailed { ref reason, retry_at } => {
                (self.failures, self.failure) = (self.failures + 1, Some(reason.clone()));
                self.stage = retry_at.map_or_else(|| Stage::WithAPerson(reason.clone()), Stage::Waiting);
            }
            EvidenceMailSent { number, on, next_at } | EvidenceAskedByHand { number, on, next_at } => {
                if number <= self.mailed {
                    self.restart();
                }
                (self.mailed, self.first_mailed_on) = (number, self.first_mailed_on.or(Some(on)));
                self.wait_for_step(event, next_at);
            }
            EvidenceChaseEscalated { ref reason } => self.stage = Stage::WithAPerson(reason.clone()),
            EvidenceChaseRetried { at } => {
                if self.mailed == MAILS {
                    self.restart();
                }
                self.wait_for_step(event, at);
            }
            EvidenceReceived { on, imported } => {
                self.outcome = Some(Outcome::Received);
                self.receipt_in_file = if imported { Some(on) } else { self.receipt_in_file };
            }
            EvidenceWaived {} => self.outcome = Some(Outcome::Waived),
            EvidenceReopened { at } => (self.outcome, self.step_due_at) = (None, self.step_due_at.max(at)),
        }
    }

    fn restart(&mut self) {
        (self.round, self.mailed, self.first_mailed_on) = (self.round + 1, 0, None);
    }

    fn wait_for_step(&mut self, event: &Event, at: Instant) {
        (self.stage, self.step_due_at, self.settled_by) = (Stage::Waiting(at), at, event.position);
        (self.failures, self.failure) = (0, None);
    }

    /// `None` once erased.
    pub fn wanted<'a>(&self, facts: &Facts<'a>) -> Result<Option<&'a str>> {
        Ok(facts.record(self.listed)?.and_then(|record| record.note.as_deref()))
    }
}
