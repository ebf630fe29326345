//! The one loop that works every list. It reads due rows and passes them to a processor; it decides nothing.

use super::stalls::RecordStall;
use crate::{
    Automation, Context, Decision, Error, ErrorKind, Executor, Facts, Result, Tag,
    store::{DueRow, Queue},
};
use async_trait::async_trait;
use futures::FutureExt;
use std::{panic::AssertUnwindSafe, sync::Arc};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

/// How much a processor takes on now. A batch of 0 means that it is backing off.
#[derive(Clone, Copy, Debug)]
pub struct BatchLimits {
    pub batch: usize,
    pub batches_at_once: usize,
}

/// Rows that could not be worked, each with its cause.
pub type Faults = Vec<(Tag, Error)>;

#[async_trait]
pub trait Processor: Send + Sync {
    fn automation(&self) -> Automation;

    fn queues(&self, context: &Context) -> Vec<Queue>;

    /// Whether it brings in answers from outside. A single pass over all lists begins with those that do.
    fn hears_answers(&self) -> bool {
        false
    }

    /// Whether it only tells others what has happened. A single pass over all lists ends with those that do.
    fn reports(&self) -> bool {
        false
    }

    fn limits(&self, context: &Context) -> BatchLimits {
        let paused = context.settings.paused.contains(&self.automation());
        BatchLimits { batch: if paused { 0 } else { 1000 }, batches_at_once: 1 }
    }

    /// Sends one command for each row. Long work ends early, at a safe point, once `stop` is set.
    async fn work(&self, executor: &Executor, subjects: &[Tag], stop: &CancellationToken) -> Result<Faults>;

    /// Work that no row asks for, such as fetching messages or writing a heartbeat. Called before each pass.
    async fn before_pass(&self, _executor: &Executor, _context: &Context) -> Result<()> {
        Ok(())
    }

    /// What this machine lacks for work that is waiting. That is a failure only if every worker of the team lacks it.
    async fn leaves_to_others(&self, _executor: &Executor, _context: &Context) -> Result<Option<Error>> {
        Ok(None)
    }

    /// Work that no row asks for and that may take long, such as following the log. Called after each pass.
    async fn after_pass(&self, _executor: &Executor, _stop: &CancellationToken) -> Result<()> {
        Ok(())
    }
}

/// The rows whose commands broke. A refusal is no fault: somebody else was quicker, or the time has not come.
pub fn faults<'a, T>(subjects: impl IntoIterator<Item = &'a Tag>, outcomes: &[Result<T>]) -> Faults {
    let errors =
        subjects.into_iter().zip(outcomes).filter_map(|(subject, one)| Some((subject, one.as_ref().err()?)));
    errors
        .filter(|(_, error)| error.kind == ErrorKind::Broken)
        .map(|(tag, error)| (tag.clone(), error.clone()))
        .collect()
}

/// One pass over all that is due for a processor. It goes through the rows in order, so one that stays holds up no other.
pub async fn drain(
    processor: &Arc<dyn Processor>,
    executor: &Executor,
    stop: &CancellationToken,
) -> Result<()> {
    let outcome = pass(processor, executor.running(processor.automation()), stop).await;
    executor.progress.pass_ended(&outcome);
    outcome
}

async fn pass(processor: &Arc<dyn Processor>, executor: Executor, stop: &CancellationToken) -> Result<()> {
    let context = executor.context().await?;
    context.require_worker()?;
    let mut outcome = processor.before_pass(&executor, &context).await;
    executor.progress.pass_began(&outcome, processor.leaves_to_others(&executor, &context).await?);
    for queue in processor.queues(&context) {
        let mut running = JoinSet::new();
        outcome = outcome.and(feed(processor, &executor, &context, queue, &mut running, stop).await);
        // Whatever went wrong, batches that have called a rail must get to record its answers.
        outcome = running.join_all().await.into_iter().fold(outcome, Result::and);
    }
    outcome.and(processor.after_pass(&executor, stop).await)
}

