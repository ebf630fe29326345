//! Writes a worker's heartbeats. One reporter speaks for all its processors, so that none covers up for another.

use super::{
    processor::Processor,
    progress::Progress,
    status::{PASSED, RUNNING, SILENCE_MAX, Trouble, WorkerStatus},
    worker::Worker,
};
use crate::{Automation, Context, Error, Executor, Instant, Result};
use chrono::TimeDelta;
use parking_lot::Mutex;
use std::{collections::BTreeSet, sync::Arc, time::Duration};
use tokio::time::{sleep, timeout};

const BEAT: Duration = Duration::from_secs(10);
/// How often to look whether there is anything new to say, and how soon after a commit.
const LOOK: Duration = Duration::from_secs(1);
const LOOK_GAP: Duration = Duration::from_millis(200);
/// By the store's clock, which jumps when a laptop wakes or a rehearsal moves it on.
const AUTOMATIONS_BEAT: TimeDelta = TimeDelta::seconds(30);
/// How long a dead worker stays listed while others are alive.
const REMEMBERED: TimeDelta = TimeDelta::hours(1);
const FAREWELL_PATIENCE: Duration = Duration::from_secs(3);

/// When this process last tried to write its heartbeat, and how that went. `None` if it is no worker.
pub(crate) type LastReport = Mutex<Option<(std::time::Instant, Result<()>)>>;

impl Automation {
    /// The heartbeat that says when this automation last looked at its list.
    pub fn heartbeat_name(self) -> String {
        format!("automation/{self}")
    }
}

impl Executor {
    /// Why this process, if it is a worker, has not lately written to the store. Nobody else can know that yet.
    pub fn failure_to_write(&self) -> Option<Error> {
        let (at, outcome) = self.last_report.lock().clone()?;
        let waits = || Error::unavailable("StoreUnavailable", "the store does not take this worker's writes");
        let is_silent = at.elapsed() > SILENCE_MAX.to_std().expect("it is positive");
        outcome.err().or(is_silent.then(waits)).filter(|error| !error.is_refusal())
    }

    fn note_report(&self, outcome: &Result<()>) {
        *self.last_report.lock() = Some((std::time::Instant::now(), outcome.clone()));
    }
}

/// A processor, with an executor that notes how it is doing.
pub(super) struct Watched<'a> {
    pub processor: &'a Arc<dyn Processor>,
    pub executor: Executor,
}

pub(super) struct Reporter<'a> {
    worker: &'a Worker,
    pub watched: Vec<Watched<'a>>,
    /// Of what no processor does, such as keeping the high-water mark.
    pub machine: Progress,
}

/// What was written last, which need not be written again at once.
#[derive(Default)]
struct Said {
    status: Option<(std::time::Instant, [Vec<Trouble>; 2])>,
    automations_at: Option<Instant>,
    appends: u64,
}

impl<'a> Reporter<'a> {
    pub fn of(worker: &'a Worker) -> Self {
        let watch = |processor| {
            let mut executor = worker.executor.clone();
            executor.progress = Arc::default();
            Watched { processor, executor }
        };
        Self { worker, watched: worker.processors.iter().map(watch).collect(), machine: Progress::default() }
    }

    /// For a single pass, once it is over.
    pub async fn report_pass(&self) -> Result<()> {
        self.watched.iter().for_each(|it| it.executor.progress.step());
        let outcome = self.report(&self.pass_name(), &mut Said::default()).await;
        *self.worker.executor.last_report.lock() = None;
        outcome.inspect_err(|error| self.worker.executor.note_report(&Err(error.clone())))
    }

    /// Reports for as long as `work` runs. A worker that stops cleanly removes its heartbeat.
    pub async fn report_during(&self, work: impl Future) {
        let (executor, name) = (&self.worker.executor, format!("{RUNNING}{:016x}", fastrand::u64(..)));
        executor.note_report(&Ok(()));
        let beats = async {
            let (mut said, mut commits) = (Said::default(), executor.store.watch());
            _ = executor.store.remove_heartbeat(&self.pass_name()).await;
            loop {
                let outcome = self.report(&name, &mut said).await;
                said = if outcome.is_ok() { said } else { Said::default() };
                executor.note_report(&outcome);
                sleep(LOOK_GAP).await;
                _ = timeout(LOOK, commits.changed()).await;
            }
        };
        tokio::select! {
            _ = work => {}
            () = beats => {}
        }
        *executor.last_report.lock() = None;
        _ = timeout(FAREWELL_PATIENCE, executor.store.remove_heartbeat(&name)).await;
    }

    fn pass_name(&self) -> String {
        format!("{PASSED}{} {} {}", self.worker.executor.actor.name, host(), self.worker.place)
    }

    fn troubles(&self, why: fn(&Progress) -> Option<String>) -> Vec<Trouble> {
        let each = self.watched.iter().map(|it| (Some(it.processor.automation()), &*it.executor.progress));
        let all = each.chain([(None, &self.machine)]);
        all.filter_map(|(automation, progress)| Some(Trouble { automation, why: why(progress)? })).collect()
    }

    async fn report(&self, name: &str, said: &mut Said) -> Result<()> {
        let (store, context) = (&self.worker.executor.store, self.worker.executor.context().await?);
        context.require_worker()?;
        let troubles = [Progress::failure, Progress::left_to_others].map(|why| self.troubles(why));
        if said.status.as_ref().is_none_or(|(at, last)| at.elapsed() >= BEAT || *last != troubles) {
            // A heartbeat needs no write lock, so without a commit it would not show that one can be made.
            if std::mem::replace(&mut said.appends, store.appends_made()) == said.appends {
                store.lock().await?.commit().await?;
            }
            let status = self.status(&context, troubles.clone(), store.store_status().await?.now);
            let detail = serde_json::to_string(&status).expect("a heartbeat is plain data");
            store.leave_heartbeat(name, status.last_seen, &detail).await?;
            store.prune_heartbeats([RUNNING, PASSED], status.last_seen, REMEMBERED).await?;
            said.status = Some((std::time::Instant::now(), troubles));
        }
        if said.automations_at.is_none_or(|at| (context.now - at).abs() >= AUTOMATIONS_BEAT) {
            let automations: BTreeSet<_> = self.watched.iter().map(|it| it.processor.automation()).collect();
            let names = Vec::from_iter(automations.into_iter().map(Automation::heartbeat_name));
            store.leave_heartbeats(&names, context.now).await?;
            said.automations_at = Some(context.now);
        }
        Ok(())
    }

    fn status(&self, context: &Context, troubles: [Vec<Trouble>; 2], now: Instant) -> WorkerStatus {
        let (program, [failures, left_to_others]) = (std::env::current_exe().ok(), troubles);
        let rails = self.worker.executor.rails.iter();
        let rails = rails.filter(|rail| rail.is_worked && (rail.is_ready)(&context.settings));
        WorkerStatus {
            login: context.actor.name.clone(),
            host: host(),
            program: program.as_deref().and_then(|path| path.file_stem()?.to_str()).unwrap_or("owed").into(),
            version: env!("CARGO_PKG_VERSION").into(),
            rails: rails.map(|rail| rail.name).collect(),
            failures,
            left_to_others,
            last_seen: now,
            alive: true,
        }
    }
}

fn host() -> String {
    whoami::hostname().unwrap_or_default()
}
