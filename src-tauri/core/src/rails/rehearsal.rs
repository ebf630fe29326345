//! A rail that moves no money and answers at once. A seeded share of payments gets trouble of every kind.
//!
//! What happens to a payment follows from its id and attempt alone, so every process gives the same answers.

use crate::{
    domain::{InRehearsals, Report, Retry, SubjectIds, TROUBLE_PERCENT, Verdict},
    payments::{
        About, Answer, Direction, Fetched, Message, MessageRefusal, Moment, Order, Pace, Rail,
        RailDescription, Trace, Translation,
    },
};
use async_trait::async_trait;
use engine::{RailName, Reason, Result, Settings, Tag};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use std::sync::Arc;

pub const NAME: RailName = RailName::new("rehearsal");

pub static RAIL: RailDescription = RailDescription {
    name: NAME,
    in_words: "the rehearsal rail",
    in_a_book: "",
    in_rehearsals: InRehearsals::Only,
    // It stands in for a gateway, so that a rehearsal goes through the same steps.
    terms: super::gateway::RAIL.terms,
    lead_days: |_| 0,
    objection: |_, _, _| None,
    files: None,
    connect: |_, settings| Ok(settings.rehearsal.then(|| Arc::new(RehearsalRail::default()) as _)),
    settings: &[],
    needs: None,
    machine_settings: &[],
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trouble {
    FundsOnce,
    FundsThreeTimes,
    FaultOnce,
    FaultThreeTimes,
    /// Rejected until the account is corrected.
    Rejected(&'static str),
    /// Paid, but the reply is lost.
    ReplyLost,
    /// The first request never arrives.
    RequestLost,
    PendingUntilAsked,
    /// Paid, and confirmed by the same message twice.
    ConfirmedTwice,
}

const TROUBLES: [Trouble; 13] = [
    Trouble::FundsOnce,
    Trouble::FundsOnce,
    Trouble::FundsOnce,
    Trouble::FundsThreeTimes,
    Trouble::FaultOnce,
    Trouble::FaultThreeTimes,
    Trouble::Rejected("account_closed"),
    Trouble::Rejected("invalid_iban"),
    Trouble::Rejected("account_blocked"),
    Trouble::ReplyLost,
    Trouble::RequestLost,
    Trouble::PendingUntilAsked,
    Trouble::ConfirmedTwice,
];

/// The simulated fault of a payment, if any, when this percentage of all payments get one.
pub fn trouble(subject: &Tag, percent: i64) -> Option<Trouble> {
    let seed = (percent > 0).then(|| Sha256::digest(subject.as_str()))?;
    let troubled = i64::from(u16::from_be_bytes([seed[0], seed[1]]) % 100) < percent;
    troubled.then(|| TROUBLES[usize::from(seed[2]) % TROUBLES.len()])
}

#[derive(Default)]
pub struct RehearsalRail {
    messages: Mutex<Vec<Message>>,
}

impl RehearsalRail {
    fn answer(&self, order: &Order, percent: i64, looked_up: bool) -> Answer {
        let failed = |code, retry| Verdict::Failed(Reason::new(code), retry);
        let collecting = order.direction == Direction::Collect;
        let verdict = match (trouble(&order.subject, percent), order.attempt) {
            (Some(Trouble::FundsOnce), 1) | (Some(Trouble::FundsThreeTimes), 1..=3) if collecting => {
                failed("insufficient_funds", Retry::InDays)
            }
            (Some(Trouble::FaultOnce), 1) | (Some(Trouble::FaultThreeTimes), 1..=3) => {
                failed("technical_error", Retry::InHours)
            }
            (Some(Trouble::Rejected(code)), attempt) if attempt == 1 || !order.account_changed => {
                failed(code, Retry::Never)
            }
            (Some(Trouble::ReplyLost | Trouble::RequestLost), 1) if !looked_up => return Answer::Unknown,
            (Some(Trouble::RequestLost), 1) => return Answer::NoTrace,
            (Some(Trouble::PendingUntilAsked), _) if !looked_up => Verdict::Pending,
            (Some(Trouble::ConfirmedTwice), attempt) if !looked_up => {
                let message = Message {
                    id: format!("{attempt}-{}", order.subject.id()),
                    body: format!("{attempt} {}", order.subject),
                };
                self.messages.lock().extend([message.clone(), message]);
                Verdict::Paid
            }
            _ => Verdict::Paid,
        };
        Answer::Reported(Report {
            attempt: Some(order.attempt),
            verdict,
            amount_cents: Some(order.amount.cents),
        })
    }

    fn answers(&self, orders: &[Order], moment: &Moment, looked_up: bool) -> Vec<Answer> {
        let percent = moment.settings.number(&TROUBLE_PERCENT);
        orders.iter().map(|order| self.answer(order, percent, looked_up)).collect()
    }
}

#[async_trait]
impl Rail for RehearsalRail {
    fn name(&self) -> RailName {
        NAME
    }

    fn answers_at_once(&self) -> bool {
        true
    }

    fn pace(&self, _: &Settings) -> Pace {
        Pace { first_batch: 2560, batch: 2560, batches_at_once: 3 }
    }

    async fn send(&self, orders: &[Order], moment: &Moment) -> Vec<Answer> {
        self.answers(orders, moment, false)
    }

    async fn look_up(&self, orders: &[Order], moment: &Moment) -> Vec<Answer> {
        self.answers(orders, moment, true)
    }

    /// It keeps no books, and has moved nothing.
    async fn trace(&self, orders: &[Order], _: &Moment) -> Vec<Trace> {
        vec![Answer::NoTrace.into(); orders.len()]
    }

    async fn check(&self, _: &Moment) -> Result<()> {
        Ok(())
    }

    async fn fetch(&self, _: Option<&str>, _: &Moment) -> Result<Option<Fetched>> {
        Ok(Some(Fetched { messages: std::mem::take(&mut self.messages.lock()), ..Fetched::default() }))
    }

    async fn translate(&self, body: &str, _: &Moment) -> Result<Vec<Translation>> {
        let (attempt, subject) = body.split_once(' ').ok_or(MessageRefusal::UnknownProviderEvent)?;
        let report = Report { attempt: attempt.parse().ok(), verdict: Verdict::Paid, amount_cents: None };
        Ok(vec![Translation { about: About::Subject(subject.into()), report }])
    }
}
