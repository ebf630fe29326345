//! Stopping a method, and keeping premiums from it.

use super::{
    applies,
    mandates::has_expired,
    method::{MANDATE_EXPIRED, Payer, PaymentMethod, Stop, StopEvent},
    payer,
};
use crate::{
    domain::{
        Explained, Person, Policy, PolicyEvent, PolicyFacts, Record, StoppedBy, Stops, SubjectIds, iban_term,
        mandate_term, refunds_the_method,
    },
    payments::{
        bank,
        facts::TransferFacts,
        sending::Veto,
        transfer::{Attempt, Direction, Stage, Transfer, TransferEvent},
    },
};
use engine::{Event, Facts, Family, KeyedEvents, Reason, RecordId, Result, Tag};

/// How many of the policies that share a method note its stop at once. Any others do so when a premium falls due.
const NOTED_AT_ONCE_MAX: usize = 20;

/// The stop on the method that a policy pays with now.
pub fn stop_of(facts: &Facts, policy: &Policy) -> Result<Option<Stop>> {
    stop_for(facts, policy, facts.person(policy.record)?)
}

/// The stop on the method that a policy would pay with, were this its person.
pub fn stop_for(facts: &Facts, policy: &Policy, person: Option<&Person>) -> Result<Option<Stop>> {
    let payer = person.and_then(|person| payer(facts, policy, person));
    Ok(payer.map(|payer| stops_on(facts, payer)).transpose()?.and_then(|stops| stops.into_iter().next()))
}

/// Why a person must check a payout to this account: a debit showed it to be closed or wrong, or its holder dead.
pub fn unfit_for_payout(facts: &Facts, payout: &Transfer, account: RecordId) -> Result<Option<Reason>> {
    let Some(person) = facts.person(account)?.filter(|_| !refunds_the_method(payout.rail)) else {
        return Ok(None);
    };
    // A refund goes back under the mandate that paid. A claim has none, and is known by its account alone.
    let stops = stops_on(facts, Payer { policy: &payout.policy, person, rail: bank::format().rail })?;
    let is_unfit = |reason: &Reason| {
        matches!(&*reason.code, "account_closed" | "invalid_iban" | "holder_deceased")
            && !payout.overruled.contains(&reason.code)
    };
    Ok(stops.into_iter().map(|stop| stop.reason).find(is_unfit))
}

fn stops_on(facts: &Facts, payer: Payer) -> Result<Vec<Stop>> {
    let mut stops = Vec::new();
    for key in payer.keys(Stops::MethodAndAccount) {
        for subject in facts.subjects_by_key(key.0, key.group().tag())? {
            if let Some(stop) = Stop::fold(&facts.stream(subject)?)?
                && applies(facts, &stop, payer)?
            {
                stops.push(stop);
            }
        }
    }
    Ok(stops)
}

/// Asked before each request. No events mean that it may be sent.
fn hold_back(facts: &Facts, policy: &Policy, premium: &Transfer) -> Result<Vec<Event>> {
    // While an outcome is unknown, a resend keeps its account.
    let account = premium.open_attempt().map_or(policy.record, |open| open.account);
    let (Some(person), Some(rail)) = (facts.person(account)?, premium.route().or(facts.default_rail)) else {
        return Ok(Vec::new());
    };
    let payer = Payer { policy: &policy.id, person, rail };
    let stops = stops_on(facts, payer)?;
    let noted =
        stops.iter().find(|stop| policy.stop.as_ref().is_some_and(|noted| noted.stop == stop.subject));
    let (mut events, reason) = match noted.or(stops.first()) {
        Some(stop) => {
            let (events, waits) = join(facts, stop, policy, premium)?;
            if waits {
                return Ok(events);
            }
            (events, stop.reason.clone())
        }
        None if has_expired(facts, policy, payer, premium)? => {
            let reason = Reason::new(MANDATE_EXPIRED);
            (open(facts, payer, account, premium, None, &reason)?, reason)
        }
        None => return Ok(Vec::new()),
    };
    events.push(premium.escalation(reason).on(&premium.subject));
    Ok(events)
}

/// `premium` is as it will be once the answer is recorded.
pub fn after_final_answer(
    facts: &Facts,
    premium: &Transfer,
    attempt: &Attempt,
    reason: &Reason,
) -> Result<Vec<Event>> {
    let Some(person) = facts.person(attempt.account)?.filter(|_| reason.stops() != Stops::Nothing) else {
        return Ok(Vec::new());
    };
    let (policy, payer) =
        (facts.policy(&premium.policy)?, Payer { policy: &premium.policy, person, rail: attempt.rail });
    match stops_on(facts, payer)?.iter().find(|stop| stop.reason.code == reason.code) {
        None => open(facts, payer, attempt.account, premium, Some(attempt), reason),
        Some(stop) if premium.stage() == Stage::WithAPerson && stop.case != premium.subject => {
            let still_pays_so = stop_of(facts, &policy)?.is_some();
            Ok(if still_pays_so { join(facts, stop, &policy, premium)?.0 } else { Vec::new() })
        }
        Some(_) => Ok(Vec::new()),
    }
}

