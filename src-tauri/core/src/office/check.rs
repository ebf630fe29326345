//! Health as a monitor asks for it (`owed check`), and trying a rail or the mail server from this machine.
//! "Ready" is said only of what was tried here.

use crate::{
    domain::{KnownRail, Person, PolicyFacts, PolicyStatus, email_address},
    payments::Routing,
    slice::{MAIL_FROM, Office, Operation},
    slices::{bank_files::Folders, policies::policy_pages},
    views::health::{Concern, ConcernCode, Health, Level},
};
use engine::{Context, Error, Facts, RailName, Result, WorkerStatus, off_thread};
use futures::TryStreamExt;
use serde::Serialize;
use std::{sync::Arc, time::Duration};

const STORE_PATIENCE: Duration = Duration::from_secs(8);

#[derive(Clone, Debug, Serialize)]
pub struct Check {
    pub ok: bool,
    /// What is overdue or has stopped.
    pub failures: Vec<Concern>,
    /// What waits for people, is paused or is not set up yet.
    pub notes: Vec<Concern>,
    pub workers: Vec<WorkerStatus>,
}

impl Office {
    /// Without `worker_needed`, as where a scheduler runs `owed work --once`, silence alone is no failure.
    pub async fn check(&self, worker_needed: bool) -> Result<Check> {
        use ConcernCode::*;
        let mut health = self.health().await?;
        let alive = health.workers.iter().any(|worker| worker.alive);
        health.concerns.retain(|concern| concern.code != NothingWorking || alive);
        if !alive && worker_needed {
            health
                .concerns
                .insert(0, Concern::new(NothingWorking, "", "No worker is alive. Start `owed work`."));
        }
        if let Err(error) = in_time(self.try_writing()).await {
            health.concerns.insert(0, Concern::unwritable(&error));
        }
        let fails = |concern: &Concern| concern.stops_work() || concern.level == Level::Late;
        let (failures, notes): (Vec<_>, _) = health.concerns.into_iter().partition(fails);
        Ok(Check { ok: failures.is_empty(), failures, notes, workers: health.workers })
    }

    /// Only a worker's login may write without recording an event.
    async fn try_writing(&self) -> Result<()> {
        match self.allow(Operation::Work) {
            Ok(()) => self.store().leave_heartbeat("check", chrono::Utc::now(), "").await,
            Err(_) => Ok(()),
        }
    }

    /// Health for `/healthz`, the ping and alerts. It is an error if this worker cannot both read and write the store.
    pub(crate) async fn health_of_this_worker(&self) -> Result<Health> {
        let health = in_time(Box::pin(self.health())).await?;
        self.allow(Operation::Work)?;
        self.executor.failure_to_write().map_or(Ok(health), Err)
    }
}

/// Not knowing counts as unhealthy.
async fn in_time<T>(asking: impl Future<Output = Result<T>>) -> Result<T> {
    let silent = |_| Error::unavailable("StoreUnavailable", "the database does not answer");
    tokio::time::timeout(STORE_PATIENCE, asking).await.map_err(silent)?
}

/// Enough that a few customers who were deleted at the provider do not fail the check.
const PAYERS_TRIED: usize = 10;

impl Office {
    /// Tries a rail's address, credentials and folders, and whether it knows the book's customers. No money moves.
    pub async fn check_rail(&self, name: RailName) -> Result<()> {
        self.allow(Operation::Configure)?;
        self.rails_problem.clone().map_or(Ok(()), Err)?;
        let rail = self.rail(name).ok_or_else(|| {
            Error::unavailable(
                "RailNotConfigured",
                format!("{} is not set up on this machine", name.in_words()),
            )
        })?;
        let context = self.executor.context().await?;
        rail.check(&context.moment()).await?;
        if name.goes_by_file() {
            let machine = self.options.machine.clone();
            return off_thread(move || Folders::of(&machine, &context.settings).check(&machine)).await;
        }
        rail.check_payers(&self.some_payers(name, &context).await?).await
    }

    /// Tries this machine's mail server with our login and sender, and says what it has tried. It sends nothing.
    pub async fn check_mail(&self) -> Result<&'static str> {
        self.allow(Operation::Configure)?;
        let mailer = self.mail_server()?;
        let from = email_address(self.executor.context().await?.settings.text(&MAIL_FROM));
        mailer.check(from.as_ref()).await?;
        Ok(match from {
            Some(_) => "The mail server takes our login and sender. No mail was sent.",
            None => {
                "The mail server takes our login. Check again once the address that notices come from is set."
            }
        })
    }

    /// The holders of the first few policies in force that use this rail.
    async fn some_payers(&self, rail: RailName, context: &Context) -> Result<Vec<Arc<Person>>> {
        let (mut records, mut pages) = (Vec::new(), std::pin::pin!(policy_pages(self.store())));
        while records.len() < PAYERS_TRIED
            && let Some(page) = pages.try_next().await?
        {
            let paying = page.into_iter().filter(|policy| {
                policy.terms.rail.or(context.default_rail) == Some(rail)
                    && policy.standing(context.today()) == PolicyStatus::InForce
            });
            let wanted = PAYERS_TRIED - records.len();
            records.extend(paying.map(|policy| policy.record).take(wanted));
        }
        let people = |facts: &Facts| -> Result<Vec<Arc<Person>>> {
            let asked = Vec::from_iter(records.iter().map(|&record| facts.record(record)));
            asked.into_iter().filter_map(|record| record.map(|it| it?.person.clone()).transpose()).collect()
        };
        self.executor.view(people).await
    }
}
