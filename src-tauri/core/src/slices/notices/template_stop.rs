//! A template that fails is one case. The notices that need it wait, and all go on once it is mended.

use super::{
    NOTICES, TO_WATCH,
    events::NoticeEvent,
    late_at, notice,
    post::waiting_for,
    shared_events::TemplateStopEvent,
    state::{Notice, NoticeStage},
};
use crate::domain::Language;
use engine::{
    Decision, Event, Executor, Facts, Family, Reason, Result, Stream,
    store::{Row, State},
};
use tokio_util::sync::CancellationToken;

pub(super) const AWAITS_TEMPLATE: &str = "awaits_template";
const NOTICES_PER_PAGE: usize = 1000;

fn latest<'a>(stream: &Stream<'a>) -> Result<Option<&'a TemplateStopEvent>> {
    Ok(stream.of().last().transpose()?.map(|(_, happened)| happened))
}

fn current<'a>(facts: &Facts<'a>) -> Result<Option<&'a TemplateStopEvent>> {
    latest(&facts.stream(&TemplateStopEvent::subject())?)
}

fn is_stopped(facts: &Facts) -> Result<bool> {
    Ok(matches!(current(facts)?, Some(TemplateStopEvent::TemplateFailed { .. })))
}

pub(super) fn wait(facts: &Facts, notice: &Notice, language: Language) -> Result<Vec<Event>> {
    let (topic, policy) = (notice.topic, notice.policy.clone());
    let failed = TemplateStopEvent::TemplateFailed { topic, language, policy, at: facts.now };
    let failed = (!is_stopped(facts)?).then(|| failed.on(&TemplateStopEvent::subject()));
    Ok([NoticeEvent::NoticeAwaitsTemplate {}.on(&notice.subject)].into_iter().chain(failed).collect())
}

/// The event that ends the case, if there is one.
pub(super) fn mend(facts: &Facts) -> Result<Option<Event>> {
    let mended = TemplateStopEvent::TemplateMended { at: facts.now };
    Ok(is_stopped(facts)?.then(|| mended.on(&TemplateStopEvent::subject())))
}

pub(super) fn row(stream: &Stream) -> Result<Option<Row>> {
    let opened = |at| Row { late_at: Some(late_at(at)), ..Row::new(NOTICES, at) };
    Ok(latest(stream)?.map(|happened| match *happened {
        TemplateStopEvent::TemplateFailed { at, .. } => {
            opened(at).with_a_person(Reason::new("template_failed"))
        }
        TemplateStopEvent::TemplateMended { at } => Row { next: Some((TO_WATCH, at)), ..opened(at) },
        TemplateStopEvent::TemplateStopEnded { at } => opened(at).closed(State::Done),
    }))
}

/// It stops if a template fails again, and starts over when that is mended.
pub(super) async fn release(executor: &Executor, stop: &CancellationToken) -> Result<()> {
    let subject = TemplateStopEvent::subject();
    let version = |facts: &Facts| match current(facts)? {
        Some(TemplateStopEvent::TemplateMended { .. }) => Ok(Some(facts.stream(&subject)?.version())),
        _ => Ok(None),
    };
    while let Some(seen) = executor.view(version).await?.filter(|_| !stop.is_cancelled()) {
        let waiting = waiting_for(executor, &[AWAITS_TEMPLATE], NOTICES_PER_PAGE).await?;
        let step = |facts: &Facts| {
            let notices = Vec::from_iter(waiting.iter().map(|subject| notice(facts, subject)));
            let parked = notices.into_iter().flatten().filter(|it| it.stage == NoticeStage::AwaitsTemplate);
            let ended = waiting
                .is_empty()
                .then(|| TemplateStopEvent::TemplateStopEnded { at: facts.now }.on(&subject));
            let events = parked.map(|it| NoticeEvent::NoticeTakenUpAgain { at: facts.now }.on(&it.subject));
            let events = Vec::from_iter(events.chain(ended));
            let goes_on = version(facts)? == Some(seen) && !events.is_empty();
            Decision::with(events.into_iter().filter(|_| goes_on), goes_on)
        };
        if !executor.execute(step).await? {
            break;
        }
    }
    Ok(())
}
