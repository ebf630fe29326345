//! Billing a run's policies, a page at a time. A preview makes the same decisions and stores none.

use super::{
    RunRefusal,
    bill::{BillPolicy, Billed, LookBack},
};
use crate::{
    domain::{Billing, PolicyFacts, PolicyId, RunEvent, RunProgress, SubjectIds},
    slices::account::ArrivalEvent,
};
use engine::{
    Cache, Command, Decision, Error, ErrorKind, Executor, Facts, Family, Instant, Period, Position, Result,
    Tag, faults, store::Loaded,
};
use futures::{Stream, StreamExt, TryStreamExt, stream};
use tokio_util::sync::CancellationToken;

/// A page holds whole policies, until it has about this many events.
const EVENTS_PER_PAGE: usize = 2560;
const PAGES_AT_ONCE: usize = 3;
/// A commit takes a few milliseconds however small it is.
const PAGES_PER_PROGRESS: usize = 8;

#[derive(Clone, Copy)]
struct Pass {
    period: Period,
    due_at: Instant,
    started: Position,
    looks_back: LookBack,
    dry_run: bool,
}

struct Page {
    through: PolicyId,
    part: Billing,
}

impl Pass {
    /// The pages after a policy, in order. While one is committed, the next are read and decided.
    fn pages(
        self,
        executor: &Executor,
        after: Option<Tag>,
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
        let spawned = read.map_ok(move |policies| {
            let task = tokio::spawn(self.page(executor.clone(), policies));
            async { task.await? }
        });
        spawned.try_buffered(PAGES_AT_ONCE)
    }

    async fn page(self, executor: Executor, policies: Vec<(Tag, Loaded)>) -> Result<Page> {
        let Self { period, due_at, started, looks_back, dry_run } = self;
        let bills: Vec<BillPolicy> = policies
            .iter()
            .filter_map(|(subject, _)| subject.policy())
            .map(|policy| BillPolicy { policy, period, due_at, started, looks_back })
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
            false => {
                executor.hand_off.wait_for_room().await;
                executor.execute_in(&mut cache, &bills).await?
            }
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
        if !dry_run {
            let billed = bills
                .iter()
                .zip(&collections)
                .zip(&outcomes)
                .filter(|(_, outcome)| matches!(outcome, Ok(Billed::Premium(_))));
            let mut take =
                |tag: Tag| cache.subjects.get_mut(&tag).map(|stream| (tag, std::mem::take(stream)));
            let handed_over = billed.filter_map(|((bill, subject), _)| {
                let (subject, own) = take(subject.clone())?;
                Some((subject, (own, take(bill.policy.tag()))))
            });
            executor.hand_off.leave(handed_over);
        }
        let through = bills.into_iter().next_back().expect("a page is never empty").policy;
        Ok(Page { through, part })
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

/// Notes that a run has got from one policy to another, or with no page, to its end.
struct RecordProgress<'a> {
    period: Period,
    from: &'a Option<PolicyId>,
    page: Option<&'a Page>,
}

impl Command for RecordProgress<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let subject = RunProgress::subject(self.period);
        let progress = RunProgress::fold(&facts.stream(&subject)?)?;
        let event = match self.page {
            _ if progress.finished || progress.through != *self.from => {
                return Err(RunRefusal::CollectionRunMovedOn.into());
            }
            Some(page) => {
                RunEvent::CollectionRunProgressed { through: page.through.clone(), part: page.part.clone() }
            }
            None => RunEvent::CollectionRunBilled {},
        };
        Decision::record([event.on(&subject)])
    }
}

/// Bills a run that has started from where it left off. It gives way to another worker that is ahead of it.
pub async fn bill_run(executor: &Executor, period: Period, stop: &CancellationToken) -> Result<()> {
    let subject = RunProgress::subject(period);
    let look = |facts: &Facts| {
        Ok((facts.schedule()?.runs.remove(&period), RunProgress::fold(&facts.stream(&subject)?)?))
    };
    let (run, RunProgress { mut through, finished, .. }) = executor.view(look).await?;
    let Some((due_at, started)) = run.filter(|_| !finished).and_then(|run| Some((run.due_at, run.started?)))
    else {
        return Ok(());
    };
    let looks_back = executor.view(|facts| LookBack::of(facts, period)).await?;
    let pages = Pass { period, due_at, started, looks_back, dry_run: false }
        .pages(executor, through.as_ref().map(PolicyId::tag));
    let (mut pages, mut cache) = (pages.fuse().boxed(), Cache::default());
    while !stop.is_cancelled() {
        let mut page: Option<Page> = None;
        for _ in 0..PAGES_PER_PROGRESS {
            let Some(mut next) = pages.try_next().await? else { break };
            page.iter().for_each(|earlier| next.part.merge(&earlier.part));
            page = Some(next);
        }
        let noted = executor
            .execute_in(&mut cache, &[RecordProgress { period, from: &through, page: page.as_ref() }])
            .await?
            .remove(0);
        match (noted, page) {
            (Err(error), _) if !error.is_refusal() => return Err(error),
            (Ok(()), Some(page)) => through = Some(page.through),
            _ => break,
        }
    }
    Ok(())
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
        dry_run: true,
    };
    let (mut pages, mut billing) = (pass.pages(executor, None).boxed(), Billing::default());
    while let Some(page) = pages.try_next().await? {
        billing.merge(&page.part);
        progress(billing.policies());
    }
    Ok(billing)
}
