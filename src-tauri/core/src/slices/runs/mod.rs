//! Runs due: the monthly schedule, starting a run, and billing its policies.

mod arrivals;
mod balance;
mod bill;
mod billing;
mod differences;
mod gap;
mod office;
#[cfg(test)]
mod scenarios;
mod schedule;
mod start;

pub use arrivals::BillArrival;
pub use balance::overtakes;
pub use bill::{BillPolicy, Billed, LookBack};
pub use billing::preview_run;
pub use gap::GapFacts;
pub use schedule::{SetSchedule, missing_runs, reschedule};
pub use start::{Start, StartCollectionRun, opens_at};

use crate::{
    domain::{Fix, Holder::NotTold, Known, RunEvent, ScheduledRun, Stops, SubjectIds, run_lead_days},
    payments::Rail,
    slice::{AutomationKind, Slice, SubjectKind, SubjectWords, TodoList},
};
use async_trait::async_trait;
use billing::bill_run;
use chrono::TimeDelta;
use engine::{
    Automation, BatchLimits, Context, Events, Executor, Faults, List, Processor, Refusal, Result, Stream,
    Tag, faults,
    store::{Queue, Row, State},
};
use schedule::ScheduleComingRuns;
use std::sync::Arc;
use tokio_util::sync::CancellationToken;

pub const RUNS: List = List::new("runs");
pub const ARRIVALS: List = List::new("arrivals");
pub const STARTING_RUNS: Automation = Automation::new("runs");

pub static SLICE: Slice = Slice {
    events: &[Events::of::<RunEvent>()],
    subjects: &[
        SubjectKind { kind: "run", words: SubjectWords::named("The run"), row: run_row, closed_by_hand: &[] },
        SubjectKind {
            kind: "collection",
            words: SubjectWords::named("The premium"),
            row: arrivals::arrival_row,
            closed_by_hand: &[],
        },
        SubjectKind {
            kind: "cover",
            words: SubjectWords { finer: &[("cover:", "Difference")], ..SubjectWords::named("The cover") },
            row: differences::differences_row,
            closed_by_hand: &[],
        },
    ],
    lists: &[
        TodoList {
            list: RUNS,
            kind: "run",
            short_title: "Runs",
            title: "Runs due",
            one: "Run",
            clear: "No run is waiting.",
            sidebar: None,
            next: "is due to start",
        },
        TodoList {
            list: ARRIVALS,
            kind: "arrival",
            short_title: "Joined late",
            title: "Policies that joined late or were left out",
            one: "Late joiner",
            clear: "No policy has arrived after its run.",
            sidebar: Some((6, "l")),
            next: "is about to be billed",
        },
    ],
    // Billing sends nothing, and after a restore it brings back the premiums that are to be traced.
    automation: Some(AutomationKind { name: STARTING_RUNS, paused_by_a_restore: false }),
    processors: |office| vec![Arc::new(RunProcessor { rails: office.rails_to_work().cloned().collect() })],
    actions: arrivals::ACTIONS,
    causes: CAUSES,
    duties: &[
        ("CollectionRunScheduled", &["CollectionRunBilled", "CollectionRunUnscheduled"]),
        ("FirstPremiumOwed", &["PremiumFellDue", "ArrivalNotBilled"]),
        ("PolicyJoinedLate", &["PremiumFellDue", "ArrivalNotBilled"]),
        ("InstalmentLeftOut", &["PremiumFellDue", "ArrivalNotBilled"]),
        ("InstalmentListedAgain", &["PremiumFellDue", "ArrivalNotBilled"]),
        ("DifferencesListed", &["DifferencesCleared"]),
        ("BillingFailed", &["PremiumFellDue", "ArrivalNotBilled"]),
    ],
    ..Slice::NOTHING
};

const TO_START: Queue = Queue::named("runs");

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
    #[error(
        "the book has changed since the run was counted, so it was not started. Look at the new count and total"
    )]
    PreviewChanged,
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
    #[error(
        "a run that a restore lost may have collected this, and only billing it finds that out. To collect nothing new, \
         put the policy on hold, bill this, and withdraw the premium once it is held"
    )]
    MayHaveBeenCollected,
}

impl Refusal for RunRefusal {}

pub fn scheduled_row(subject: &Tag, run: &ScheduledRun) -> Row {
    let (late_at, next) = (Some(run.starts_at), Some((TO_START, run.starts_at)));
    Row { late_at, next, period: subject.period(), ..Row::new(RUNS, run.starts_at) }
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
                next: Some((TO_START, at)),
                ..row
            }),
            RunEvent::CollectionRunBilled {} => row.map(|row| row.closed(State::Done)),
            RunEvent::CollectionRunUnscheduled {} => None,
            RunEvent::CollectionScheduleSet { .. } | RunEvent::CollectionRunProgressed { .. } => row,
        };
    }
    Ok(row)
}

struct RunProcessor {
    rails: Vec<Arc<dyn Rail>>,
}

#[async_trait]
impl Processor for RunProcessor {
    fn automation(&self) -> Automation {
        STARTING_RUNS
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        vec![TO_START, arrivals::TO_BILL]
    }

    /// A pause stops only automatic starts, which the command refuses.
    fn limits(&self, _: &Context) -> BatchLimits {
        BatchLimits { batch: 1000, batches_at_once: 1 }
    }

    async fn before_pass(&self, executor: &Executor, context: &Context) -> Result<()> {
        billing::list_what_was_left(executor).await?;
        crate::slices::account::open_accounts(executor, context).await?;
        let paused = context.settings.paused.contains(&STARTING_RUNS);
        if paused || run_lead_days(&context.settings, &context.rails) == 0 {
            return Ok(());
        }
        match executor.execute(start::start_in_time_for_the_bank).await {
            Err(refusal) if refusal.is_refusal() => Ok(()),
            outcome => outcome,
        }
    }

    async fn work(&self, executor: &Executor, subjects: &[Tag], stop: &CancellationToken) -> Result<Faults> {
        let (runs, arrived): (Vec<&Tag>, Vec<&Tag>) =
            subjects.iter().partition(|subject| subject.kind() == "run");
        let bills: Vec<BillArrival> =
            arrived.iter().map(|&subject| BillArrival { subject: subject.clone() }).collect();
        let mut found = faults(arrived, &executor.execute_all(&bills).await?);
        for (subject, period) in runs.into_iter().filter_map(|subject| Some((subject, subject.period()?))) {
            executor.execute(ScheduleComingRuns).await?;
            found.extend(faults(
                [subject],
                &executor.execute_all(&[StartCollectionRun { period, how: Start::Automatic }]).await?,
            ));
            bill_run(executor, period, &self.rails, stop).await?;
        }
        Ok(found)
    }
}

#[rustfmt::skip]
const CAUSES: &[Known] = &[
    ("partly_paid", "Paid in part before Owed had it", "Bill the remaining days pro rata, or decide not to.", Fix::Close, NotTold, Stops::Nothing),
    ("reinstated", "Fell due while the policy was lapsed or ended", "Bill it if cover was restored for that time, or decide not to.", Fix::Close, NotTold, Stops::Nothing),
    ("cover_not_billed", "Its terms changed after its run", "Bill it unless it was billed elsewhere, or decide not to.", Fix::Close, NotTold, Stops::Nothing),
    ("cover_differs", "What was billed differs from the terms", "Bill it, and the difference goes on the next collection. If it was dealt with elsewhere, decide not to.", Fix::Close, NotTold, Stops::Nothing),
];
