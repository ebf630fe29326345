//! After a restore, a sender goes through all that may have changed at its rail, paused or not. Requests do not rely
//! on this, as each is traced by itself. It is for the books: cases, payments in flight, and recent ones that came back.

use super::{RailPulses, Sender, trace::order_to_trace};
use crate::{
    automation::{Cache, Clerk, Context, Facts, Processor, rail::Order},
    domain::{
        calendar::{Instant, Period},
        error::{Error, Result},
        ids::{Position, Tag},
        rail::{KnownRail, RailName},
        restore::Restore,
        transfer::{Direction, Stage, Transfer},
    },
    store::{Lane, List, Pulse, Total},
};
use chrono::TimeDelta;
use std::time::Duration;

const EVENTS_PER_PAGE: usize = 1024;

/// What was paid or closed this long before the gap is asked about too. Most returns come within eight weeks.
const RECENT: TimeDelta = TimeDelta::days(90);

/// A recent payment may be that of a premium this much older, which was a case meanwhile.
const MONTHS_LATE_MAX: i32 = 12;

/// A turn ends soon after this, so that the worker can be stopped.
const TURN: Duration = Duration::from_secs(2);

/// Which restore a survey is for, and how many rows its list had. A run that is billed again adds to them.
type Extent = (Position, i64);

#[derive(Default)]
pub(super) struct Survey {
    done: Option<Extent>,
    under_way: Option<(Extent, Tag)>,
    unanswered: bool,
}

impl Restore {
    pub fn is_surveyed_in(&self, pulse: &Pulse) -> bool {
        extent(pulse).is_some_and(|(position, _)| position == self.position)
    }
}

fn extent(pulse: &Pulse) -> Option<Extent> {
    let (position, rows) = pulse.detail.split_once(' ')?;
    position.parse().ok().zip(rows.parse().ok())
}

impl Sender {
    pub(super) async fn survey(&self, clerk: &Clerk, context: &Context) -> Result<()> {
        let (rail, settings) = (self.rail.name(), &context.settings);
        let Some(restore) = settings.restores.last().filter(|_| rail.terms().can_be_asked) else {
            return Ok(());
        };
        let Ok(mut survey) = self.survey.try_lock() else { return Ok(()) };
        let name = rail.surveyed_pulse(self.automation());
        if survey.done.is_none() {
            survey.done =
                clerk.store.pulses().await?.iter().find(|pulse| pulse.name == name).and_then(extent);
        }
        let paused = settings.paused_by_restore.contains(&self.automation());
        let since = restore.restored_to - RECENT;
        let (whole, mut after) = match survey.under_way.take().filter(|((of, _), _)| *of == restore.position)
        {
            Some(under_way) => under_way,
            None if !paused && survey.done.is_some_and(|(of, _)| of == restore.position) => return Ok(()),
            None => {
                let (rows, start) = self.start(&clerk.store.totals().await?, since);
                ((restore.position, rows), start)
            }
        };
        if survey.done == Some(whole) {
            return Ok(());
        } else if survey.done.take().is_some() {
            clerk
                .store
                .leave_pulse(&Pulse { name: name.clone(), at: context.now, detail: String::new() })
                .await?;
        }
        let (began, appends) = (std::time::Instant::now(), clerk.store.appends_made());
        while let Some(last) = self.survey_page(clerk, &after, since, &mut survey.unanswered).await? {
            let backing_off = self.batch_size(context) == 0;
            after = last;
            if backing_off || (began.elapsed() > TURN && clerk.store.appends_made() > appends) {
                survey.under_way = Some((whole, after));
                return if backing_off { Err(unanswered(rail)) } else { Ok(()) };
            }
        }
        if std::mem::take(&mut survey.unanswered) {
            return Err(unanswered(rail));
        }
        survey.done = Some(whole);
        clerk
            .store
            .leave_pulse(&Pulse { name, at: context.now, detail: format!("{} {}", whole.0, whole.1) })
            .await
    }

    /// How many rows the list has ever had, and a tag that sorts before the first to be looked at.
    fn start(&self, totals: &[Total], since: Instant) -> (i64, Tag) {
        let collecting = self.flow.direction() == Direction::Collect;
        let shelves = totals
            .iter()
            .filter(|it| it.shelf.list == if collecting { List::Premiums } else { List::Payouts });
        let open =
            shelves.clone().filter(|it| it.shelf.lane != Lane::Closed).filter_map(|it| it.shelf.period);
        let first = open.fold(Period::of(since.date_naive()).plus(-MONTHS_LATE_MAX), Period::min);
        let start =
            if collecting { Tag::new("collection", &first.to_string()) } else { Tag::new("payout", "") };
        (shelves.map(|it| it.count).sum(), start)
    }

    /// Gives the last subject that it has dealt with, or nothing at the end of the list.
    async fn survey_page(
        &self,
        clerk: &Clerk,
        after: &Tag,
        since: Instant,
        unanswered: &mut bool,
    ) -> Result<Option<Tag>> {
        let (rail, prefix) = (self.rail.name(), format!("{}:", after.kind()));
        let page = clerk.store.subjects_in_order(&prefix, Some(after), EVENTS_PER_PAGE).await?;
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
        let orders: Vec<Order> =
            clerk.view_each(&mut cache, &subjects, in_doubt).await?.into_iter().flatten().flatten().collect();
        let (mut rest, mut reached) = (&orders[..], after.clone());
        while !rest.is_empty() {
            let batch;
            (batch, rest) = rest.split_at(self.batch_size(&clerk.context().await?).min(rest.len()));
            let Some(last) = batch.last() else { return Ok(Some(reached)) };
            *unanswered |= !self.trace(clerk, &mut cache, batch).await?.0;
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
