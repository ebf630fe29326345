//! Opens an advance notice for every policy whose rail needs one, when the debit day is first set or moves.

use super::{
    NOTICES, TO_WATCH,
    advance::needs_advance_notice,
    late_at,
    occasions::open,
    settings::SEND_NOTICES,
    shared_events::{MailingEvent, TemplateStopEvent},
    template_stop,
    topic::Topic,
};
use crate::domain::{Policy, PolicyStatus};
use engine::{
    Cache, Decision, Event, Executor, Facts, Family, Instant, Result, Stream, Tag,
    store::{Row, State},
};
use tokio_util::sync::CancellationToken;

const EVENTS_PER_PAGE: usize = 2048;

#[derive(Clone, PartialEq)]
struct Mailing {
    at: Instant,
    through: Option<Tag>,
    finished: bool,
}

impl Mailing {
    /// A further change starts it over.
    fn fold(stream: &Stream) -> Result<Option<Self>> {
        let mut mailing: Option<Self> = None;
        for member in stream.of() {
            mailing = match member?.1 {
                &MailingEvent::MailingFellDue { at } => Some(Self { at, through: None, finished: false }),
                MailingEvent::MailingProgressed { through } => {
                    mailing.map(|it| Self { through: Some(through.clone()), ..it })
                }
                MailingEvent::MailingFinished {} => mailing.map(|it| Self { finished: true, ..it }),
            };
        }
        Ok(mailing)
    }
}

pub fn mailing_row(stream: &Stream) -> Result<Option<Row>> {
    if stream.tag == TemplateStopEvent::subject() {
        return template_stop::row(stream);
    }
    Ok(Mailing::fold(stream)?.map(|Mailing { at, finished, .. }| {
        let row = Row { late_at: Some(late_at(at)), next: Some((TO_WATCH, at)), ..Row::new(NOTICES, at) };
        if finished { row.closed(State::Done) } else { row }
    }))
}

/// A page's notices and its progress are one decision, so that nobody is told twice after a crash.
pub(super) async fn open_notices(executor: &Executor, due: &[Tag], stop: &CancellationToken) -> Result<()> {
    if due.contains(&TemplateStopEvent::subject()) {
        template_stop::release(executor, stop).await?;
    }
    let subject = MailingEvent::subject();
    if !due.contains(&subject) {
        return Ok(());
    }
    let current = |facts: &Facts| Mailing::fold(&facts.stream(&subject)?);
    while let Some(mailing) = executor.view(current).await?.filter(|it| !it.finished && !stop.is_cancelled())
    {
        let page =
            executor.store.subjects_in_order("policy:", mailing.through.as_ref(), EVENTS_PER_PAGE).await?;
        let policies: Vec<Tag> = page.iter().map(|(policy, _)| policy.clone()).collect();
        let step = |facts: &Facts| match policies.last().filter(|_| facts.settings.is_on(&SEND_NOTICES)) {
            _ if current(facts)?.as_ref() != Some(&mailing) => Decision::nothing(),
            Some(last) => {
                let progressed = MailingEvent::MailingProgressed { through: last.clone() }.on(&subject);
                Decision::record(notices_for(facts, &policies)?.into_iter().chain([progressed]))
            }
            None => Decision::record([MailingEvent::MailingFinished {}.on(&subject)]),
        };
        let mut cache = Cache::default();
        cache.subjects.extend(page);
        executor.execute_in(&mut cache, &[step]).await?.remove(0)?;
    }
    Ok(())
}

fn notices_for(facts: &Facts, policies: &[Tag]) -> Result<Vec<Event>> {
    let streams = facts.streams(policies.iter().cloned())?;
    let debited = (streams.iter().filter_map(|stream| Policy::fold(stream).ok()?)).filter(|policy| {
        needs_advance_notice(facts, policy) && policy.standing(facts.today()) == PolicyStatus::InForce
    });
    // All are asked for before the first is needed, so that they come in one read.
    let opened: Vec<_> =
        debited.map(|policy| open(facts, Topic::Debits, &policy.id, None, facts.now)).collect();
    opened.into_iter().filter_map(Result::transpose).collect()
}
