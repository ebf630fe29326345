//! Screening the book: all holders against what an update brings, and new or changed holders against all lists.
//!
//! Both only pick out the policies that may match, straight from the records. A decision then screens each of those.

use super::{
    HITS, QUEUE, SCREENING_HOLDERS,
    events::ListEvent,
    hits::{note_delisting, screen_holder},
    lists::Lists,
    names::{Index, Name},
    sources::Sources,
};
use crate::domain::PolicyId;
use async_trait::async_trait;
use engine::{
    Automation, BatchLimits, Context, Date, Decision, Error, Executor, Facts, Family, Faults, List, Position,
    Processor, Result, Tag, off_thread,
    store::{BETWEEN_FIELDS, BETWEEN_ROWS, Filter, Queue, Sort, Store, sql::Value},
};
use futures::{StreamExt, TryStreamExt, stream};
use serde::Deserialize;
use std::{borrow::Cow, sync::Arc};
use tokio_util::sync::CancellationToken;

const POSITIONS_PER_PAGE: usize = 25_000;
const PAGES_AT_ONCE: usize = 3;
const DECISIONS_PER_BATCH: usize = 1000;

/// As much of a policy's record as screening needs. Reading no more makes a million holders a matter of seconds.
#[derive(Deserialize)]
struct Glimpse<'a> {
    #[serde(borrow)]
    person: Option<Names<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Names<'a> {
    #[serde(borrow)]
    holder: Cow<'a, str>,
    account_holder: Option<String>,
    born_on: Option<Date>,
}

/// The policies with a record in this stretch of the log that matches, or that cannot be read.
async fn suspects(
    store: Store,
    indexes: Arc<[Arc<Index>]>,
    (after, through): (Position, Position),
) -> Result<Vec<PolicyId>> {
    // Few events have a record. Given a join, PostgreSQL would start from the events, and read the whole log.
    let sql = "SELECT string_agg((SELECT substr(e.subject, 8) || '\x1f' || r.body FROM events e \
               WHERE e.position = r.position AND substr(e.subject, 1, 7) = 'policy:'), '\x1e') \
               FROM records r WHERE r.position > $1 AND r.position <= $2";
    let page =
        store.database().read().await?.fetch_text(sql, &[Value::Int(after), Value::Int(through)]).await?;
    if page.is_empty() {
        return Ok(Vec::new());
    }
    off_thread(move || {
        let mut screeners: Vec<_> = indexes.iter().map(|index| index.screener()).collect();
        let mut matches = |name: &str, born_on| {
            let name = Name::new(name);
            screeners
                .iter_mut()
                .any(|it| it.matches(&name).iter().any(|found| found.entry.may_be_born_on(born_on)))
        };
        let mut is_suspect = |body| match serde_json::from_str::<Glimpse>(body).map(|record| record.person) {
            Ok(Some(it)) => {
                matches(&it.holder, it.born_on) || it.account_holder.is_some_and(|name| matches(&name, None))
            }
            Ok(None) => false,
            Err(_) => true,
        };
        let rows = page.split_terminator(BETWEEN_ROWS).filter_map(|row| row.split_once(BETWEEN_FIELDS));
        rows.filter(|(_, body)| is_suspect(body)).map(|(id, _)| Ok(id.parse()?)).collect()
    })
    .await
}

/// Decides on all of them, and only then gives the first error, so that one damaged policy hides no other hit.
async fn decide_each<T: Sync>(
    executor: &Executor,
    all: &[T],
    decide: fn(&Facts, &T) -> Result<Decision>,
) -> Result<()> {
    let mut outcome = Ok(());
    for batch in all.chunks(DECISIONS_PER_BATCH) {
        let commands: Vec<_> = batch.iter().map(|one| move |facts: &Facts| decide(facts, one)).collect();
        outcome = executor.execute_all(&commands).await?.into_iter().fold(outcome, Result::and);
    }
    outcome
}

