//! Billing a run's policies, a page at a time. A preview makes the same decisions and stores none.

use super::{
    RunRefusal,
    bill::{BillPolicy, Billed, LookBack},
    overtakes,
};
use crate::{
    domain::{Billing, PolicyFacts, PolicyId, RunEvent, RunProgress, SubjectIds},
    payments::{Direct, Rail},
    slices::account::ArrivalEvent,
};
use engine::{
    Cache, Command, Decision, Error, ErrorKind, Executor, Facts, Family, Instant, Period, Position, Result,
    Role, Tag, faults,
    store::{Loaded, Store},
};
use futures::{Stream, StreamExt, TryStreamExt, stream};
use std::{sync::Arc, time::Duration};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

/// A page holds whole policies, until it has about this many events.
const EVENTS_PER_PAGE: usize = 2560;
const PAGES_AT_ONCE: usize = 3;
/// A commit takes a few milliseconds however small it is.
const PAGES_PER_PROGRESS: usize = 8;
/// A book of fewer events is billed in a moment, so that nothing is gained by taking turns or sending directly.
const LARGE: usize = EVENTS_PER_PAGE / 2;

/// One worker bills as fast as several, since all would commit in turn.
const TURN: &str = "billing";
const TURN_RENEWED: Duration = Duration::from_secs(1);
const TURN_ASKED: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
struct Pass {
    period: Period,
    due_at: Instant,
    started: Position,
    looks_back: LookBack,
    overtakes: bool,
    dry_run: bool,
}

struct Page {
    through: PolicyId,
    part: Billing,
    premiums: Vec<Tag>,
    /// What was read and written.
    cache: Cache,
}

impl Pass {
    /// The pages after a policy, in order. While one is committed, the next are read and decided.
    fn pages(
        self,
        executor: &Executor,
        after: Option<Tag>,
        stop: CancellationToken,
    ) -> impl Stream<Item = Result<Page>> + Send + use<> {
        let (store, executor) = (executor.store.clone(), executor.clone());
        let read = stream::try_unfold(after, move |after| {
            let store = store.clone();
            async move {
                let policies = store.subjects_in_order("policy:", after.as_ref(), EVENTS_PER_PAGE).await?;
                let last = policies.last().map(|(subject, _)| subject.clone());
                Ok::<_, Error>(last.map(|last| (policies, Some(last))))
            }
        });
        let spawned = read.take_until(stop.cancelled_owned()).map_ok(move |policies| {
            let task = tokio::spawn(self.page(executor.clone(), policies));
            async { task.await? }
        });
        spawned.try_buffered(PAGES_AT_ONCE)
    }

    async fn page(self, executor: Executor, policies: Vec<(Tag, Loaded)>) -> Result<Page> {
        let Self { period, due_at, started, looks_back, overtakes, dry_run } = self;
        let bills: Vec<BillPolicy> = policies
            .iter()
            .filter_map(|(subject, _)| subject.policy())
            .map(|policy| BillPolicy { policy, period, due_at, started, looks_back, overtakes })
            .collect();
        let collections: Vec<Tag> = bills.iter().map(|bill| bill.policy.collection(period)).collect();
        let mut cache = Cache::of(executor.store.neighbours(&collections).await?);
        cache.subjects.extend(policies);
        let outcomes = match dry_run {
            true => executor
                .preview_in(&mut cache, &bills)
                .await?
                .into_iter()
                .map(|one| Ok(one?.outcome))
                .collect(),
            false => executor.execute_in(&mut cache, &bills).await?,
        };
        let mut part = Billing::default();
        for outcome in &outcomes {
            match outcome {
                Ok(Billed::Premium(amount)) => part.count(Ok(*amount)),
                Ok(Billed::Excluded(why)) => part.count(Err(*why)),
                Err(error) if error.kind == ErrorKind::Unavailable || error.code == "NotAllowed" => {
                    return Err(error.clone());
                }
                Ok(Billed::ArrivedLater) | Err(_) => {}
            }
        }
        for (subject, error) in faults(&collections, &outcomes).into_iter().filter(|_| !dry_run) {
            tracing::error!(%subject, %error, "a policy could not be billed");
            executor.execute(RecordBillingFailed(subject)).await?;
        }
        let through = bills.into_iter().next_back().expect("a page is never empty").policy;
        Ok(Page { through, part, premiums: collections, cache })
    }
}

/// If billing a policy fails, its instalment becomes a row, so that it is not skipped unnoticed.
struct RecordBillingFailed(Tag);

impl Command for RecordBillingFailed {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let has_no_row = facts.stream(&self.0)?.events.is_empty();
        Decision::record(has_no_row.then(|| ArrivalEvent::BillingFailed { at: facts.now }.on(&self.0)))
    }
}

/// Notes that a run has got from one policy to another, or with no other, to its end.
struct RecordProgress<'a> {
    period: Period,
    from: &'a Option<PolicyId>,
    to: Option<&'a (PolicyId, Billing)>,
}

impl Command for RecordProgress<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let subject = RunProgress::subject(self.period);
        let progress = RunProgress::fold(&facts.stream(&subject)?)?;
        let event = match self.to {
            _ if progress.finished || progress.through != *self.from => {
                return Err(RunRefusal::CollectionRunMovedOn.into());
            }
            Some((through, part)) => {
                RunEvent::CollectionRunProgressed { through: through.clone(), part: part.clone() }
            }
            None => RunEvent::CollectionRunBilled {},
        };
        Decision::record([event.on(&subject)])
    }
}

