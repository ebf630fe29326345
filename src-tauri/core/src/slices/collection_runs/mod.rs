//! Runs due: the monthly schedule, starting a run, and billing its policies.

mod actions;
mod arrivals;
mod billing;
#[cfg(test)]
mod scenarios;
mod schedule;
mod start;

pub use actions::ACTIONS;
pub use arrivals::{BillArrival, arrival_row, left_out_meanwhile};
pub use billing::{BillPolicy, Billed, bill_run, preview_run};
pub use schedule::{ScheduleComingRuns, SetSchedule, missing_runs, reschedule};
pub use start::{Start, StartCollectionRun, opens_at};

use crate::{
    automation::{Appetite, Clerk, Context, Faults, Processor, faults},
    domain::{
        error::{Refusal, Result},
        event::Stream,
        ids::Tag,
        rail::run_lead_days,
        run::{RunEvent, ScheduledRun},
        settings::Automation,
    },
    store::{List, Queue, Row, State},
};
use async_trait::async_trait;
use chrono::TimeDelta;
use tokio_util::sync::CancellationToken;

const RUNS: Queue = Queue::named("runs");

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum RunRefusal {
    #[error("this run has already started")]
    CollectionRunAlreadyStarted,
    #[error("this run is not due until {0}. An admin can bring it forward with a reason")]
    CollectionRunNotDueYet(String),
    #[error(
        "this run is not on the schedule. Set one first; only a missed run or the coming one can be started"
    )]
    CollectionRunNotScheduled,
    #[error("several runs are due at once, which may be a wrong clock. An admin must start them")]
    SeveralRunsMissed,
    #[error("automatic starts are paused")]
    AutomaticStartsPaused,
    #[error("another worker has billed further")]
    CollectionRunMovedOn,
    #[error("{0}")]
    InvalidSchedule(&'static str),
    #[error("this instalment is not waiting to be billed")]
    NotAnArrival,
    #[error(
        "a restore lost a change to this policy's instalments. Import the book again, or close the policy's case"
    )]
    TermsLostInRestore,
}

impl Refusal for RunRefusal {}

pub fn scheduled_row(subject: &Tag, run: &ScheduledRun) -> Row {
    let (late_at, next) = (Some(run.starts_at), Some((RUNS, run.starts_at)));
    Row { late_at, next, period: subject.period(), ..Row::new(List::Runs, run.starts_at) }
}

pub fn run_row(stream: &Stream) -> Result<Option<Row>> {
    let mut row: Option<Row> = None;
    for member in stream.of::<RunEvent>() {
        row = match *member?.1 {
            RunEvent::CollectionRunScheduled { starts_at, due_at } => {
                Some(scheduled_row(&stream.tag, &ScheduledRun { starts_at, due_at, started: None }))
            }
            // Billing takes seconds, so a day after the premiums were due it is certainly late.
            RunEvent::CollectionRunStarted { due_at, at, .. } => row.map(|row| Row {
                state: State::Billing,
                late_at: Some(due_at.max(at) + TimeDelta::days(1)),
                next: Some((RUNS, at)),
                ..row
            }),
            RunEvent::CollectionRunBilled {} => row.map(|row| row.closed(State::Done)),
            RunEvent::CollectionRunUnscheduled {} => None,
            RunEvent::CollectionScheduleSet { .. } | RunEvent::CollectionRunProgressed { .. } => row,
        };
    }
    Ok(row)
}

pub struct RunProcessor;

#[async_trait]
impl Processor for RunProcessor {
    fn automation(&self) -> Automation {
        Automation::Runs
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        vec![RUNS, arrivals::ARRIVALS]
    }

    /// A pause stops only automatic starts, which the command refuses.
    fn appetite(&self, _: &Context) -> Appetite {
        Appetite { batch: 1000, batches_at_once: 1 }
    }

    async fn tend(&self, clerk: &Clerk, context: &Context) -> Result<()> {
        let paused = context.settings.paused.contains(&Automation::Runs);
        if paused || run_lead_days(&context.settings, &context.rails) == 0 {
            return Ok(());
        }
        match clerk.execute(start::start_in_time_for_the_bank).await {
            Err(refusal) if refusal.is_refusal() => Ok(()),
            outcome => outcome,
        }
    }

    async fn work(&self, clerk: &Clerk, subjects: &[Tag], stop: &CancellationToken) -> Result<Faults> {
        let (runs, arrived): (Vec<&Tag>, Vec<&Tag>) =
            subjects.iter().partition(|subject| subject.kind() == "run");
        let bills: Vec<BillArrival> =
            arrived.iter().map(|&subject| BillArrival { subject: subject.clone() }).collect();
        let mut found = faults(arrived, &clerk.execute_all(&bills).await?);
        for (subject, period) in runs.into_iter().filter_map(|subject| Some((subject, subject.period()?))) {
            clerk.execute(ScheduleComingRuns).await?;
            found.extend(faults(
                [subject],
                &clerk.execute_all(&[StartCollectionRun { period, how: Start::Automatic }]).await?,
            ));
            bill_run(clerk, period, stop).await?;
        }
        Ok(found)
    }
}