/// Puts a premium behind a stop's case, or makes it that case if there is none. Says whether it waits.
fn join(facts: &Facts, stop: &Stop, policy: &Policy, premium: &Transfer) -> Result<(Vec<Event>, bool)> {
    let waits = stop.case != premium.subject && facts.transfer(&stop.case)?.stage() == Stage::WithAPerson;
    let place = match waits {
        true => TransferEvent::Blocked { reason: stop.reason.clone() }.on(&premium.subject),
        false => StopEvent::PaymentMethodCaseMoved { premium: premium.subject.clone() }.on(&stop.subject),
    };
    Ok((note(policy, &stop.subject, &stop.reason).into_iter().chain([place]).collect(), waits))
}

fn note(policy: &Policy, stop: &Tag, reason: &Reason) -> Option<Event> {
    let by = StoppedBy { stop: stop.clone(), reason: reason.clone() };
    let is_news = policy.stop.as_deref() != Some(&by);
    is_news.then(|| PolicyEvent::PolicyPaymentStopped(by).on(&policy.id.tag()))
}

fn open(
    facts: &Facts,
    stopped: Payer,
    account: RecordId,
    premium: &Transfer,
    attempt: Option<&Attempt>,
    reason: &Reason,
) -> Result<Vec<Event>> {
    let sent_on = facts.settings.day(attempt.map_or(facts.now, |attempt| attempt.at));
    let version = facts.stream(&premium.subject)?.version();
    let stop = Tag::new("stop", &format!("{}-{version}", premium.subject.id()));
    let opening = StopEvent::PaymentMethodStopped {
        policy: premium.policy.clone(),
        premium: premium.subject.clone(),
        attempt: attempt.map(|attempt| attempt.number),
        sent_on,
        account,
        rail: stopped.rail,
        reason: reason.clone(),
        group: stopped.keys(reason.stops()).next().expect("every method has a key").group(),
    };
    let sharing = match stopped.method() {
        PaymentMethod::Mandate { id, .. } if reason.stops() == Stops::Method => {
            facts.subjects_by_term(&mandate_term(id))?
        }
        PaymentMethod::Mandate { iban, .. } | PaymentMethod::Account(iban) => {
            facts.subjects_by_term(&iban_term(iban.as_str()))?
        }
        PaymentMethod::Saved(_) | PaymentMethod::OnFile(_) => &[],
    };
    let own = premium.policy.tag();
    let others = sharing.iter().filter(|subject| subject.kind() == "policy" && **subject != own);
    let streams = facts.streams([own.clone()].into_iter().chain(others.take(NOTED_AT_ONCE_MAX).cloned()))?;
    let policies: Vec<Policy> = streams.iter().filter_map(|stream| Policy::fold(stream).ok()?).collect();
    let people: Vec<_> = policies.iter().map(|policy| facts.person(policy.record)).collect();
    let mut events = vec![opening.on(&stop)];
    for (policy, person) in policies.iter().zip(people) {
        let is_hit = person?.and_then(|person| payer(facts, policy, person));
        let is_hit = is_hit.is_some_and(|payer| stopped.answers_for(payer, reason, sent_on));
        if is_hit && policy.stop.is_none() && policy.cancellation.is_none() {
            events.extend(note(policy, &stop, reason));
        }
    }
    Ok(events)
}

/// Every request asks whether its method is stopped, and a method's id may be in no tag.
pub fn stops_by_method() -> KeyedEvents {
    KeyedEvents {
        register: Stop::register(),
        record: |event| match event.get() {
            Ok(Some(StopEvent::PaymentMethodStopped { account, .. })) => Some(*account),
            _ => None,
        },
        keys: |event, record| match (event.get(), Record::of(record).person.as_deref()) {
            (Ok(Some(StopEvent::PaymentMethodStopped { policy, rail, reason, .. })), Some(person)) => {
                Payer { policy, person, rail: *rail }.keys(reason.stops()).map(|key| key.0).collect()
            }
            _ => Vec::new(),
        },
    }
}

pub const STOPPED_METHODS: &[Veto] = &[
    Veto {
        direction: Direction::Collect,
        objects: |facts, premium, _| {
            Ok(Some(hold_back(facts, &facts.policy(&premium.policy)?, premium)?)
                .filter(|events| !events.is_empty()))
        },
    },
    Veto {
        direction: Direction::PayOut,
        objects: |facts, payout, account| {
            if payout.open_attempt().is_some() {
                return Ok(None);
            }
            let reason = unfit_for_payout(facts, payout, account)?;
            Ok(reason.map(|reason| vec![payout.escalation(reason).on(&payout.subject)]))
        },
    },
];