/// Lists the premiums that a worker had billed and not sent when it died.
pub(super) async fn list_what_was_left(executor: &Executor) -> Result<()> {
    let spans = executor.store.unlisted().await?;
    if spans.is_empty() || executor.store.is_another_s_turn(TURN).await? {
        return Ok(());
    }
    executor.store.list_spans(spans).await
}

/// Bills a run that has started from where it left off, and sends directly to one of `rails` if it can. It gives way
/// to another worker that is at it, or ahead of it.
pub async fn bill_run(
    executor: &Executor,
    period: Period,
    rails: &[Arc<dyn Rail>],
    stop: &CancellationToken,
) -> Result<()> {
    let (store, is_a_worker) = (&executor.store, executor.actor().has(Role::Worker));
    let book = store.subjects_in_order("policy:", None, LARGE).await?;
    let events: usize = book.iter().map(|(_, policy)| policy.events.len()).sum();
    let takes_turns = is_a_worker && events >= LARGE;
    let mut run = loop {
        match Run::unfinished(executor, period).await? {
            Some(_) if stop.is_cancelled() => return Ok(()),
            Some(_) if takes_turns && !store.take_turn(TURN).await? => tokio::time::sleep(TURN_ASKED).await,
            Some(run) => break run,
            None => return Ok(()),
        }
    };
    if is_a_worker {
        list_what_was_left(executor).await?;
    }
    let context = executor.context().await?;
    run.direct = Direct::to_one_of(rails, executor, &context, stop)
        .filter(|direct| events >= direct.batch(&context).min(LARGE));
    let _renewing = takes_turns.then(|| AbortOnDropHandle::new(tokio::spawn(keep_the_turn(store.clone()))));
    let billed = run.bill(executor, stop).await;
    // Whatever went wrong, batches that have called a rail must get to record its answers.
    billed.and(run.finish_sending().await)
}

async fn keep_the_turn(store: Store) {
    loop {
        tokio::time::sleep(TURN_RENEWED).await;
        _ = store.take_turn(TURN).await;
    }
}

/// A run that is being billed.
struct Run {
    pass: Pass,
    through: Option<PolicyId>,
    direct: Option<Direct>,
}

impl Run {
    async fn unfinished(executor: &Executor, period: Period) -> Result<Option<Self>> {
        let look = |facts: &Facts| {
            let (progress, schedule) = (facts.stream(&RunProgress::subject(period)), facts.schedule());
            let RunProgress { through, finished, .. } = RunProgress::fold(&progress?)?;
            let run = schedule?.runs.remove(&period).filter(|_| !finished);
            let Some((due_at, started)) = run.and_then(|run| Some((run.due_at, run.started?))) else {
                return Ok(None);
            };
            let (looks_back, overtakes) = (LookBack::of(facts, period)?, overtakes(facts, period)?);
            let pass = Pass { period, due_at, started, looks_back, overtakes, dry_run: false };
            Ok(Some(Self { pass, through, direct: None }))
        };
        executor.view(look).await
    }

    async fn bill(&mut self, executor: &Executor, stop: &CancellationToken) -> Result<()> {
        let billing = self.direct.as_ref().map_or(executor.clone(), |direct| direct.billing(executor));
        let pages = self.pass.pages(&billing, self.through.as_ref().map(PolicyId::tag), stop.clone());
        let (mut pages, mut cache) = (pages.fuse().boxed(), Cache::default());
        loop {
            let mut reached: Option<(PolicyId, Billing)> = None;
            for _ in 0..PAGES_PER_PROGRESS {
                let Some(mut page) = pages.try_next().await? else {
                    self.finish_sending().await?;
                    break;
                };
                reached.iter().for_each(|(_, earlier)| page.part.merge(earlier));
                reached = Some((page.through, page.part));
                if let Some(direct) = &mut self.direct {
                    direct.take(page.premiums, page.cache).await?;
                }
            }
            if let Some(direct) = &mut self.direct {
                direct.list_passed().await?;
            }
            if reached.is_none() && stop.is_cancelled() {
                return Ok(());
            }
            let progress =
                RecordProgress { period: self.pass.period, from: &self.through, to: reached.as_ref() };
            match (executor.execute_in(&mut cache, &[progress]).await?.remove(0), reached) {
                (Err(error), _) if !error.is_refusal() => return Err(error),
                (Ok(()), Some((through, _))) => self.through = Some(through),
                _ => return Ok(()),
            }
        }
    }

    async fn finish_sending(&mut self) -> Result<()> {
        let Some(mut direct) = self.direct.take() else { return Ok(()) };
        direct.finish().await
    }
}

/// What a run would bill if it started now. `progress` hears how many policies have been looked at.
pub async fn preview_run(
    executor: &Executor,
    period: Period,
    progress: &(dyn Fn(i64) + Sync),
) -> Result<Billing> {
    let pass = Pass {
        period,
        due_at: executor.context().await?.now,
        started: Position::MAX,
        looks_back: LookBack::AtNone,
        overtakes: executor.view(|facts| overtakes(facts, period)).await?,
        dry_run: true,
    };
    let (mut pages, mut billing) =
        (pass.pages(executor, None, CancellationToken::new()).boxed(), Billing::default());
    while let Some(page) = pages.try_next().await? {
        billing.merge(&page.part);
        progress(billing.policies());
    }
    Ok(billing)
}