/// How a pass goes through a queue that a team's workers share.
#[derive(Clone, Copy, PartialEq)]
enum Sweep {
    Claiming,
    /// Still claiming, and it has left some rows to another worker.
    PassedOver,
    /// From the start again and without claims, since that worker may have died.
    Last,
}

async fn feed(
    processor: &Arc<dyn Processor>,
    executor: &Executor,
    before: &Context,
    queue: Queue,
    running: &mut JoinSet<Result<()>>,
    stop: &CancellationToken,
) -> Result<()> {
    // Most passes find nothing, which one statement can tell.
    if executor.store.due(queue, before.now, None, 1).await?.is_empty() {
        return Ok(());
    }
    let (mut cursor, mut sweep) = (None::<DueRow>, Sweep::Claiming);
    while !stop.is_cancelled() {
        let context = executor.context().await?;
        let limits = processor.limits(&context);
        if limits.batch == 0 {
            break;
        }
        if running.len() >= limits.batches_at_once {
            next_done(running).await?;
            continue;
        }
        let (store, after) = (&executor.store, cursor.as_ref());
        let (rows, passes_over) = match sweep {
            Sweep::Last => (store.due(queue, context.now, after, limits.batch).await?, false),
            _ => store.claim_due(queue, context.now, after, limits.batch).await?,
        };
        if passes_over {
            sweep = Sweep::PassedOver;
        }
        if rows.is_empty() {
            // More rows may fall due while the running batches finish, as when a run is billing.
            match next_done(running).await? {
                true => {}
                false if sweep == Sweep::PassedOver => (cursor, sweep) = (None, Sweep::Last),
                false => break,
            }
            continue;
        }
        cursor = rows.last().cloned();
        let subjects = rows.into_iter().map(|row| row.subject).collect();
        running.spawn(work_batch(processor.clone(), executor.clone(), subjects, stop.clone()));
    }
    Ok(())
}

/// Waits for a batch to end, and says whether there was one.
async fn next_done(running: &mut JoinSet<Result<()>>) -> Result<bool> {
    let done = running.join_next().await.transpose();
    Ok(done?.transpose()?.is_some())
}

/// A batch that fails as a whole is split in half again and again, to isolate the faulty rows.
async fn work_batch(
    processor: Arc<dyn Processor>,
    executor: Executor,
    subjects: Vec<Tag>,
    stop: CancellationToken,
) -> Result<()> {
    let (mut parts, mut faults) = (vec![&subjects[..]], Faults::new());
    while let Some(part) = parts.pop() {
        let worked = AssertUnwindSafe(processor.work(&executor, part, &stop)).catch_unwind().await;
        match worked
            .unwrap_or_else(|_| Err(Error::broken("ProcessorPanicked", "a rule of the program was broken")))
        {
            Ok(found) => faults.extend(found),
            Err(error) if error.kind != ErrorKind::Broken => return Err(error),
            Err(error) if part.len() == 1 => faults.push((part[0].clone(), error)),
            Err(_) => parts.extend(<[&[Tag]; 2]>::from(part.split_at(part.len() / 2))),
        }
    }
    faults.iter().for_each(|(subject, error)| tracing::error!(%subject, %error, "a row could not be worked"));
    let stalls: Vec<RecordStall> =
        faults.into_iter().map(|(subject, error)| RecordStall { subject, code: error.code }).collect();
    executor.execute_all(&stalls).await.map(|_| executor.progress.batch_succeeded())
}

/// A processor that only makes one decision for each due row.
pub struct Deciding {
    pub automation: Automation,
    pub queue: Queue,
    pub decide: fn(&Facts, &Tag) -> Result<Decision>,
}

#[async_trait]
impl Processor for Deciding {
    fn automation(&self) -> Automation {
        self.automation
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        vec![self.queue]
    }

    async fn work(&self, executor: &Executor, subjects: &[Tag], _: &CancellationToken) -> Result<Faults> {
        let commands: Vec<_> =
            subjects.iter().map(|subject| |facts: &Facts| (self.decide)(facts, subject)).collect();
        Ok(faults(subjects, &executor.execute_all(&commands).await?))
    }
}
