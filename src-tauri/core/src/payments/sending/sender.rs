//! The processor of premiums or payouts for one rail: record the request, call the rail, record its answer.

use super::{
    answer::{RecordAnswer, RecordPreparation},
    calls,
    health::{RailHealth, RailHeartbeats},
    reconciliation::Reconciliation,
    request::{Call, RequestTransfer},
    row::queue,
    trace::RecordTrace,
};
use crate::{
    domain::{Explained, KnownRail, NO_PROVIDER_RESULT, SubjectIds},
    payments::{
        facts::Routing,
        high_water::{HighWaterMarks, Logbooks},
        methods::stop_methods_of_open_cases,
        rail::{Answer, Lease, Order, Rail},
        restore::RestoreDoubts,
        transfer::Direction,
    },
};
use async_trait::async_trait;
use engine::{
    Automation, BatchLimits, Cache, Context, ErrorKind, Executor, Faults, Processor, Reason, Result, Tag,
    faults,
    store::{Lane, Queue, State},
};
use parking_lot::Mutex;
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};
use tokio_util::sync::CancellationToken;

/// How long answers are kept in memory for a database that has gone away. After that, look-ups find them again.
const PATIENCE: Duration = Duration::from_secs(60);
const HEARTBEAT: Duration = Duration::from_secs(30);

pub struct Sender {
    pub(super) rail: Arc<dyn Rail>,
    pub(super) direction: Direction,
    pub(super) reconciliation: tokio::sync::Mutex<Reconciliation>,
    health: Mutex<RailHealth>,
    ready: tokio::sync::OnceCell<()>,
    /// A run was billing when this pass began.
    began_during_billing: AtomicBool,
    offered: Mutex<Option<Instant>>,
    /// By the store's clock, which a rehearsal moves on.
    reported: Mutex<Option<(i64, Option<Reason>)>>,
    /// One that lasts only for a run would not be there to report the end of an outage.
    is_brief: bool,
}

#[async_trait]
impl Processor for Sender {
    fn automation(&self) -> Automation {
        self.direction.automation()
    }

    fn queues(&self, context: &Context) -> Vec<Queue> {
        let (direction, rail) = (self.direction, Some(self.rail.name()));
        let unnamed = (context.rail_for(direction) == rail).then(|| queue(direction, None));
        let queues = std::iter::once(queue(direction, rail)).chain(unnamed);
        let waits = context.settings.awaits_word_on(self.rail.name());
        queues.filter(|_| self.rail.is_ready(&context.settings) && !waits).collect()
    }

    fn limits(&self, context: &Context) -> BatchLimits {
        let limits = self.health.lock().limits(self.rail.pace(&context.settings), context.now);
        let paused = context.settings.paused.contains(&self.automation());
        BatchLimits { batch: if paused { 0 } else { limits.batch }, ..limits }
    }

    async fn before_pass(&self, executor: &Executor, context: &Context) -> Result<()> {
        self.get_ready(executor).await?;
        self.began_during_billing.store(self.more_are_coming(executor, context).await?, Ordering::Relaxed);
        if self.rail.is_ready(&context.settings)
            && self.offered.lock().is_none_or(|at| at.elapsed() > HEARTBEAT)
        {
            let name = self.rail.name().offered_heartbeat();
            executor.store.leave_heartbeat(&name, context.now, "").await?;
            *self.offered.lock() = Some(Instant::now());
        }
        self.reconcile(executor, context).await
    }

    async fn work(&self, executor: &Executor, subjects: &[Tag], stop: &CancellationToken) -> Result<Faults> {
        let context = executor.context().await?;
        if subjects.len() < self.rail.pace(&context.settings).batch
            && (self.began_during_billing.load(Ordering::Relaxed)
                || self.more_are_coming(executor, &context).await?)
        {
            return Ok(Faults::new());
        }
        self.work_from(executor, Cache::default(), subjects, stop).await
    }
}

fn not_sent() -> Answer {
    Answer::NotTried(Reason::new("not_sent"))
}

impl Sender {
    pub fn new(rail: Arc<dyn Rail>, direction: Direction) -> Self {
        Self {
            rail,
            direction,
            reconciliation: Default::default(),
            health: Mutex::default(),
            ready: Default::default(),
            began_during_billing: AtomicBool::default(),
            offered: Mutex::default(),
            reported: Mutex::default(),
            is_brief: false,
        }
    }

    pub(super) fn for_one_run(rail: Arc<dyn Rail>) -> Self {
        Self { is_brief: true, ..Self::new(rail, Direction::Collect) }
    }

