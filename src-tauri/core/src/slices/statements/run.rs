//! Goes through the book a page at a time. A page's statements and its progress are one decision, so that after a crash
//! nobody is left out and nobody is told twice.

use super::{
    OPENING, TO_OPEN,
    events::{Run, StatementEvent},
    schedule,
};
use crate::{
    domain::{Policy, PolicyFacts, PolicyId, SubjectIds},
    slices::notices::{is_owed_a_statement, settings::STATEMENTS_ON, statement_fell_due},
};
use async_trait::async_trait;
use engine::{
    Automation, Cache, Context, Decision, Executor, Facts, Family, Faults, Period, Processor, Result, Stream,
    Tag, store::Queue,
};
use tokio_util::sync::CancellationToken;

const EVENTS_PER_PAGE: usize = 8192;

pub(super) struct RunProcessor;

#[async_trait]
impl Processor for RunProcessor {
    fn automation(&self) -> Automation {
        OPENING
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        vec![TO_OPEN]
    }

    async fn work(&self, executor: &Executor, subjects: &[Tag], stop: &CancellationToken) -> Result<Faults> {
        for subject in subjects {
            let due = |facts: &Facts| {
                let run = Run::fold(&facts.stream(subject)?)?
                    .filter(|it| it.closed.is_none() && it.due_at <= facts.now);
                Ok(run.filter(|_| !stop.is_cancelled() && !facts.settings.paused.contains(&OPENING)))
            };
            while let Some(run) = executor.view(due).await? {
                let after = run.through.as_ref().map(PolicyId::tag);
                let page =
                    executor.store.subjects_in_order("policy:", after.as_ref(), EVENTS_PER_PAGE).await?;
                let policies = Vec::from_iter(page.iter().filter_map(|(subject, _)| subject.policy()));
                let step = |facts: &Facts| match due(facts)?.as_ref() == Some(&run) {
                    true => open_page(facts, &run, &policies),
                    false => Decision::nothing(),
                };
                executor.execute_in(&mut Cache::of(page.into_iter().collect()), &[step]).await?.remove(0)?;
            }
        }
        Ok(Faults::new())
    }
}

fn open_page(facts: &Facts, run: &Run, policies: &[PolicyId]) -> Result<Decision> {
    let (subject, mut counts) = (Run::subject(run.year), run.counts);
    // Owed knows nothing of a year before its first collection.
    let is_known = facts.schedule()?.started().next().is_some_and(|first| first <= Period::new(run.year, 12));
    let Some(last) = policies.last().filter(|_| is_known) else {
        let next = facts.settings.is_on(&STATEMENTS_ON).then(|| schedule(&facts.settings, run.year + 1));
        return Decision::record(
            [StatementEvent::StatementRunFinished { counts }.on(&subject)].into_iter().chain(next),
        );
    };
    let mut events = Vec::with_capacity(policies.len() + 1);
    for (id, stream) in policies.iter().zip(facts.streams(policies.iter().map(PolicyId::tag))?) {
        // A policy that cannot be read gets its statement, which then goes to a person. An answer that only lacks a
        // read does not count either way, as the decision is made again with it.
        match is_owed(facts, &stream, run.year).unwrap_or(Some(true)) {
            None => counts.erased += 1,
            Some(false) => counts.without_cover += 1,
            Some(true) => {
                counts.opened += 1;
                events.push(statement_fell_due(id, run.year, run.due_at));
            }
        }
    }
    events.push(StatementEvent::StatementRunProgressed { through: last.clone(), counts }.on(&subject));
    Decision::record(events)
}

/// `None` for an erased holder.
fn is_owed(facts: &Facts, stream: &Stream, year: i32) -> Result<Option<bool>> {
    match Policy::fold(stream)? {
        Some(policy) if policy.erased => Ok(None),
        Some(policy) => is_owed_a_statement(facts, &policy, stream, year).map(Some),
        None => Ok(Some(false)),
    }
}
