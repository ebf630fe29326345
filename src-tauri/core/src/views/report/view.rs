//! A period as of one position. Events never change, so leaving out the later ones is as good as a snapshot.

use super::RunStage;
use crate::domain::{PolicyId, RunEvent, RunProgress, Schedule, ScheduledRun};
use engine::{
    Context, Executor, Instant, Period, Position, Result, Stream, Tag,
    store::{Loaded, Row, row_of},
};

pub struct View {
    pub(super) executor: Executor,
    pub(super) context: Context,
    pub(super) period: Period,
    pub(super) head: Position,
    pub(super) run: RunProgress,
    scheduled: Option<ScheduledRun>,
    /// The last policy of each page that the run has billed, with the position of that progress event.
    pages: Vec<(PolicyId, Position)>,
}

pub(super) fn as_of<'a>(subject: &Tag, loaded: &'a Loaded, position: Position) -> Stream<'a> {
    Stream::new(subject, loaded.events.iter().take_while(|event| event.position <= position))
}

impl View {
    pub async fn at(executor: &Executor, period: Period, head: Position) -> Result<Self> {
        let subject = RunProgress::subject(period);
        let streams = executor.store.subjects(std::slice::from_ref(&subject)).await?;
        let stream = as_of(&subject, &streams[&subject], head);
        let pages = stream.of::<RunEvent>().flatten().filter_map(|(event, happened)| match happened {
            RunEvent::CollectionRunProgressed { through, .. } => Some((through.clone(), event.position)),
            _ => None,
        });
        Ok(Self {
            executor: executor.clone(),
            context: executor.context().await?,
            period,
            head,
            run: RunProgress::fold(&stream)?,
            scheduled: Schedule::fold(&stream)?.runs.remove(&period),
            pages: pages.collect(),
        })
    }

    /// Policies issued after this position are arrivals.
    pub(super) fn started(&self) -> Option<Position> {
        self.scheduled?.started
    }

    pub(super) fn stage(&self) -> RunStage {
        match (self.scheduled, self.started()) {
            (None, _) => RunStage::NotScheduled,
            (_, None) => RunStage::NotStarted,
            _ if self.run.finished => RunStage::Billed,
            _ => RunStage::Billing,
        }
    }

    /// The position of the progress event that covers this policy, if the run has reached it.
    pub(super) fn looked_at(&self, policy: &PolicyId) -> Option<Position> {
        self.pages
            .get(self.pages.partition_point(|(through, _)| through < policy))
            .map(|(_, position)| *position)
    }

    pub(super) fn holds(&self, at: Instant) -> bool {
        Period::of(self.context.settings.day(at)) == self.period
    }

    pub(super) fn stream<'a>(&self, subject: &Tag, loaded: &'a Loaded) -> Stream<'a> {
        as_of(subject, loaded, self.head)
    }

    pub(super) fn row(&self, stream: &Stream) -> Option<Row> {
        row_of(self.executor.store.application, stream)
    }

    pub(super) fn collections_prefix(&self) -> String {
        format!("collection:{}:", self.period)
    }
}