    /// Works one batch, starting from what the caller has read of it.
    pub(super) async fn work_from(
        &self,
        executor: &Executor,
        mut cache: Cache,
        subjects: &[Tag],
        stop: &CancellationToken,
    ) -> Result<Faults> {
        self.get_ready(executor).await?;
        let (lease, context) = (Lease::until(stop), executor.context().await?);
        let requests: Vec<RequestTransfer> = {
            let health = self.health.lock();
            let subjects = subjects.iter().filter(|subject| !health.passes_over(subject, context.now));
            subjects
                .map(|subject| RequestTransfer { subject, rail: &*self.rail, lease: lease.clone() })
                .collect()
        };
        let calls = executor.execute_in(&mut cache, &requests).await?;
        let mut found = faults(requests.iter().map(|request| request.subject), &calls);
        let (mut to_send, mut to_look_up, mut to_trace) =
            (Vec::with_capacity(calls.len()), Vec::new(), Vec::new());
        for call in calls.into_iter().flatten() {
            match call {
                Call::Send(order) => to_send.push(order),
                Call::LookUp(order) => to_look_up.push(order),
                Call::Trace(order) => to_trace.push(Order { lease: lease.clone(), ..order }),
                Call::Nothing => {}
            }
        }
        if !to_send.is_empty() {
            let (orders, answers) = self.send(executor, &mut cache, to_send).await?;
            found.extend(self.record(executor, &mut cache, &orders, answers, false, stop).await?);
        }
        if !to_look_up.is_empty() {
            let answers = self.look_up(executor, &to_look_up).await?;
            found.extend(self.record(executor, &mut cache, &to_look_up, answers, true, stop).await?);
        }
        if !to_trace.is_empty() {
            found.extend(self.trace(executor, &mut cache, &to_trace).await?.1);
        }
        Ok(found)
    }

    async fn get_ready(&self, executor: &Executor) -> Result<()> {
        let once = async || {
            let outage = self.rail.name().outage_heartbeat(self.automation());
            if executor
                .store
                .heartbeats()
                .await?
                .iter()
                .any(|it| it.name == outage && it.detail == NO_PROVIDER_RESULT)
            {
                self.health.lock().suspect();
            }
            match self.direction {
                Direction::Collect => stop_methods_of_open_cases(executor).await,
                Direction::PayOut => Ok(()),
            }
        };
        self.ready.get_or_try_init(once).await.copied()
    }

    /// Whether to wait for more rows: while a run is billing, a rail that writes files takes only full batches.
    async fn more_are_coming(&self, executor: &Executor, context: &Context) -> Result<bool> {
        let gathers = self.rail.gathers() && self.direction == Direction::Collect;
        if !gathers || !self.rail.is_ready(&context.settings) {
            return Ok(false);
        }
        let totals = executor.store.totals().await?;
        Ok(totals.iter().any(|total| {
            (total.bucket.state, total.bucket.lane) == (State::Billing, Lane::Open) && total.count > 0
        }))
    }

    async fn send(
        &self,
        executor: &Executor,
        cache: &mut Cache,
        orders: Vec<Order>,
    ) -> Result<(Vec<Order>, Vec<Answer>)> {
        let (mut orders, stopped) = match self.rail.name().terms().prepares {
            true => self.prepare(executor, cache, orders).await?,
            false => (orders, Vec::new()),
        };
        let secured =
            executor.secure_mark(orders.iter().filter_map(|order| order.subject.period()).max()).await;
        let context = executor.context().await?;
        let age = |order: &Order| (context.now - order.requested_at).to_std().unwrap_or_default();
        let mut answers = match orders.first() {
            None => Vec::new(),
            // These orders are in a stored bank file and leave with it, however late, so they cannot be given back.
            Some(_) if !self.rail.name().terms().resend_is_safe => {
                calls::send(&*self.rail, &orders, &context.moment()).await
            }
            Some(_) if secured.as_ref().is_err_and(|error| error.code == "HighWaterUnavailable") => {
                vec![Answer::NotTried(Reason::new("high_water_unavailable")); orders.len()]
            }
            Some(order) if secured.is_err() || !(order.lease.holds() && age(order) < Lease::LENGTH) => {
                vec![not_sent(); orders.len()]
            }
            Some(_) => calls::send(&*self.rail, &orders, &context.moment()).await,
        };
        for (order, answer) in stopped {
            orders.push(order);
            answers.push(answer);
        }
        self.observe(&orders, &answers, context.now);
        Ok((orders, answers))
    }

    /// Gives the orders that may be sent, with their references stored, and those that end here.
    async fn prepare(
        &self,
        executor: &Executor,
        cache: &mut Cache,
        orders: Vec<Order>,
    ) -> Result<(Vec<Order>, Vec<(Order, Answer)>)> {
        let preparation = calls::prepare(&*self.rail, &orders, &executor.context().await?.moment()).await;
        let (mut prepared, mut stopped) = (Vec::new(), Vec::new());
        for (order, reference) in orders.into_iter().zip(preparation.references) {
            match reference {
                Ok(reference) => prepared.push(Order { reference: Some(reference), ..order }),
                Err(answer) => stopped.push((order, answer)),
            }
        }
        let together = if preparation.container.is_empty() { 1 } else { prepared.len().max(1) };
        let container = &preparation.container[..];
        let commands: Vec<_> =
            prepared.chunks(together).map(|orders| RecordPreparation { orders, container }).collect();
        let stored = executor.execute_in(cache, &commands).await?;
        let mut ready = Vec::with_capacity(prepared.len());
        for (index, order) in prepared.into_iter().enumerate() {
            if stored[index / together].is_ok() {
                ready.push(order)
            } else {
                stopped.push((order, not_sent()))
            }
        }
        executor.note_bank_files(container, &ready).await;
        Ok((ready, stopped))
    }

