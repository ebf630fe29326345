//! Taking a notice one step on, and recording what the mail server made of it.

use super::{
    NoticeRefusal,
    events::{Deadline, NoticeEvent, WithdrawnBecause},
    late_at,
    letter::{Content, content},
    notice,
    repeats::may_have_left,
    settings::SEND_NOTICES,
    state::{Notice, NoticeStage},
};
use crate::{
    domain::Retry,
    payments::{Delivery, Lease, MAILED_BEFORE_RESTORE, Mail, answer_window, retry_at},
    slice::{Outgoing, mail_to},
};
use chrono::TimeDelta;
use engine::{Decision, Event, Facts, Family, Reason, Result, Tag};

/// How soon a warning for a premium on hold is looked at again.
const DEFERRAL: TimeDelta = TimeDelta::days(7);

pub(super) fn step(facts: &Facts, subject: &Tag, lease: Lease) -> Result<Decision<Option<Outgoing>>> {
    use NoticeEvent::*;
    let (notice, now) = (notice(facts, subject)?, facts.now);
    let event = match notice.stage {
        NoticeStage::InFlight(at) if at <= now => {
            return Decision::with(
                failure(facts, &notice, Reason::new("mail_unanswered"), Retry::InHours),
                None,
            );
        }
        NoticeStage::Waiting(at) if at <= now => match content(facts, &notice)? {
            _ if !facts.settings.is_on(&SEND_NOTICES) => {
                NoticeWithdrawn { why: WithdrawnBecause::NoticesOff }
            }
            Err(why) => NoticeWithdrawn { why },
            Ok(content) if content.suspended => NoticeDeferred { until: now + DEFERRAL },
            Ok(content) => match mail(facts, &notice, &content, lease)? {
                Err(code) => NoticeEscalated { reason: Reason::new(code) },
                Ok(_) if may_have_left(facts, &notice)? => {
                    NoticeEscalated { reason: Reason::new(MAILED_BEFORE_RESTORE) }
                }
                Ok(mail) => {
                    let (attempt, deadline) = (notice.attempt + 1, content.deadline);
                    let requested =
                        NoticeRequested { attempt, given_up_at: now + answer_window(facts) }.on(subject);
                    let subject = subject.clone();
                    let record = Box::new(move |facts: &Facts, delivery| {
                        record(facts, &subject, attempt, deadline, delivery)
                    });
                    return Decision::with([requested], Some(Outgoing { mail, record }));
                }
            },
        },
        NoticeStage::Warned(at) if at <= now => match content(facts, &notice)? {
            Err(why) => NoticeWithdrawn { why },
            Ok(_) => LapseDeadlinePassed { late_at: late_at(now + TimeDelta::days(6)) },
        },
        _ => return Err(NoticeRefusal::NoticeNotDue.into()),
    };
    Decision::with([event.on(subject)], None)
}

/// The mail, or the reason code for why there can be none.
fn mail(
    facts: &Facts,
    notice: &Notice,
    content: &Content,
    lease: Lease,
) -> Result<Result<Mail, &'static str>> {
    let Ok(wording) = content.wording(facts, notice.topic)? else { return Ok(Err("template_failed")) };
    let key = format!("{} {}", notice.subject, notice.round);
    Ok(mail_to(facts, content.person, &key, (wording.subject, wording.body), lease))
}

fn failure(facts: &Facts, notice: &Notice, reason: Reason, retry: Retry) -> Vec<Event> {
    let retry_at = retry_at(facts, retry, notice.failures + 1);
    let escalation = retry_at.is_none().then(|| NoticeEvent::NoticeEscalated { reason: reason.clone() });
    let events = [NoticeEvent::NoticeAttemptFailed { reason, retry_at }].into_iter().chain(escalation);
    events.map(|event| event.on(&notice.subject)).collect()
}

fn record(
    facts: &Facts,
    subject: &Tag,
    attempt: u32,
    deadline: Option<Deadline>,
    delivery: Delivery,
) -> Result<Decision> {
    let notice = notice(facts, subject)?;
    let event = match delivery {
        // The notice fell due again, or the attempt was given up. Either way another mail will follow.
        _ if notice.attempt != attempt || !matches!(notice.stage, NoticeStage::InFlight(_)) => {
            return Decision::nothing();
        }
        Delivery::Accepted => NoticeEvent::NoticeSent { deadline },
        Delivery::NotTried(reason) => NoticeEvent::NoticeGivenBack { reason, at: facts.now },
        Delivery::Failed(reason, retry) => return Decision::record(failure(facts, &notice, reason, retry)),
    };
    Decision::record([event.on(subject)])
}
