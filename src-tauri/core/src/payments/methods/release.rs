//! What frees the premiums behind a stopped method: another method on their policy, a person who retries the same
//! one, or the bank taking its answer back. If the case is closed instead, the oldest of them becomes the case.

use super::{
    MethodRefusal, applies,
    method::{MANDATE_EXPIRED, Payer, Stop, StopEvent},
    payer, stopped_payer,
};
use crate::{
    domain::{EventRecords, Policy, PolicyEvent, PolicyFacts, StoppedBy, SubjectIds},
    payments::{
        facts::TransferFacts,
        transfer::{Stage, Transfer, TransferEvent},
    },
};
use engine::{Event, Facts, Family, Handling, Money, Result, Stream, Tag};

/// The stops on which these events may bear. A premium that is paid at its first attempt costs no read.
pub(super) fn stops_touched(facts: &Facts, decided: &[Event], more: &[Event]) -> Result<Vec<Stop>> {
    use PolicyEvent::*;
    use TransferEvent::*;
    let mut stops: Vec<Stop> = Vec::new();
    for event in decided.iter().chain(more) {
        let ends_a_case = match event.get().ok().flatten() {
            Some(
                Adjusted { amount: Money { cents: 0, .. } }
                | Paid { .. }
                | Retried { .. }
                | SettledElsewhere {}
                | WrittenOff {}
                | Withdrawn { .. },
            ) => facts
                .stream(&event.subject)?
                .events
                .iter()
                .any(|earlier| matches!(earlier.get(), Ok(Some(Escalated { .. } | Blocked { .. })))),
            Some(_) => continue,
            None => false,
        };
        let changes_the_method = matches!(
            event.get().ok().flatten(),
            Some(PolicyAccountChanged { .. } | PolicyDetailsChanged { .. } | PolicyTermsChanged { .. })
        );
        let Some(policy) = event.subject.policy().filter(|_| ends_a_case || changes_the_method) else {
            continue;
        };
        let noted = facts.policy(&policy)?.stop.map(|noted| noted.stop);
        // A premium can be a stop's case although its own policy has moved on to another method.
        let answered = match ends_a_case {
            true => facts.tagged(&Stop::case_tag(&event.subject))?.events,
            false => Vec::new(),
        };
        for subject in noted.iter().chain(answered.iter().map(|event| &event.subject)) {
            if stops.iter().all(|stop| stop.subject != *subject) {
                stops.extend(Stop::fold(&facts.stream(subject)?)?.filter(|stop| !stop.resumed));
            }
        }
    }
    Ok(stops)
}

/// The facts as they will be once the decided events are stored.
struct After<'a> {
    facts: &'a Facts<'a>,
    decided: &'a [&'a Event],
}

