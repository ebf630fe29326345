//! Cooling-off windows: each ends by its deadline, or by a cancellation.

#[cfg(test)]
mod scenarios;

use crate::{
    automation::{Clerk, Command, Context, Decision, Facts, Faults, Processor, faults},
    domain::{
        calendar::{Date, Instant, day_in_words, end_of_day},
        error::{Refusal, Result},
        event::Family,
        ids::{PolicyId, Tag},
        policy::{COOLING_OFF_DAYS, Policy, PolicyEvent},
        settings::Automation,
    },
    store::{List, Queue, Row, State},
};
use async_trait::async_trait;
use chrono::{Days, TimeDelta};
use tokio_util::sync::CancellationToken;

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
pub fn window_row(policy: Policy) -> Row {
    let Some(closes_at) = policy.window_closes_at else {
        return Row::new(List::CoolingOff, Instant::UNIX_EPOCH).closed(State::Done);
    };
    let (late_at, next) = (Some(closes_at + TimeDelta::days(1)), Some((WINDOWS, closes_at)));
    Row { late_at, next, policy: Some(policy.id), ..Row::new(List::CoolingOff, closes_at) }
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

pub struct WindowProcessor;

#[async_trait]
impl Processor for WindowProcessor {
    fn automation(&self) -> Automation {
        Automation::CoolingOff
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        vec![WINDOWS]
    }

    async fn work(&self, clerk: &Clerk, subjects: &[Tag], _: &CancellationToken) -> Result<Faults> {
        let commands: Vec<EndCoolingOff> =
            subjects.iter().filter_map(Tag::policy).map(EndCoolingOff).collect();
        Ok(faults(subjects, &clerk.execute_all(&commands).await?))
    }
}
