//! Runs a batch: one read, many pure decisions, one commit. Decisions that lost a race are run again.
//!
//! Commands are seen here only through [`Batch`], so this is compiled once and not once for each command.

use super::{
    executor::{Executor, Guard},
    facts::{Cache, Command, Context, Facts, Missing},
};
use crate::{Error, Event, Result, Stamp, bulk, store::Append};
use futures::future::BoxFuture;

/// Rounds in a row in which every remaining decision loses a race, before the executor gives up on them.
const LOST_ROUNDS_MAX: u32 = 50;

pub(super) trait Batch: Send {
    fn len(&self) -> usize;

    /// Decides one command, and keeps its outcome in case the events are stored.
    fn decide(&mut self, index: usize, facts: &Facts) -> Result<Vec<Event>>;

    fn stored(&mut self, index: usize, events: &[Event]);

    fn fail(&mut self, index: usize, error: Error);
}

pub(super) struct Commands<'a, C: Command> {
    commands: &'a [C],
    pub outcomes: Vec<Result<C::Outcome>>,
}

impl<'a, C: Command> Commands<'a, C> {
    pub fn new(commands: &'a [C]) -> Self {
        Self { commands, outcomes: commands.iter().map(|_| Err(Error::broken("Undecided", ""))).collect() }
    }
}

impl<C: Command> Batch for Commands<'_, C> {
    fn len(&self) -> usize {
        self.commands.len()
    }

    fn decide(&mut self, index: usize, facts: &Facts) -> Result<Vec<Event>> {
        let decision = self.commands[index].decide(facts)?;
        self.outcomes[index] = Ok(decision.outcome);
        Ok(decision.events)
    }

    fn stored(&mut self, index: usize, events: &[Event]) {
        if let Ok(outcome) = &mut self.outcomes[index] {
            self.commands[index].stored(outcome, events);
        }
    }

    fn fail(&mut self, index: usize, error: Error) {
        self.outcomes[index] = Err(error);
    }
}

pub(super) fn execute<'a>(
    executor: &'a Executor,
    cache: &'a mut Cache,
    batch: &'a mut dyn Batch,
) -> BoxFuture<'a, Result<()>> {
    Box::pin(async move {
        let (mut open, mut lost_rounds): (Vec<usize>, u32) = ((0..batch.len()).collect(), 0);
        while !open.is_empty() && lost_rounds < LOST_ROUNDS_MAX {
            let (context, guard) = (executor.context().await?, executor.guard.as_deref());
            let decided = decide(executor, &context, guard, cache, batch, std::mem::take(&mut open)).await?;
            let (indexes, mut appends): (Vec<usize>, Vec<Append>) = decided.into_iter().unzip();
            if appends.is_empty() {
                break;
            }
            let automation = executor.automation.map(|automation| automation.to_string());
            let stamp = Stamp { at: context.now, actor: context.actor.name.clone(), automation };
            #[cfg(feature = "testing")]
            crate::testing::before_commit(&mut appends).await;
            let unlisted = executor.unlisted.as_ref();
            let passes =
                executor.store.append_leaving(unlisted, &stamp, &mut appends, &cache.subjects).await?;
            #[cfg(feature = "testing")]
            crate::testing::step().await;
            lost_rounds = if passes.contains(&true) { 0 } else { lost_rounds + 1 };
            bulk::work_on(passes.len(), || {
                for ((index, append), passed) in indexes.into_iter().zip(appends).zip(passes) {
                    if passed {
                        batch.stored(index, &append.events);
                        guard.into_iter().for_each(Guard::stored);
                        cache.learn(append.events);
                    } else {
                        cache.forget(&append.condition);
                        open.push(index);
                    }
                }
            });
        }
        for index in open {
            batch.fail(
                index,
                Error::unavailable("Contended", "others kept changing the same things; try again"),
            );
        }
        Ok(())
    })
}

/// The events that each command would record.
pub(super) fn preview<'a>(
    executor: &'a Executor,
    cache: &'a mut Cache,
    batch: &'a mut dyn Batch,
) -> BoxFuture<'a, Result<Vec<Vec<Event>>>> {
    Box::pin(async move {
        let (context, all) = (executor.context().await?, (0..batch.len()).collect());
        let mut events = vec![Vec::new(); batch.len()];
        for (index, append) in decide(executor, &context, None, cache, batch, all).await? {
            events[index] = append.events;
        }
        Ok(events)
    })
}

/// The appends of the commands that have something to record, in their order.
async fn decide(
    executor: &Executor,
    context: &Context,
    guard: Option<&dyn Guard>,
    cache: &mut Cache,
    batch: &mut dyn Batch,
    mut open: Vec<usize>,
) -> Result<Vec<(usize, Append)>> {
    let (mut appends, database) = (Vec::new(), executor.store.database());
    let failovers = database.failovers();
    if cache.failovers.is_some_and(|then| then != failovers) {
        *cache = Cache::default();
    }
    cache.failovers = Some(failovers);
    while !open.is_empty() {
        let missing = bulk::work_on(open.len(), || {
            let facts = Facts::new(context, cache, executor.store.application).with_guard(guard);
            open.retain(|&index| {
                match facts.decide(&mut || batch.decide(index, &facts)) {
                    None => return true,
                    Some(Ok(append)) => {
                        appends.extend((!append.events.is_empty()).then_some((index, append)))
                    }
                    Some(Err(error)) => batch.fail(index, error),
                }
                false
            });
            facts.into_missing()
        });
        load(executor, cache, missing).await?;
    }
    database.has_not_failed_over_since(failovers)?;
    appends.sort_unstable_by_key(|(index, _)| *index);
    Ok(appends)
}

async fn load(executor: &Executor, cache: &mut Cache, missing: Missing) -> Result<()> {
    if !missing.subjects.is_empty() {
        let found = executor.store.subjects(&missing.subjects).await?;
        if cache.subjects.is_empty() { cache.subjects = found } else { cache.subjects.extend(found) }
    }
    if !missing.tagged.is_empty() {
        cache.tagged.extend(executor.store.tagged(&missing.tagged).await?);
    }
    if !missing.records.is_empty() {
        let mut found = executor.store.records(missing.records.clone()).await?;
        cache.records.reserve(missing.records.len());
        for id in missing.records {
            cache.records.entry(id).or_insert_with(|| found.remove(&id).transpose());
        }
    }
    if !missing.terms.is_empty() {
        cache.terms.extend(executor.store.subjects_by_term(&missing.terms).await?);
    }
    if missing.keys > 0 {
        let mut index = executor.keys.lock().await;
        index.catch_up(&executor.store).await?;
        cache.keys = Some(index.clone());
    }
    if !missing.stamps.is_empty() {
        let found = executor.store.stamps(missing.stamps.clone()).await?;
        cache
            .stamps
            .extend(missing.stamps.into_iter().map(|position| (position, found.get(&position).cloned())));
    }
    Ok(())
}
