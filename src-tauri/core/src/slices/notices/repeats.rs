//! A mail server cannot be asked what it took, so after a restore a notice that may have left goes to a person.

use super::{
    NOTIFYING, events::NoticeEvent, ladder::warn_at, shared_events::MailingEvent, state::Notice, topic::Topic,
};
use crate::{
    domain::{KnownRestores, Restore, SettingsEvent, SubjectIds},
    payments::TransferFacts,
};
use chrono::TimeDelta;
use engine::{Facts, Position, Result, Settings, Tag};

/// A payment report within this time of a restore may repeat one from the gap.
const CATCHING_UP: TimeDelta = TimeDelta::days(30);

pub(super) fn may_have_left(facts: &Facts, notice: &Notice) -> Result<bool> {
    if facts.settings.restores().is_empty() {
        return Ok(false);
    }
    let (mut opened, mut cleared) = (0, 0);
    for member in facts.stream(&notice.subject)?.of::<NoticeEvent>() {
        match member? {
            (
                event,
                NoticeEvent::NoticeFellDue { .. }
                | NoticeEvent::NoticeFellDueAgain { .. }
                | NoticeEvent::FormalNoticeFellDue { .. },
            ) => opened = event.position,
            (event, NoticeEvent::NoticeRetried { .. } | NoticeEvent::NoticeRequested { .. }) => {
                cleared = event.position
            }
            _ => {}
        }
    }
    let is_by_the_calendar = matches!(notice.topic, Topic::FormalNotice | Topic::Statement);
    for restore in facts.settings.restores().iter().filter(|restore| cleared < restore.position.max(opened)) {
        let in_doubt = match &notice.about {
            _ if opened < restore.position || is_by_the_calendar => notice.due_at <= restore.noticed_at,
            Some(payment) if !matches!(notice.topic, Topic::Debits | Topic::Instalments) => {
                is_old_news(facts, notice, payment, restore)?
            }
            // What people enter before they resume counts as entered again.
            _ => {
                let resumed = resumed_after(facts, restore)?;
                opened < resumed || is_of_old_mailing(facts, opened, resumed)?
            }
        };
        if in_doubt {
            return Ok(true);
        }
    }
    Ok(false)
}

fn resumed_after(facts: &Facts, restore: &Restore) -> Result<Position> {
    let resumed = facts.stream(&Settings::subject())?.of().flatten().find(|(event, happened)| {
        event.position > restore.position
            && matches!(happened, SettingsEvent::AutomationResumed { automation: NOTIFYING })
    });
    Ok(resumed.map_or(Position::MAX, |(event, _)| event.position))
}

/// Whether it tells of an attempt that was made before the restore.
fn is_old_news(facts: &Facts, notice: &Notice, payment: &Tag, restore: &Restore) -> Result<bool> {
    let (stream, transfer) = (facts.stream(payment)?, facts.transfer(payment)?);
    if notice.topic == Topic::LapseWarning && warn_at(facts, &transfer)? > restore.noticed_at {
        return Ok(false);
    }
    // One that was refused before any attempt, as for lack of an account, was refused in the gap too.
    let Some(last) = transfer.attempts.last() else {
        return Ok(payment.period().is_some_and(|period| period <= restore.through)
            && notice.due_at <= restore.noticed_at + CATCHING_UP);
    };
    let made_before = last.request < restore.position || last.is_recovered(&stream);
    Ok(made_before && notice.due_at <= last.at.max(restore.noticed_at) + CATCHING_UP)
}

/// Whether a mailing opened it that was called for before notices were resumed. A mailing notes its progress
/// right after each page of notices.
fn is_of_old_mailing(facts: &Facts, opened: Position, resumed: Position) -> Result<bool> {
    let mut called_for = None;
    for member in facts.stream(&MailingEvent::subject())?.of::<MailingEvent>() {
        match member? {
            (event, happened) if event.position > opened => {
                let is_its_own = matches!(happened, MailingEvent::MailingProgressed { .. });
                return Ok(is_its_own && called_for.is_some_and(|position| position < resumed));
            }
            (event, MailingEvent::MailingFellDue { .. }) => called_for = Some(event.position),
            _ => {}
        }
    }
    Ok(false)
}
