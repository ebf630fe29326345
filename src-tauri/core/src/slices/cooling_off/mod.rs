//! Cooling-off windows: each ends by its deadline, or by a cancellation.

#[cfg(test)]
mod scenarios;

use crate::{
    domain::{COOLING_OFF_DAYS, EventRecords, Policy, PolicyEvent, PolicyFacts, PolicyId},
    slice::{AutomationKind, Office, Operation, Slice, SubjectKind, SubjectWords, TodoList},
};
use chrono::{Days, TimeDelta};
use engine::{
    Automation, Command, Date, Deciding, Decision, Facts, Family, Instant, List, Refusal, Result, Stream,
    day_in_words, end_of_day,
    store::{Queue, Row, State},
};
use std::sync::Arc;

pub const COOLING_OFF: List = List::new("cooling_off");
pub const CLOSING_WINDOWS: Automation = Automation::new("cooling-off");

pub static SLICE: Slice = Slice {
    subjects: &[SubjectKind {
        kind: "policy",
        words: SubjectWords::named("The policy"),
        row: window_row,
        closed_by_hand: &[],
    }],
    lists: &[TodoList {
        list: COOLING_OFF,
        kind: "cooling_off",
        short_title: "Cooling-off",
        title: "Cooling-off windows",
        one: "Window",
        clear: "No policy is in its cooling-off window.",
        sidebar: Some((5, "w")),
        next: "closes",
    }],
    automation: Some(AutomationKind { name: CLOSING_WINDOWS, paused_by_a_restore: false }),
    processors: |_| {
        vec![Arc::new(Deciding {
            automation: CLOSING_WINDOWS,
            queue: WINDOWS,
            decide: |facts, policy| EndCoolingOff(policy.name().parse()?).decide(facts),
        })]
    },
    ..Slice::NOTHING
};

const WINDOWS: Queue = Queue::named("cooling-off");

/// A refund is late this many days after the notice.
const REFUND_DAYS: u64 = 30;

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum CoolingOffRefusal {
    #[error("the policy is already cancelled")]
    PolicyAlreadyCancelled,
    #[error("cooling-off ended on {0}. If the notice was received by then, give the day on which it was")]
    CoolingOffPeriodOver(String),
    #[error("a notice cannot have been received in the future")]
    NoticeInTheFuture,
    #[error(
        "a notice cannot come before its policy, whose first known day is {0}. Check the day and its year"
    )]
    NoticeBeforeThePolicy(String),
    #[error("the cooling-off window is still open")]
    CoolingOffNotOverYet,
    #[error("the cooling-off window is closed")]
    CoolingOffAlreadyEnded,
}

impl Refusal for CoolingOffRefusal {}

/// Every policy that is not cancelled has this row, so its closed rows count the book.
fn window_row(stream: &Stream) -> Result<Option<Row>> {
    let policy = Policy::fold(stream)?.filter(|policy| policy.cancellation.is_none());
    Ok(policy.map(|policy| match policy.window_closes_at {
        None => Row::new(COOLING_OFF, Instant::UNIX_EPOCH).closed(State::Done),
        Some(closes_at) => {
            let (late_at, next) = (Some(closes_at + TimeDelta::days(1)), Some((WINDOWS, closes_at)));
            Row { late_at, next, owner: Some(stream.tag.clone()), ..Row::new(COOLING_OFF, closes_at) }
        }
    }))
}

pub struct EndCoolingOff(pub PolicyId);

impl Command for EndCoolingOff {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let policy = facts.policy(&self.0)?;
        match policy.window_closes_at {
            _ if policy.cancellation.is_some() => Err(CoolingOffRefusal::PolicyAlreadyCancelled.into()),
            None => Err(CoolingOffRefusal::CoolingOffAlreadyEnded.into()),
            Some(closes_at) if closes_at > facts.now => Err(CoolingOffRefusal::CoolingOffNotOverYet.into()),
            Some(_) => Decision::record([PolicyEvent::CoolingOffEnded {}.on(&self.0.tag())]),
        }
    }
}

/// A cancellation counts from the day its notice was received, even if it is entered after the window has ended.
pub struct CancelInCoolingOff<'a> {
    pub policy: &'a PolicyId,
    /// Today, if not given.
    pub received_on: Option<Date>,
    /// May be empty: a customer needs none.
    pub reason: &'a str,
}

impl Command for CancelInCoolingOff<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let policy = facts.policy(self.policy)?;
        facts.not_erased(&policy)?;
        let (received_on, last_day) =
            (self.received_on.unwrap_or(facts.today()), policy.terms.last_cooling_off_day());
        // A policy can be issued before its cover starts, or reach Owed long after that.
        let issued_on = facts.settings.day(facts.stamp(policy.issued)?.at);
        let first_day = issued_on.min(policy.terms.starts_on).min(last_day - Days::new(COOLING_OFF_DAYS));
        if policy.cancellation.is_some() {
            return Err(CoolingOffRefusal::PolicyAlreadyCancelled.into());
        } else if received_on < first_day {
            return Err(CoolingOffRefusal::NoticeBeforeThePolicy(day_in_words(first_day)).into());
        } else if received_on > facts.today() {
            return Err(CoolingOffRefusal::NoticeInTheFuture.into());
        } else if received_on > last_day {
            return Err(CoolingOffRefusal::CoolingOffPeriodOver(day_in_words(last_day)).into());
        }
        let refund_late_at = end_of_day(facts.settings.zone, received_on + Days::new(REFUND_DAYS));
        let cancelled =
            PolicyEvent::PolicyCancelledInCoolingOff { received_on, at: facts.now, refund_late_at }
                .on(&self.policy.tag());
        Decision::record([cancelled.with_any_note(self.reason)?])
    }
}

impl Office {
    /// `received_on` is the day on which the notice came, today if not given. The reason may be empty.
    pub async fn cancel_policy(
        &self,
        policy: &PolicyId,
        received_on: Option<Date>,
        reason: &str,
    ) -> Result<()> {
        self.allow(Operation::ChangePolicies)?;
        self.executor.execute(CancelInCoolingOff { policy, received_on, reason }).await
    }
}