impl<'a> After<'a> {
    fn of(&self, subject: &Tag) -> impl DoubleEndedIterator<Item = &'a Event> {
        self.decided.iter().copied().filter(move |event| event.subject == *subject)
    }

    fn stream(&self, before: &Stream<'a>) -> Stream<'a> {
        Stream::new(&before.tag, before.events.iter().copied().chain(self.of(&before.tag)))
    }

    /// Whether a policy will still pay with the stopped method.
    fn is_stopped(&self, stop: &Stop, subject: &Tag) -> Result<bool> {
        self.ask_of_payer(subject, |payer| applies(self.facts, stop, payer))
    }

    /// Whether a policy will pay from another account than the one that got the answer.
    fn has_moved(&self, stop: &Stop, subject: &Tag) -> Result<bool> {
        let stopped = stopped_payer(self.facts, stop)?;
        self.ask_of_payer(subject, |payer| Ok(stopped.is_some_and(|it| it.has_another_account_than(payer))))
    }

    fn ask_of_payer(&self, subject: &Tag, question: impl FnOnce(Payer) -> Result<bool>) -> Result<bool> {
        let stored = self.facts.stream(subject)?;
        let (Some(before), Some(after)) = (Policy::fold(&stored)?, Policy::fold(&self.stream(&stored))?)
        else {
            return Ok(false);
        };
        let corrected = self.of(subject).rev().find_map(|event| event.new_person());
        let person = corrected.or(self.facts.person(before.record)?);
        let payer = person.and_then(|person| payer(self.facts, &after, person));
        payer.map_or(Ok(false), question)
    }

    /// `Some` if the stop ends, because a person retried the same method or the return was reversed. The value says
    /// whether it resumes on another account.
    fn resumes(&self, stop: &Stop) -> Result<Option<bool>> {
        for event in self.decided {
            let is_postponed = || {
                self.of(&event.subject)
                    .any(|it| matches!(it.get(), Ok(Some(TransferEvent::Postponed { .. }))))
            };
            match (event.get()?, event.subject.policy()) {
                (Some(&TransferEvent::Paid { attempt, .. }), _)
                    if stop.answered == (event.subject.clone(), Some(attempt)) =>
                {
                    return Ok(Some(false));
                }
                (Some(TransferEvent::Retried { .. }), Some(policy))
                    if is_held_up_by(stop, &self.facts.transfer(&event.subject)?)
                        && !is_postponed()
                        && self.is_stopped(stop, &policy.tag())? =>
                {
                    if stop.reason.code == MANDATE_EXPIRED {
                        return Err(MethodRefusal::MandateExpired.into());
                    }
                    return self.has_moved(stop, &policy.tag()).map(Some);
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// Whether the decision may affect other premiums too. Closing one of thousands that wait does not.
    fn matters_to(&self, stop: &Stop) -> bool {
        self.decided.iter().any(|event| event.subject == stop.case || event.subject.kind() == "policy")
    }
}

fn is_held_up_by(stop: &Stop, premium: &Transfer) -> bool {
    let same_cause = premium.reason.as_ref().is_some_and(|reason| reason.code == stop.reason.code);
    premium.is_blocked() || (premium.stage() == Stage::WithAPerson && same_cause)
}

pub(super) fn review<'a>(facts: &'a Facts<'a>, stop: &Stop, decided: &'a [&'a Event]) -> Result<Vec<Event>> {
    let after = After { facts, decided };
    let resumed = after.resumes(stop)?;
    if resumed.is_none() && !after.matters_to(stop) {
        return Ok(Vec::new());
    }
    let (mut stop, mut events) = (stop.clone(), Vec::new());
    if let Some(on_another_account) = resumed {
        stop.resume(on_another_account);
        events.push(StopEvent::PaymentMethodResumed { on_another_account }.on(&stop.subject));
    }
    let stop = &stop;
    let noted = facts.tagged(&StoppedBy::policies_tag(&stop.subject))?;
    let mut subjects: Vec<Tag> = noted.events.iter().map(|event| event.subject.clone()).collect();
    subjects.sort_unstable();
    subjects.dedup();
    let policies = facts.streams(subjects)?.into_iter().filter_map(|stream| Policy::fold(&stream).ok()?);
    let policies: Vec<Policy> =
        policies.filter(|policy| policy.stop.as_ref().is_some_and(|it| it.stop == stop.subject)).collect();
    // All are asked for before the first is needed, so that they come in one read.
    let asked: Vec<_> = (policies.iter())
        .map(|policy| (after.is_stopped(stop, &policy.id.tag()), facts.collections_of(&policy.id)))
        .collect();

    let mut held_up: Vec<Transfer> = Vec::new();
    for (policy, (stopped, collections)) in policies.iter().zip(asked) {
        let free = stop.resumed || !stopped?;
        events.extend(free.then(|| PolicyEvent::PolicyPaymentResumed {}.on(&policy.id.tag())));
        for stream in collections?.iter().map(|stream| after.stream(stream)) {
            match Transfer::fold(&stream)?.filter(|premium| is_held_up_by(stop, premium)) {
                Some(premium) if free => events.extend(release(facts, &stream, &premium)?),
                premium => held_up.extend(premium),
            }
        }
    }
    held_up.sort_by_key(|premium| (premium.is_blocked(), premium.subject != stop.case, premium.due_at));
    if let Some(first) = held_up.first() {
        let (subject, premium) = (&first.subject, first.subject.clone());
        events.extend(
            (*subject != stop.case).then(|| StopEvent::PaymentMethodCaseMoved { premium }.on(&stop.subject)),
        );
        events.extend(first.is_blocked().then(|| first.escalation(stop.reason.clone()).on(subject)));
    }
    Ok(events)
}

/// A case stays with its person if its outcome is unknown or a write-off has been asked for.
fn release(facts: &Facts, stream: &Stream, premium: &Transfer) -> Result<Option<Event>> {
    let needs_a_person = premium.open_attempt().is_some() || Handling::fold(stream)?.keeps_processors_off();
    let event = match premium.is_blocked() {
        false if needs_a_person => return Ok(None),
        true if needs_a_person || premium.attempts_since_retry() == 0 => {
            TransferEvent::Released { at: facts.now }
        }
        _ => TransferEvent::Retried { at: facts.now },
    };
    Ok(Some(event.on(&premium.subject)))
}
