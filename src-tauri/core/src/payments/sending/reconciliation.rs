//! Reconciliation after a restore: a sender, even if paused, asks its rail about cases, payments in flight and
//! payments that can still come back. This only corrects the books: each request is traced by itself.

use super::{health::RailHeartbeats, sender::Sender, trace::order_to_trace};
use crate::{
    domain::{KnownRail, KnownRestores, Restore},
    payments::{
        facts::Routing,
        rail::Order,
        restore::RestoreDoubts,
        transfer::{Direction, Stage, Transfer},
    },
};
use chrono::TimeDelta;
use engine::{
    Cache, Context, Error, Executor, Facts, Instant, Period, Position, Processor, RailName, Result, Tag,
    store::{Heartbeat, Lane, Total},
};
use std::time::Duration;

const EVENTS_PER_PAGE: usize = 1024;

/// A recent payment can be for a premium up to this many months older, if that was a case meanwhile.
const MONTHS_LATE_MAX: i32 = 12;

/// Reconciling yields after about this long, so that the worker can be stopped.
const TURN: Duration = Duration::from_secs(2);

/// Which restore a reconciliation is for, and how many rows its list had. A run that is billed again adds to them.
type Extent = (Position, i64);

#[derive(Default)]
pub(super) struct Reconciliation {
    done: Option<Extent>,
    under_way: Option<(Extent, Tag)>,
    unanswered: bool,
}

impl Restore {
    pub fn is_reconciled_in(&self, heartbeat: &Heartbeat) -> bool {
        extent(heartbeat).is_some_and(|(position, _)| position == self.position)
    }
}

fn extent(heartbeat: &Heartbeat) -> Option<Extent> {
    let (position, rows) = heartbeat.detail.split_once(' ')?;
    position.parse().ok().zip(rows.parse().ok())
}

impl Sender {
    pub(super) async fn reconcile(&self, executor: &Executor, context: &Context) -> Result<()> {
        let (rail, settings) = (self.rail.name(), &context.settings);
        let Some(restore) = settings.restores().last().filter(|_| rail.terms().can_be_asked) else {
            return Ok(());
        };
        let Ok(mut reconciliation) = self.reconciliation.try_lock() else { return Ok(()) };
        let name = rail.reconciled_heartbeat(self.automation());
        if reconciliation.done.is_none() {
            let heartbeats = executor.store.heartbeats().await?;
            reconciliation.done = heartbeats.iter().find(|it| it.name == name).and_then(extent);
        }
        let paused = settings.paused_by_restore.contains(&self.automation());
        let since = restore.restored_to - TimeDelta::days(rail.terms().return_window_days);
        let (whole, mut after) =
            match reconciliation.under_way.take().filter(|((of, _), _)| *of == restore.position) {
                Some(under_way) => under_way,
                None if !paused && reconciliation.done.is_some_and(|(of, _)| of == restore.position) => {
                    return Ok(());
                }
                None => {
                    let (rows, start) = self.start(&executor.store.totals().await?, since);
                    ((restore.position, rows), start)
                }
            };
        if reconciliation.done == Some(whole) {
            return Ok(());
        } else if reconciliation.done.take().is_some() {
            executor.store.leave_heartbeat(&name, context.now, "").await?;
        }
        let (began, appends) = (std::time::Instant::now(), executor.store.appends_made());
        while let Some(last) =
            self.reconcile_page(executor, &after, since, &mut reconciliation.unanswered).await?
        {
            let backing_off = self.batch_size(context) == 0;
            after = last;
            if backing_off || (began.elapsed() > TURN && executor.store.appends_made() > appends) {
                reconciliation.under_way = Some((whole, after));
                return if backing_off { Err(unanswered(rail)) } else { Ok(()) };
            }
        }
        if std::mem::take(&mut reconciliation.unanswered) {
            return Err(unanswered(rail));
        }
        reconciliation.done = Some(whole);
        executor.store.leave_heartbeat(&name, context.now, &format!("{} {}", whole.0, whole.1)).await
    }

    /// How many rows the list has ever had, and a tag that sorts before the first to be looked at.
    fn start(&self, totals: &[Total], since: Instant) -> (i64, Tag) {
        let collecting = self.direction == Direction::Collect;
        let buckets = totals.iter().filter(|it| it.bucket.list == self.direction.list());
        let open =
            buckets.clone().filter(|it| it.bucket.lane != Lane::Closed).filter_map(|it| it.bucket.period);
        let first = open.fold(Period::of(since.date_naive()).plus(-MONTHS_LATE_MAX), Period::min);
        let start =
            if collecting { Tag::new("collection", &first.to_string()) } else { Tag::new("payout", "") };
        (buckets.map(|it| it.count).sum(), start)
    }

    /// Gives the last subject that it has dealt with, or nothing at the end of the list.
    async fn reconcile_page(
        &self,
        executor: &Executor,
        after: &Tag,
        since: Instant,
        unanswered: &mut bool,
    ) -> Result<Option<Tag>> {
        let (rail, prefix) = (self.rail.name(), format!("{}:", after.kind()));
        let page = executor.store.subjects_in_order(&prefix, Some(after), EVENTS_PER_PAGE).await?;
        let subjects: Vec<Tag> = page.iter().map(|(subject, _)| subject.clone()).collect();
        let in_doubt = |facts: &Facts, subject: &Tag| {
            let wanted = |transfer: &Transfer| {
                let used = transfer.route().or(transfer.attempts.last().map(|last| last.rail));
                let last_moved = transfer.attempts.last().map_or(transfer.due_at, |last| last.at);
                let at_rest =
                    matches!(transfer.stage(), Stage::Paid | Stage::Closed(_)) && last_moved < since;
                used.or(facts.rail_for(transfer.direction)) == Some(rail)
                    && !at_rest
                    && facts.settings.doubts(transfer, rail)
            };
            let transfer = Transfer::fold(&facts.stream(subject)?)?.filter(wanted);
            transfer.map(|transfer| order_to_trace(facts, &transfer, rail)).transpose()
        };
        let mut cache = Cache::default();
        cache.subjects.extend(page);
        let orders: Vec<Order> = executor
            .view_each(&mut cache, &subjects, in_doubt)
            .await?
            .into_iter()
            .flatten()
            .flatten()
            .collect();
        let (mut rest, mut reached) = (&orders[..], after.clone());
        while !rest.is_empty() {
            let batch;
            (batch, rest) = rest.split_at(self.batch_size(&executor.context().await?).min(rest.len()));
            let Some(last) = batch.last() else { return Ok(Some(reached)) };
            *unanswered |= !self.trace(executor, &mut cache, batch).await?.0;
            reached = last.subject.clone();
        }
        Ok(subjects.last().cloned())
    }
}

fn unanswered(rail: RailName) -> Error {
    let message = format!(
        "{} has not said what happened since the store went back; it will be asked again",
        rail.in_words()
    );
    Error::unavailable("RailUnavailable", message)
}