/// Says whether it got to the end.
async fn sweep(
    executor: &Executor,
    indexes: Arc<[Arc<Index>]>,
    (after, through): (Position, Position),
    stop: &CancellationToken,
) -> Result<bool> {
    let store = executor.store.clone();
    let page = move |from: Position| {
        let stretch = (from, through.min(from + POSITIONS_PER_PAGE as Position));
        tokio::spawn(suspects(store.clone(), indexes.clone(), stretch))
    };
    let mut pages =
        stream::iter((after..through).step_by(POSITIONS_PER_PAGE)).map(page).buffered(PAGES_AT_ONCE);
    let mut outcome = Ok(());
    while let Some(found) = pages.try_next().await? {
        let mut policies = found?;
        policies.sort_unstable();
        policies.dedup();
        outcome = outcome.and(decide_each(executor, &policies, screen_holder).await);
        if stop.is_cancelled() {
            return Ok(false);
        }
    }
    outcome.map(|()| true)
}

/// The subjects of a list's open rows and cases.
pub async fn listed(executor: &Executor, list: List) -> Result<Vec<Tag>> {
    let (store, now) = (&executor.store, executor.context().await?.now);
    let buckets = Filter { lists: vec![list], ..Filter::default() }.choose(&store.totals().await?, now);
    let rows = store.page(&buckets, Sort::default(), None, i32::MAX as usize).await?;
    Ok(rows.into_iter().map(|row| row.subject).collect())
}

/// Screens the holders that came before an update. Later ones are [`screen_newcomers`]'s, who then knows this version.
async fn apply_update(executor: &Executor, subject: &Tag, stop: &CancellationToken) -> Result<()> {
    let news = |facts: &Facts| {
        let stored = Lists::of(facts)?.all.into_iter().find(|it| it.loaded.version.subject() == *subject);
        let stored = stored.ok_or_else(|| Error::broken("ListLost", "the update has no list"))?;
        Ok((stored.news(facts)?, stored.position, stored.loaded.removed))
    };
    let (news, position, removed) = executor.view(news).await?;
    if !news.entries.is_empty() && !sweep(executor, [news].into(), (0, position), stop).await? {
        return Ok(());
    }
    if removed > 0 {
        decide_each(executor, &listed(executor, HITS).await?, note_delisting).await?;
    }
    let close = |facts: &Facts| {
        let is_open = facts.stream(subject)?.events.iter().all(|event| event.name != "HoldersScreened");
        Decision::record(is_open.then(|| ListEvent::HoldersScreened {}.on(subject)))
    };
    executor.execute(close).await
}

async fn screen_newcomers(executor: &Executor) -> Result<()> {
    let lists = executor.view(Lists::of).await?;
    let Some(first) = lists.all.first().map(|stored| stored.position) else { return Ok(()) };
    let look = |after: Position, through| async move {
        // The lists are read after the stretch is fixed, so a version that is missing here sweeps all of it itself.
        let indexes = executor.view(|facts| Lists::of(facts)?.indexes(facts)).await?;
        let indexes = indexes.into_iter().map(|(_, index)| index).collect();
        sweep(executor, indexes, (after.max(first), through), &CancellationToken::new()).await
    };
    executor.store.follow("screening", look).await
}

pub struct ScreeningProcessor(pub Sources);

#[async_trait]
impl Processor for ScreeningProcessor {
    fn automation(&self) -> Automation {
        SCREENING_HOLDERS
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        vec![QUEUE]
    }

    /// One update at a time, so that one which fails is the only one to stall.
    fn limits(&self, context: &Context) -> BatchLimits {
        BatchLimits {
            batch: usize::from(!context.settings.paused.contains(&SCREENING_HOLDERS)),
            batches_at_once: 1,
        }
    }

    async fn before_pass(&self, executor: &Executor, context: &Context) -> Result<()> {
        if context.settings.paused.contains(&SCREENING_HOLDERS) {
            return Ok(());
        }
        let fetched = self.0.look(executor, context.now).await;
        screen_newcomers(executor).await.and(fetched)
    }

    async fn work(&self, executor: &Executor, subjects: &[Tag], stop: &CancellationToken) -> Result<Faults> {
        for subject in subjects {
            apply_update(executor, subject, stop).await?;
        }
        Ok(Faults::new())
    }
}
