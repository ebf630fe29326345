//! Taking a notice one step on, and recording what the mail server made of it.
//!
//! A mail cannot be looked up, and a repeat does no harm, so one that got no answer is sent again.

use super::{
    NoticeRefusal,
    events::{Deadline, Moot, NoticeEvent},
    late_at,
    letter::{Content, content},
    notice,
    repeats::may_have_left,
    settings::{FROM, SEND_NOTICES},
    state::{Notice, NoticeStage},
    template::one_line,
};
use crate::{
    domain::{CREDITOR_NAME, Retry, email_address},
    payments::{Delivery, Lease, MAILED_BEFORE_RESTORE, Mail, answer_window, retry_at},
};
use chrono::TimeDelta;
use engine::{Command, Decision, Error, Event, Facts, Family, Reason, Result, Tag};
use lettre::message::Mailbox;
use sha2::{Digest, Sha256};

/// How soon a warning for a premium on hold is looked at again.
const DEFERRAL: TimeDelta = TimeDelta::days(7);

/// A request that is recorded, and may now be sent.
pub(super) struct Request {
    pub subject: Tag,
    attempt: u32,
    deadline: Option<Deadline>,
    pub mail: Mail,
}

pub(super) struct RequestNotice<'a> {
    pub subject: &'a Tag,
    pub lease: Lease,
}

impl Command for RequestNotice<'_> {
    type Outcome = Option<Request>;

    fn decide(&self, facts: &Facts) -> Result<Decision<Self::Outcome>> {
        use NoticeEvent::*;
        let (notice, now) = (notice(facts, self.subject)?, facts.now);
        let event = match notice.stage {
            NoticeStage::InFlight(at) if at <= now => {
                return Decision::with(
                    failure(facts, &notice, Reason::new("mail_unanswered"), Retry::InHours),
                    None,
                );
            }
            NoticeStage::Waiting(at) if at <= now => match content(facts, &notice)? {
                _ if !facts.settings.is_on(&SEND_NOTICES) => NoticeWithdrawn { why: Moot::NoticesOff },
                Err(why) => NoticeWithdrawn { why },
                Ok(content) if content.suspended => NoticeDeferred { until: now + DEFERRAL },
                Ok(content) => match self.request(facts, &notice, &content)? {
                    Err(code) => NoticeEscalated { reason: Reason::new(code) },
                    Ok(_) if may_have_left(facts, &notice)? => {
                        NoticeEscalated { reason: Reason::new(MAILED_BEFORE_RESTORE) }
                    }
                    Ok(request) => {
                        let (attempt, given_up_at) = (request.attempt, now + answer_window(facts));
                        return Decision::with(
                            [NoticeRequested { attempt, given_up_at }.on(self.subject)],
                            Some(request),
                        );
                    }
                },
            },
            NoticeStage::Warned(at) if at <= now => match content(facts, &notice)? {
                Err(why) => NoticeWithdrawn { why },
                Ok(_) => LapseDeadlinePassed { late_at: late_at(now + TimeDelta::days(6)) },
            },
            _ => return Err(NoticeRefusal::NoticeNotDue.into()),
        };
        Decision::with([event.on(self.subject)], None)
    }
}

impl RequestNotice<'_> {
    /// The mail, or the reason code for why there can be none.
    fn request(
        &self,
        facts: &Facts,
        notice: &Notice,
        content: &Content,
    ) -> Result<Result<Request, &'static str>> {
        let from = email_address(facts.settings.text(&FROM))
            .ok_or_else(|| Error::broken("InvalidSetting", "notices are on without a sender"))?;
        let (to, wording) =
            match (content.person.email.as_deref().map(email_address), content.wording(facts, notice.topic)?)
            {
                (None, _) => return Ok(Err("no_email")),
                (Some(None), _) => return Ok(Err("email_unusable")),
                (_, Err(_)) => return Ok(Err("template_failed")),
                (Some(Some(to)), Ok(wording)) => (to, wording),
            };
        let id = Sha256::digest(format!("{} {} {}", facts.settings.store_id, notice.subject, notice.round));
        let mail = Mail {
            id: hex::encode(&id[..16]),
            from: Mailbox::new(Some(facts.settings.text(&CREDITOR_NAME).into()), from),
            to: Mailbox::new(Some(one_line(&content.person.holder)), to),
            subject: wording.subject,
            body: wording.body,
            lease: self.lease,
        };
        Ok(Ok(Request {
            subject: notice.subject.clone(),
            attempt: notice.attempt + 1,
            deadline: content.deadline,
            mail,
        }))
    }
}

fn failure(facts: &Facts, notice: &Notice, reason: Reason, retry: Retry) -> Vec<Event> {
    let retry_at = retry_at(facts, retry, notice.failures + 1);
    let escalation = retry_at.is_none().then(|| NoticeEvent::NoticeEscalated { reason: reason.clone() });
    let events = [NoticeEvent::NoticeAttemptFailed { reason, retry_at }].into_iter().chain(escalation);
    events.map(|event| event.on(&notice.subject)).collect()
}

pub(super) struct RecordDelivery<'a> {
    pub request: &'a Request,
    pub delivery: Delivery,
}

impl Command for RecordDelivery<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let Request { ref subject, attempt, deadline, .. } = *self.request;
        let notice = notice(facts, subject)?;
        let event = match self.delivery.clone() {
            // There has been news since, or the attempt was given up, and either way another mail is to follow.
            _ if notice.attempt != attempt || !matches!(notice.stage, NoticeStage::InFlight(_)) => {
                return Decision::nothing();
            }
            Delivery::Accepted => NoticeEvent::NoticeSent { deadline },
            Delivery::NotTried(reason) => NoticeEvent::NoticeGivenBack { reason, at: facts.now },
            Delivery::Failed(reason, retry) => {
                return Decision::record(failure(facts, &notice, reason, retry));
            }
        };
        Decision::record([event.on(subject)])
    }
}