    async fn look_up(&self, executor: &Executor, orders: &[Order]) -> Result<Vec<Answer>> {
        let moment = executor.context().await?.moment();
        let mut answers = calls::look_up(&*self.rail, orders, &moment).await;
        self.observe(orders, &answers, moment.now);
        let mut health = self.health.lock();
        if let Some(outage) = health.outage() {
            answers
                .iter_mut()
                .filter(|answer| **answer == Answer::Unknown)
                .for_each(|a| *a = Answer::NotTried(outage.clone()));
        }
        let untried = orders.iter().zip(&answers).filter(|(_, answer)| matches!(answer, Answer::NotTried(_)));
        health.pass_over(untried.map(|(order, _)| order.subject.clone()), moment.now);
        Ok(answers)
    }

    /// Orders that were given back because the worker stops say nothing of the rail.
    fn observe(&self, orders: &[Order], answers: &[Answer], now: engine::Instant) {
        if !orders.iter().any(|order| order.lease.is_stopped()) {
            self.health.lock().observe(answers, now);
        }
    }

    /// How many orders the rail takes now, whether the automation is paused or not.
    pub(super) fn batch_size(&self, context: &Context) -> usize {
        self.health.lock().limits(self.rail.pace(&context.settings), context.now).batch
    }

    /// Records what the rail knows of these transfers, and says whether it answered for them all.
    pub(super) async fn trace(
        &self,
        executor: &Executor,
        cache: &mut Cache,
        orders: &[Order],
    ) -> Result<(bool, Faults)> {
        let (moment, rail) = (executor.context().await?.moment(), self.rail.name());
        let traces = calls::trace(&*self.rail, orders, &moment).await;
        let answers: Vec<Answer> = traces.iter().map(|trace| trace.answer.clone()).collect();
        let unanswered: Vec<Tag> = (orders.iter().zip(&answers))
            .filter(|(_, answer)| matches!(answer, Answer::NotTried(_) | Answer::Unknown))
            .map(|(order, _)| order.subject.clone())
            .collect();
        let all_answered = unanswered.is_empty();
        self.observe(orders, &answers, moment.now);
        self.health.lock().pass_over(unanswered.into_iter(), moment.now);
        let commands: Vec<RecordTrace> = orders
            .iter()
            .zip(traces)
            .map(|(order, trace)| RecordTrace { subject: &order.subject, rail, trace })
            .collect();
        let outcomes = executor.execute_in(cache, &commands).await?;
        self.report_health(executor).await?;
        Ok((all_answered, faults(orders.iter().map(|order| &order.subject), &outcomes)))
    }

    async fn record(
        &self,
        executor: &Executor,
        cache: &mut Cache,
        orders: &[Order],
        answers: Vec<Answer>,
        looked_up: bool,
        stop: &CancellationToken,
    ) -> Result<Faults> {
        let (rail, since) = (self.rail.name(), Instant::now());
        let commands: Vec<RecordAnswer> = orders
            .iter()
            .zip(answers)
            .map(|(order, answer)| RecordAnswer { order, rail, answer, looked_up })
            .collect();
        let outcomes = loop {
            match executor.execute_in(cache, &commands).await {
                Err(error)
                    if error.kind == ErrorKind::Unavailable
                        && since.elapsed() < PATIENCE
                        && !stop.is_cancelled() =>
                {
                    tokio::time::sleep(Duration::from_millis(500)).await;
                }
                outcomes => break outcomes?,
            }
        };
        self.report_health(executor).await?;
        Ok(faults(orders.iter().map(|order| &order.subject), &outcomes))
    }

    async fn report_health(&self, executor: &Executor) -> Result<()> {
        let outage = self.health.lock().trouble();
        if self.is_brief && outage.is_some() {
            return Ok(());
        }
        let last = self.reported.lock().clone();
        let changed = last.as_ref().is_none_or(|(_, reported)| *reported != outage);
        let (rail, at) = (self.rail.name(), executor.context().await?.now);
        if !changed && last.is_some_and(|(last, _)| last.abs_diff(at.timestamp()) < HEARTBEAT.as_secs()) {
            return Ok(());
        }
        let detail = outage.as_ref().map(|reason| reason.code.clone()).unwrap_or_default();
        if changed {
            outage
                .iter()
                .for_each(|reason| tracing::warn!(%rail, reason = reason.in_words(), "a rail is down"));
            executor.store.leave_heartbeat(&rail.outage_heartbeat(self.automation()), at, &detail).await?;
        }
        if outage.is_none() {
            executor.store.leave_heartbeat(&rail.worked_heartbeat(), at, "").await?;
        }
        *self.reported.lock() = Some((at.timestamp(), outage));
        Ok(())
    }
}
