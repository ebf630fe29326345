//! The monthly run, which fixes what each reinsurer's bordereau holds, and the processor that also delivers them.

use super::{
    CEDING, SEND_BY, TO_DELIVER, TO_RUN,
    events::{BordereauEvent, Cut, Totals, bordereau_subject, cut_of, run_subject, treaties_at},
    files,
    lines::{Line, each_line},
    products::{Unmapped, watch_billing},
    treaties::{RETAINED, UNMAPPED},
};
use crate::{
    domain::KnownRestores,
    machine::BORDEREAUX_OUTBOX,
    slice::Office,
    slices::{bank_files::folders::reach, journal::Journal, runs::RUNS},
};
use async_trait::async_trait;
use engine::{
    Automation, Context, Decision, Error, Event, Executor, Facts, Family, Faults, Period, Position,
    Processor, Result, Tag, end_of_day, local_time,
    store::{Lane, Queue},
};
use std::collections::BTreeMap;
use tokio_util::sync::CancellationToken;

pub fn schedule(context: &Context, period: Period) -> Event {
    let (zone, next) = (context.settings.zone, period.plus(1));
    let late_at = end_of_day(zone, next.day(context.settings.number(&SEND_BY) as u32));
    BordereauEvent::BordereauRunScheduled { period, due_at: local_time(zone, next.day(1), 6), late_at }
        .on(&run_subject(period))
}

/// The cut that a run for this month would make now. It books the journal first.
pub async fn cut_now(office: &Office, period: Period) -> Result<Cut> {
    office.keep_journal_through(office.store().head().await?.position, &|_, _| ()).await?;
    let last_number = Journal::open(office.store()).await?.cursor.last_number;
    let (_, treaties) = office.executor.view(|facts| treaties_at(facts, Position::MAX)).await?;
    Ok(Cut { period, last_number, treaties })
}

async fn run(office: &Office, period: Period) -> Result<()> {
    let executor = &office.executor;
    // After an outage, the month's premiums are billed first.
    let mut totals = executor.store.totals().await?.into_iter().map(|total| total.bucket);
    if totals.any(|it| it.list == RUNS && it.lane == Lane::Open && it.period.is_some_and(|run| run <= period))
    {
        return Ok(());
    }
    let (before, cut) =
        (executor.view(|facts| cut_of(facts, period.plus(-1))).await?, cut_now(office, period).await?);
    let (treaties, _) = executor.view(|facts| treaties_at(facts, cut.treaties)).await?;
    // An older treaty has put earlier runs before this one.
    let has_an_earlier = |facts: &Facts| {
        let months = treaties.first_day.map_or(period, Period::of).through(period.plus(-1));
        Ok(facts.streams(months.map(run_subject))?.iter().any(|it| !it.events.is_empty()))
    };
    if before.is_none() && executor.view(has_an_earlier).await? {
        return Ok(());
    }
    // A reinsurer hears even of a month without business, so that silence always means a fault.
    let reinsurers = treaties.reinsurers((period.day(1), period.day(31))).into_iter();
    let mut parties: BTreeMap<String, Totals> =
        reinsurers.map(|name| (name.into(), Totals::default())).collect();
    let mut unmapped = Unmapped::default();
    let mut count = |line: Line| {
        if line.reinsurer == UNMAPPED && treaties.cessions(&line.product, line.treaty_day).is_none() {
            unmapped.note(&line.product, line.treaty_day);
        }
        parties.entry(line.reinsurer.clone()).or_default().count(&line);
        Ok(())
    };
    each_line(executor, (before, cut), &mut count).await?;
    executor.execute(|facts: &Facts| finish(facts, cut, parties.clone(), &unmapped)).await
}

fn finish(
    facts: &Facts,
    cut: Cut,
    mut parties: BTreeMap<String, Totals>,
    products: &Unmapped,
) -> Result<Decision> {
    let (period, subject) = (cut.period, run_subject(cut.period));
    let latest = facts.stream(&subject)?.of().last().transpose()?;
    let Some((_, &BordereauEvent::BordereauRunScheduled { due_at, late_at, .. })) = latest else {
        return Decision::nothing();
    };
    let in_doubt = facts.settings.restores().iter().any(|restore| due_at <= restore.noticed_at);
    let [retained, unmapped] = [RETAINED, UNMAPPED].map(|party| parties.remove(party).unwrap_or_default());
    let mut events = vec![BordereauEvent::BordereauRunFinished { cut, retained, unmapped }.on(&subject)];
    for (reinsurer, totals) in parties {
        let (subject, at) = (bordereau_subject(period, &reinsurer), facts.now);
        events.push(
            BordereauEvent::BordereauWritten { period, reinsurer, totals, at, late_at, in_doubt }
                .on(&subject),
        );
    }
    let is_scheduled = !facts.stream(&run_subject(period.plus(1)))?.events.is_empty();
    events.extend((!is_scheduled).then(|| schedule(facts, period.plus(1))));
    Decision::record(events.into_iter().chain(products.cases(facts)?))
}

/// After a crash the files are written again, under the same names and with the same lines.
async fn deliver(office: &Office, subjects: &[&Tag]) -> Result<()> {
    let Some(folder) = office.options.machine.folder(&BORDEREAUX_OUTBOX) else { return Ok(()) };
    let still_open = |facts: &Facts| {
        let rows: Vec<_> = subjects.iter().map(|subject| facts.row(subject)).collect();
        let rows = subjects.iter().zip(rows.into_iter().collect::<Result<Vec<_>>>()?);
        let open = rows
            .filter_map(|(subject, row)| Some((row.filter(|it| it.lane == Lane::Open)?.period?, *subject)));
        Ok(open.collect::<Vec<(Period, &Tag)>>())
    };
    let mut open = office.executor.view(still_open).await?;
    open.sort_unstable();
    for month in open.chunk_by(|one, other| one.0 == other.0) {
        let subjects: Vec<Tag> = month.iter().map(|(_, subject)| (*subject).clone()).collect();
        reach(&office.options.machine, &folder)?;
        files::write(&office.executor, month[0].0, &subjects, &folder).await?;
        let record = |facts: &Facts| {
            let open = still_open(facts)?.into_iter().filter(|(period, _)| *period == month[0].0);
            Decision::record(open.map(|(_, subject)| BordereauEvent::BordereauPutInOutbox {}.on(subject)))
        };
        office.executor.execute(record).await?;
    }
    Ok(())
}

pub struct BordereauProcessor(pub Office);

impl BordereauProcessor {
    fn office(&self, executor: &Executor) -> Office {
        Office { executor: executor.clone(), ..self.0.clone() }
    }
}

#[async_trait]
impl Processor for BordereauProcessor {
    fn automation(&self) -> Automation {
        CEDING
    }

    fn queues(&self, _: &Context) -> Vec<Queue> {
        [TO_RUN]
            .into_iter()
            .chain(self.0.options.machine.folder(&BORDEREAUX_OUTBOX).map(|_| TO_DELIVER))
            .collect()
    }

    async fn before_pass(&self, executor: &Executor, _: &Context) -> Result<()> {
        watch_billing(&self.office(executor)).await
    }

    async fn work(&self, executor: &Executor, subjects: &[Tag], _: &CancellationToken) -> Result<Faults> {
        let (runs, written): (Vec<&Tag>, Vec<&Tag>) = subjects.iter().partition(|it| it.kind() == "cession");
        let office = self.office(executor);
        for subject in runs {
            run(&office, subject.name().parse().map_err(|cause| Error::broken("UnreadableEvent", cause))?)
                .await?;
        }
        deliver(&office, &written).await.map(|()| Faults::new())
    }
}
