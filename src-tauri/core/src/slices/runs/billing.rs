//! Billing a run's policies, a page at a time. A preview makes the same decisions and stores none.

use super::{RunRefusal, arrival_events::ArrivalEvent, gap::GapFacts};
use crate::{
    domain::{
        Billing, Cover, Exclusion, GRACE_HOURS, KnownRail, Policy, PolicyFacts, PolicyId, RunEvent,
        RunProgress, SubjectIds, periods_near,
    },
    payments::{LostActsFacts, Premium, Transfer, TransferEvent},
};
use chrono::TimeDelta;
use engine::{
    Cache, Command, Decision, Error, ErrorKind, Executor, Facts, Family, Instant, Money, Period, Position,
    Result, Tag, business_days_after, faults, store::Loaded,
};
use futures::{Stream, StreamExt, TryStreamExt, stream};
use tokio_util::sync::CancellationToken;

/// A page holds whole policies, until it has about this many events.
const EVENTS_PER_PAGE: usize = 2560;
const PAGES_AT_ONCE: usize = 3;
/// A commit takes a few milliseconds however small it is.
const PAGES_PER_PROGRESS: usize = 8;

pub struct BillPolicy {
    pub policy: PolicyId,
    pub period: Period,
    pub due_at: Instant,
    /// The position at which the run started. Policies issued later are arrivals, and it skips them.
    pub started: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Billed {
    Premium(Money),
    Excluded(Exclusion),
    ArrivedLater,
}

impl Command for BillPolicy {
    type Outcome = Billed;

    fn decide(&self, facts: &Facts) -> Result<Decision<Billed>> {
        let (policy, subject) = (facts.policy(&self.policy)?, self.policy.collection(self.period));
        if policy.issued > self.started {
            return Decision::with([], Billed::ArrivedLater);
        }
        let stream = facts.stream(&subject)?;
        if let Some((_, &ArrivalEvent::InstalmentLeftOut { why, .. })) = stream.of().next().transpose()? {
            return Decision::with([], Billed::Excluded(why));
        } else if let Some(billed) = Transfer::fold(&stream)? {
            return Decision::with([], Billed::Premium(billed.amount));
        } else if facts.has_lost_its_instalments(&policy)? {
            let (why, amount) = (Exclusion::NotDue, policy.terms.premium());
            let left_out = ArrivalEvent::InstalmentLeftOut { why, amount, at: facts.now };
            return Decision::with([left_out.on(&subject)], Billed::Excluded(why));
        }
        let billed = covers_near(facts, &policy, self.period)?;
        if let Some(premium) = as_before_the_restore(facts, &policy, self.period, &billed, self.due_at)? {
            let amount = Money::new(premium.amount_cents, premium.currency);
            return Decision::with([TransferEvent::FellDue(premium).on(&subject)], Billed::Premium(amount));
        }
        match policy.instalment(self.period, &billed) {
            Ok(cover) => {
                let fell_due = TransferEvent::FellDue(premium(facts, &policy, cover, self.due_at));
                Decision::with([fell_due.on(&subject)], Billed::Premium(policy.terms.premium()))
            }
            Err(why) => {
                let rest = (why == Exclusion::PartlyPaid)
                    .then(|| policy.unpaid_rest(self.period, &billed))
                    .flatten();
                let left_out =
                    rest.map(|(_, amount)| ArrivalEvent::InstalmentLeftOut { why, amount, at: facts.now });
                Decision::with(left_out.map(|event| event.on(&subject)), Billed::Excluded(why))
            }
        }
    }
}

/// The premium that a run which was lost in a restore may have billed. A cancellation, a lapse or another rail that
/// was entered since takes effect only once its first rail has said whether it was collected.
pub(super) fn as_before_the_restore(
    facts: &Facts,
    policy: &Policy,
    period: Period,
    billed: &[Cover],
    due_at: Instant,
) -> Result<Option<Premium>> {
    let states = facts.policy_since_the_gap(policy, period, due_at)?;
    let mut owed = states.iter().filter_map(|state| Some((state, state.instalment(period, billed).ok()?)));
    let (Some(first), latest) = (owed.next(), owed.next_back()) else { return Ok(None) };
    let (latest, cover) = latest.unwrap_or(first);
    let mut billed_as = latest.clone();
    billed_as.terms.rail = first.0.terms.rail;
    Ok(Some(premium(facts, &billed_as, cover, due_at)))
}

/// Only a rescheduled policy has its other periods read, so the cost of a run does not grow with the book's age.
pub(super) fn covers_near(facts: &Facts, policy: &Policy, period: Period) -> Result<Vec<Cover>> {
    let mut billed = Vec::new();
    if policy.rescheduled {
        for stream in facts.streams(periods_near(period).map(|other| policy.id.collection(other)))? {
            billed.extend(Transfer::fold(&stream)?.and_then(|premium| premium.cover));
        }
    }
    Ok(billed)
}

pub(super) fn premium(facts: &Facts, policy: &Policy, cover: Cover, due_at: Instant) -> Premium {
    let rail = policy.terms.rail.or(facts.default_rail);
    let arrives_at = business_days_after(
        facts.settings.zone,
        due_at,
        rail.map_or(0, |rail| rail.terms().business_days_normal),
    );
    Premium {
        amount_cents: policy.terms.premium_cents,
        currency: policy.terms.currency,
        due_at,
        late_at: arrives_at + TimeDelta::hours(facts.settings.number(&GRACE_HOURS)),
        cover,
        rail: policy.terms.rail,
        // A bank file names the day on which to collect, and has to be at the bank before then.
        send_at: (rail.is_some_and(KnownRail::goes_by_file) && facts.now < due_at).then_some(facts.now),
    }
}

#[derive(Clone, Copy)]
struct Pass {
    period: Period,
    due_at: Instant,
    started: Position,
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
        let Self { period, due_at, started, dry_run } = self;
        let bills: Vec<BillPolicy> = policies
            .iter()
            .filter_map(|(subject, _)| subject.policy())
            .map(|policy| BillPolicy { policy, period, due_at, started })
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
    let pages =
        Pass { period, due_at, started, dry_run: false }.pages(executor, through.as_ref().map(PolicyId::tag));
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
    let pass = Pass { period, due_at: executor.context().await?.now, started: Position::MAX, dry_run: true };
    let (mut pages, mut billing) = (pass.pages(executor, None).boxed(), Billing::default());
    while let Some(page) = pages.try_next().await? {
        billing.merge(&page.part);
        progress(billing.policies());
    }
    Ok(billing)
}
