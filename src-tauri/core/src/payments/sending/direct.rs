//! Premiums that go from billing straight to a rail that answers at once, without being written to their list first.
//!
//! Whatever does not go through, for any reason, is put on the list, where its sender finds it like any other row.

use super::{row::COLLECTING, sender::Sender};
use crate::{domain::SubjectIds, payments::rail::Rail};
use engine::{Cache, Context, Executor, Processor, Result, Tag, store::Unlisted};
use std::{collections::VecDeque, sync::Arc};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

pub struct Direct {
    sender: Arc<Sender>,
    executor: Executor,
    stop: CancellationToken,
    unlisted: Unlisted,
    /// The next batch, in order.
    waiting: Vec<Tag>,
    cache: Cache,
    /// Each batch with its last subject.
    running: VecDeque<(Tag, AbortOnDropHandle<()>)>,
    /// Every premium through this one has had its turn.
    passed: Option<Tag>,
}

impl Direct {
    /// For the one of these rails that can take premiums so now, if any can. The default rail comes first.
    pub fn to_one_of(
        rails: &[Arc<dyn Rail>],
        executor: &Executor,
        context: &Context,
        stop: &CancellationToken,
    ) -> Option<Self> {
        let quick = rails.iter().filter(|rail| rail.answers_at_once());
        let sender = (quick.map(|rail| Sender::for_one_run(rail.clone())))
            .filter(|sender| batch_of(sender, context) > 0)
            .max_by_key(|sender| context.default_rail == Some(sender.rail.name()))?;
        let unlisted = Unlisted::new(&executor.store, sender.queues(context));
        Some(Self {
            sender: sender.into(),
            executor: executor.running(COLLECTING).leaving(unlisted.taking_no_more()),
            stop: stop.clone(),
            unlisted,
            waiting: Vec::new(),
            cache: Cache::default(),
            running: VecDeque::new(),
            passed: None,
        })
    }

    pub fn batch(&self, context: &Context) -> usize {
        self.sender.rail.pace(&context.settings).batch
    }

    /// The executor with which to bill.
    pub fn billing(&self, executor: &Executor) -> Executor {
        executor.leaving(self.unlisted.clone())
    }

    /// Takes the premiums of one page, in order, with what billing has read and written of them.
    pub async fn take(&mut self, premiums: Vec<Tag>, mut read: Cache) -> Result<()> {
        let (premiums, context) = (self.unlisted.among(premiums), self.executor.context().await?);
        let (mut rest, size) = (&premiums[..], self.batch(&context));
        while !rest.is_empty() {
            let (part, later) = rest.split_at(size.saturating_sub(self.waiting.len()).min(rest.len()));
            let streams = part.iter().flat_map(|it| [Some(it.clone()), it.policy().map(|id| id.tag())]);
            self.cache.subjects.reserve(2 * part.len());
            self.cache.take_from(&mut read, streams.flatten());
            self.waiting.extend_from_slice(part);
            rest = later;
            if self.waiting.len() >= size {
                self.send().await?;
            }
        }
        Ok(())
    }

    /// Lists what is left of the batches that have ended.
    pub async fn list_passed(&mut self) -> Result<()> {
        match self.passed.take() {
            Some(passed) => self.executor.store.list(&self.unlisted, Some(&passed)).await,
            None => Ok(()),
        }
    }

    /// Lets the running batches end, and lists all that is left. A rail that gathers adds the last few to other rows.
    pub async fn finish(&mut self) -> Result<()> {
        let sent = if self.sender.rail.gathers() { Ok(()) } else { self.send().await };
        self.wait_for_all_but(0).await;
        sent.and(self.executor.store.list(&self.unlisted, None).await)
    }

    async fn send(&mut self) -> Result<()> {
        let (subjects, cache) = (std::mem::take(&mut self.waiting), std::mem::take(&mut self.cache));
        let Some(last) = subjects.last().cloned() else { return Ok(()) };
        let at_once = self.sender.limits(&self.executor.context().await?).batches_at_once;
        self.wait_for_all_but(at_once - 1).await;
        let (sender, executor, stop) = (self.sender.clone(), self.executor.clone(), self.stop.clone());
        let batch = tokio::spawn(async move {
            let may_send = executor.context().await.is_ok_and(|context| batch_of(&sender, &context) > 0);
            if may_send && !stop.is_cancelled() {
                // Any fault recurs when the row is worked from its list, and is recorded then.
                _ = sender.work_from(&executor, cache, &subjects, &stop).await;
            }
        });
        self.running.push_back((last, AbortOnDropHandle::new(batch)));
        Ok(())
    }

    async fn wait_for_all_but(&mut self, batches: usize) {
        while self.running.len() > batches
            && let Some((last, batch)) = self.running.pop_front()
        {
            _ = batch.await;
            self.passed = Some(last);
        }
    }
}

/// It is 0 while collecting is paused, or the rail is down or not set up.
fn batch_of(sender: &Sender, context: &Context) -> usize {
    if sender.queues(context).is_empty() { 0 } else { sender.limits(context).batch }
}
