//! Taking a notice one step on, and recording what the mail server made of it.

use super::{
    NoticeRefusal,
    advance::first_debit_day,
    bounces::{mail_key, mail_tag},
    content::{Content, content},
    events::{Deadline, NoticeEvent, PostedBecause, WithdrawnBecause},
    instalments, ladder,
    letter::{Letter, has_a_postal_address},
    notice,
    repeats::may_have_left,
    settings::{SEND_NOTICES, WARN_BY, for_holder},
    state::{Notice, NoticeStage},
    template_stop,
    topic::Topic,
};
use crate::{
    domain::{PolicyFacts, Retry},
    payments::{Delivery, Lease, MAILED_BEFORE_RESTORE, answer_window, retry_at},
    slice::{Outgoing, mail_to},
};
use chrono::TimeDelta;
use engine::{Date, Decision, Event, Facts, Family, Reason, Result, Tag, deadline};

/// How soon a warning for a premium on hold is looked at again.
const DEFERRAL: TimeDelta = TimeDelta::days(7);
/// A letter that waits from Friday until Monday is not late.
const HOURS_TO_POST: i64 = 4 * 24;

pub(super) fn step(facts: &Facts, subject: &Tag, lease: Lease) -> Result<Decision<Option<Outgoing>>> {
    let (notice, now) = (notice(facts, subject)?, facts.now);
    let events = match notice.stage {
        NoticeStage::InFlight(at) if at <= now => {
            failure(facts, &notice, Reason::new("mail_unanswered"), Retry::InHours)?
        }
        NoticeStage::Waiting(at) if at <= now => match draft(facts, &notice)? {
            Ok((content, letter)) => return dispatch(facts, &notice, content, letter, lease),
            Err(instead) => instead,
        },
        NoticeStage::Warned(at) | NoticeStage::InInstalments(at) if at <= now => {
            match content(facts, &notice)? {
                Err(why) => vec![NoticeEvent::NoticeWithdrawn { why }.on(subject)],
                Ok(_) if notice.stage == NoticeStage::InInstalments(at) => {
                    instalments::check(facts, &notice)?
                }
                Ok(_) => vec![ladder::next_stage(facts, &notice, at).on(subject)],
            }
        }
        _ => return Err(NoticeRefusal::NoticeNotDue.into()),
    };
    Decision::with(events, None)
}

/// The letter as it would go today, or the events that say why it does not.
pub(super) fn draft<'a>(
    facts: &Facts<'a>,
    notice: &Notice,
) -> Result<Result<(Content<'a>, Letter), Vec<Event>>> {
    use NoticeEvent::*;
    let event = match content(facts, notice)? {
        _ if !facts.settings.is_on(&SEND_NOTICES) => NoticeWithdrawn { why: WithdrawnBecause::NoticesOff },
        Err(why) => NoticeWithdrawn { why },
        Ok(_) if notice.is_a_ladder() && ladder::is_overtaken(facts, notice)? => {
            NoticeWithdrawn { why: WithdrawnBecause::InAnotherLetter }
        }
        Ok(content) if content.suspended => NoticeDeferred { until: facts.now + DEFERRAL },
        Ok(_) if may_have_left(facts, notice)? => {
            NoticeEscalated { reason: Reason::new(MAILED_BEFORE_RESTORE) }
        }
        Ok(content) => match Letter::write(facts, &content) {
            Ok(letter) => return Ok(Ok((content, letter))),
            Err(_) => return template_stop::wait(facts, notice, content.language).map(Err),
        },
    };
    Ok(Err(vec![event.on(&notice.subject)]))
}

