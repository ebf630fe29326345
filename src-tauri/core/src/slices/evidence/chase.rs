//! Taking a request one step on, and recording what the mail server made of it.

use super::{
    DAYS_UNTIL, EvidenceRefusal, MAYBE_MAILED, NO_SENDER, NOT_RECEIVED, UNDELIVERED,
    events::EvidenceEvent::{self, *},
    state::{MAILS, Request, Stage},
};
use crate::{
    domain::{CREDITOR_NAME, KnownRestores, PolicyFacts, Retry},
    payments::{Delivery, Lease, Mail, answer_window, retry_at},
    slice::{MAIL_FROM, Outgoing, mail_to},
};
use chrono::TimeDelta;
use engine::{
    Context, Date, Decision, Event, Facts, Family, Instant, Reason, Result, Tag, day_in_words, local_time,
};

/// After a mail that left late, the next step waits at least this long, so that nobody gets two mails at once.
const DAYS_APART: i64 = 3;

pub fn step(facts: &Facts, subject: &Tag, lease: Lease) -> Result<Decision<Option<Outgoing>>> {
    let request = Request::of(facts, subject)?;
    let cause = match request.stage {
        _ if request.outcome.is_some() => return Err(EvidenceRefusal::ChaseNotDue.into()),
        Stage::InFlight(at) if at <= facts.now => {
            return Decision::with(
                failure(facts, subject, &request, Reason::new("mail_unanswered"), Retry::InHours),
                None,
            );
        }
        Stage::Waiting(at) if at <= facts.now => match mail(facts, subject, &request, lease)? {
            Err(cause) => cause,
            Ok(mail) => {
                let requested =
                    EvidenceMailRequested { given_up_at: facts.now + answer_window(facts) }.on(subject);
                let (subject, attempt) = (subject.clone(), request.attempts + 1);
                let record =
                    Box::new(move |facts: &Facts, delivery| record(facts, &subject, attempt, delivery));
                return Decision::with([requested], Some(Outgoing { mail, record }));
            }
        },
        _ => return Err(EvidenceRefusal::ChaseNotDue.into()),
    };
    Decision::with([escalated(cause).on(subject)], None)
}

pub fn escalated(cause: &str) -> EvidenceEvent {
    EvidenceChaseEscalated { reason: Reason::new(cause) }
}

/// The next mail, or the cause for which a person takes over instead.
fn mail(facts: &Facts, subject: &Tag, request: &Request, lease: Lease) -> Result<Result<Mail, &'static str>> {
    if request.mailed == MAILS {
        return Ok(Err(NOT_RECEIVED));
    } else if [MAIL_FROM, CREDITOR_NAME].iter().any(|needed| facts.settings.text(needed).is_empty()) {
        return Ok(Err(NO_SENDER));
    }
    // A mail server cannot be asked what it took in the time that a restore lost.
    let mut restores = facts.settings.restores().iter();
    if restores.any(|it| request.settled_by < it.position && request.step_due_at <= it.noticed_at) {
        return Ok(Err(MAYBE_MAILED));
    }
    let (party, wanted) = (facts.person(request.party), request.wanted(facts));
    let (Some(party), Some(wanted)) = (party?, wanted?) else { return Ok(Err(UNDELIVERED)) };
    let (id, reference, insurer) = (subject.name(), &request.reference, facts.settings.text(&CREDITOR_NAME));
    let (title, opening) = match request.first_mailed_on.map(day_in_words) {
        None => ("Request", format!("To go on with {reference}, we need the following from you:")),
        Some(day) => (
            "Reminder",
            format!("On {day} we asked for the following for {reference}. It has not reached us yet:"),
        ),
    };
    let body = format!(
        "Dear {},\n\n{opening}\n\n{wanted}\n\nPlease quote {id} when you send it.\n\nYours sincerely\n{insurer}\n",
        party.holder
    );
    // What is wanted may be medical, so it stays out of the subject line.
    let words = (format!("{title}: evidence for {reference} ({id})"), body);
    let key = format!("{subject} {} {}", request.round, request.mailed);
    Ok(mail_to(facts, party, &key, words, lease).map_err(|_| UNDELIVERED))
}

/// When the step after the mail of this number is due, if that mail leaves today.
pub fn next_step_at(context: &Context, number: usize, first_mailed_on: Option<Date>) -> Instant {
    let (days, today) = (|number: usize| context.settings.number(&DAYS_UNTIL[number - 1]), context.today());
    let planned = first_mailed_on.filter(|_| number > 1).unwrap_or(today) + TimeDelta::days(days(number));
    let gap = days(number) - if number > 1 { days(number - 1) } else { 0 };
    local_time(context.settings.zone, planned.max(today + TimeDelta::days(gap.clamp(1, DAYS_APART))), 0)
}

fn failure(facts: &Facts, subject: &Tag, request: &Request, reason: Reason, retry: Retry) -> Vec<Event> {
    let retry_at = retry_at(facts, retry, request.failures + 1);
    let escalation = retry_at.is_none().then(|| escalated(UNDELIVERED));
    [EvidenceMailFailed { reason, retry_at }].into_iter().chain(escalation).map(|it| it.on(subject)).collect()
}

/// The answer is recorded even if the request has closed meanwhile, since the mail has left all the same.
fn record(facts: &Facts, subject: &Tag, attempt: u32, delivery: Delivery) -> Result<Decision> {
    let request = Request::of(facts, subject)?;
    let event = match delivery {
        // The address was corrected since, or the attempt was given up, and either way another mail is to follow.
        _ if request.attempts != attempt || !matches!(request.stage, Stage::InFlight(_)) => {
            return Decision::nothing();
        }
        Delivery::Accepted => {
            let number = request.mailed + 1;
            EvidenceMailSent {
                number,
                on: facts.today(),
                next_at: next_step_at(facts, number, request.first_mailed_on),
            }
        }
        Delivery::NotTried(reason) => EvidenceMailGivenBack { reason, at: facts.now },
        Delivery::Failed(reason, retry) => {
            return Decision::record(failure(facts, subject, &request, reason, retry));
        }
    };
    Decision::record([event.on(subject)])
}
