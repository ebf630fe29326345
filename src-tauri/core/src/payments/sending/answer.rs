//! Recording what a rail made of a preparation, a request or a look-up.
use super::report::{ReportedAttempt, record_report};
use crate::{
    domain::{Report, Verdict},
    payments::{
        facts::TransferFacts,
        rail::{Answer, Order},
        transfer::{Attempt, Outcome, Stage, Transfer, TransferEvent},
    },
};
use engine::{Command, Decision, Event, Facts, Family, RailName, Refusal, Result};

pub struct RecordAnswer<'a> {
    pub order: &'a Order,
    pub rail: RailName,
    pub answer: Answer,
    pub looked_up: bool,
}

impl RecordAnswer<'_> {
    /// The order's attempt. If it was given back and requested again under the same number, a late answer to the first
    /// request counts only if money moved.
    fn own_attempt<'t>(&self, transfer: &'t Transfer) -> Option<&'t Attempt> {
        transfer.attempt(self.order.attempt).filter(|attempt| attempt.request == self.order.request)
    }
}

impl Command for RecordAnswer<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let (subject, number) = (&self.order.subject, self.order.attempt);
        let stream = facts.stream(subject)?;
        if let Answer::Reported(report) = &self.answer
            && (matches!(report.verdict, Verdict::Paid | Verdict::Returned(..))
                || self.own_attempt(&facts.transfer(subject)?).is_some())
        {
            let report = Report { attempt: report.attempt.or(Some(number)), ..report.clone() };
            match record_report(facts, &stream, self.rail, &report) {
                Ok(decision) if !decision.events.is_empty() => return Decision::record(decision.events),
                Err(error) if !error.is_refusal() => return Err(error),
                // The report adds nothing, so for an attempt that still awaits its answer it counts as no answer.
                _ => {}
            }
        }
        let transfer = facts.transfer(subject)?;
        let Some(attempt) = self.own_attempt(&transfer) else { return Decision::nothing() };
        let reported_attempt = ReportedAttempt { facts, stream: &stream, transfer: &transfer, attempt };
        let overdue = matches!(transfer.stage(), Stage::InFlight(ask_at) if ask_at <= facts.now);
        let event = match &self.answer {
            _ if !reported_attempt.is_awaited() => return Decision::nothing(),
            Answer::NotTried(_) if self.looked_up => return Decision::nothing(),
            _ if self.looked_up && overdue => return Decision::record(reported_attempt.silent()?),
            _ if self.looked_up || attempt.outcome != Outcome::Requested => return Decision::nothing(),
            Answer::NotTried(reason) => {
                TransferEvent::GivenBack { attempt: number, reason: reason.clone(), at: facts.now }
            }
            _ => TransferEvent::Unanswered { attempt: number },
        };
        Decision::record([event.on(subject)])
    }
}

/// Stores the references of some orders, and the container that holds them, or none of it.
pub(super) struct RecordPreparation<'a> {
    pub orders: &'a [Order],
    pub container: &'a [Event],
}

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum PreparationRefusal {
    #[error("a request has moved on since it was prepared")]
    RequestWentStale,
}

impl Refusal for PreparationRefusal {}

impl Command for RecordPreparation<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let streams = facts.streams(self.orders.iter().map(|order| order.subject.clone()))?;
        let mut events = self.container.to_vec();
        for (order, stream) in self.orders.iter().zip(&streams) {
            let transfer =
                Transfer::fold(stream)?.filter(|transfer| matches!(transfer.stage(), Stage::InFlight(_)));
            let attempt = transfer.as_ref().and_then(|transfer| transfer.attempts.last());
            let fresh = attempt.is_some_and(|a| {
                a.request == order.request && a.outcome == Outcome::Requested && a.reference.is_none()
            });
            let reference =
                order.reference.clone().filter(|_| fresh).ok_or(PreparationRefusal::RequestWentStale)?;
            events.push(
                TransferEvent::Prepared { attempt: order.attempt, reference, indexed: false }
                    .on(&order.subject),
            );
        }
        Decision::record(events)
    }
}