fn dispatch(
    facts: &Facts,
    notice: &Notice,
    content: Content,
    letter: Letter,
    lease: Lease,
) -> Result<Decision<Option<Outgoing>>> {
    let (person, subject) = (content.person, notice.subject.clone());
    let (can_be_posted, words) = (has_a_postal_address(person), (letter.subject.clone(), letter.text()));
    let is_chosen =
        notice.topic == Topic::LapseWarning && for_holder(&facts.settings, &WARN_BY, Some(person)) == "post";
    let mail = match notice.by_post {
        Some(PostedBecause::Bounced) => Err((PostedBecause::Bounced, "email_bounced")),
        Some(why) => Err((why, "no_postal_address")),
        None if is_chosen && can_be_posted => Err((PostedBecause::Chosen, "no_postal_address")),
        None => mail_to(facts, person, &mail_key(notice), words, lease)
            .map_err(|code| (PostedBecause::NoEmail, code)),
    };
    let mail = match mail {
        Ok(mail) => mail,
        Err((why, _)) if can_be_posted => {
            return Decision::with([to_the_post(facts, notice, why).on(&subject)], None);
        }
        Err((_, code)) => {
            return Decision::with(
                [NoticeEvent::NoticeEscalated { reason: Reason::new(code) }.on(&subject)],
                None,
            );
        }
    };
    let attempt = notice.attempt + 1;
    let mut requested =
        NoticeEvent::NoticeRequested { attempt, given_up_at: facts.now + answer_window(facts) }.on(&subject);
    requested.tags.push(mail_tag(&mail.id));
    let letter = Letter { email: person.email.clone(), ..letter };
    let sending = Sending {
        subject,
        attempt,
        deadline: content.deadline,
        debits_from: debits_from(facts, notice),
        letter,
    };
    let record = Box::new(move |facts: &Facts, delivery| sending.record(facts, delivery));
    Decision::with([requested], Some(Outgoing { mail, record }))
}

/// For an advance notice that goes out today.
pub(super) fn debits_from(facts: &Facts, notice: &Notice) -> Option<Date> {
    (notice.topic == Topic::Debits && notice.about.is_none()).then(|| first_debit_day(facts))
}

fn to_the_post(facts: &Facts, notice: &Notice, why: PostedBecause) -> NoticeEvent {
    NoticeEvent::NoticeLeftToThePost { why, late_at: notice.late_at.max(deadline(facts.now, HOURS_TO_POST)) }
}

/// What email cannot do is left to the post, or without an address, to a person.
fn failure(facts: &Facts, notice: &Notice, reason: Reason, retry: Retry) -> Result<Vec<Event>> {
    let retry_at = retry_at(facts, retry, notice.failures + 1);
    let can_be_posted = facts.person(facts.policy(&notice.policy)?.record)?.is_some_and(has_a_postal_address);
    let instead = retry_at.is_none().then(|| match can_be_posted {
        true => to_the_post(facts, notice, PostedBecause::EmailFailed),
        false => NoticeEvent::NoticeEscalated { reason: reason.clone() },
    });
    let events = [NoticeEvent::NoticeAttemptFailed { reason, retry_at }].into_iter().chain(instead);
    Ok(events.map(|event| event.on(&notice.subject)).collect())
}

struct Sending {
    subject: Tag,
    attempt: u32,
    deadline: Option<Deadline>,
    debits_from: Option<Date>,
    letter: Letter,
}

impl Sending {
    fn record(&self, facts: &Facts, delivery: Delivery) -> Result<Decision> {
        let (notice, subject) = (notice(facts, &self.subject)?, &self.subject);
        match delivery {
            // The notice fell due again, bounced, or its attempt was given up. Either way something else will follow.
            _ if notice.attempt != self.attempt || !matches!(notice.stage, NoticeStage::InFlight(_)) => {
                Decision::nothing()
            }
            Delivery::Accepted => {
                let sent = NoticeEvent::NoticeSent {
                    deadline: self.deadline.clone(),
                    debits_from: self.debits_from,
                };
                Decision::record([sent.on(subject).with(self.letter.record())])
            }
            Delivery::NotTried(reason) => {
                Decision::record([NoticeEvent::NoticeGivenBack { reason, at: facts.now }.on(subject)])
            }
            Delivery::Failed(reason, retry) => Decision::record(failure(facts, &notice, reason, retry)?),
        }
    }
}
