//! When an account is compared: after every change of terms, and whenever a balance can be put to use.

use super::{
    compare,
    events::{ArrivalEvent, CreditEvent, DifferenceEvent},
};
use crate::{
    domain::{AccountEvent, Explained, Policy, PolicyEvent, PolicyFacts, PolicyId, SubjectIds},
    payments::{Transfer, TransferEvent, TransferFacts},
};
use chrono::Days;
use engine::{CaseEvent, Currency, Event, Facts, Family, Money, RecordId, Result, Stream, Tag};

pub(super) fn after_any_change(facts: &Facts, decided: &[Event]) -> Result<Vec<Event>> {
    let (mut events, mut seen) = (Vec::new(), Vec::new());
    for event in decided {
        match event.subject.kind() {
            "policy" if !seen.contains(&&event.subject) && bears_on_the_account(event) => {
                seen.push(&event.subject);
                let Some(policy) = event.subject.policy() else { continue };
                if needs_comparing(facts, &policy, decided)? {
                    events.extend(compare_after(facts, &policy, decided, &events)?);
                }
            }
            "collection" | "payout" if frees_a_balance(event) => {
                // An account that cannot be read must not keep what a rail has said from being recorded.
                events.extend(after_a_payment(facts, &event.subject, decided, &events).unwrap_or_default());
            }
            "credit" => events.extend(closed_by_hand(facts, event)?),
            _ => {}
        }
    }
    Ok(events)
}

fn compare_after(facts: &Facts, policy: &PolicyId, decided: &[Event], more: &[Event]) -> Result<Vec<Event>> {
    match more.is_empty() {
        true => compare(facts, policy, decided),
        false => compare(facts, policy, &[decided, more].concat()),
    }
}

fn bears_on_the_account(event: &Event) -> bool {
    use PolicyEvent::*;
    let changes_terms = matches!(
        event.get(),
        Ok(Some(
            PolicyPremiumChanged { .. }
                | PolicyTermsChanged { .. }
                | PolicyLapsed { .. }
                | PolicyReinstated { .. }
                | PolicyEnded { .. }
                | PolicyEndOverruled { .. }
                | PolicyholderDied {}
                | PolicyCancelledInCoolingOff { .. }
        ))
    );
    changes_terms || is_entry(event)
}

fn is_entry(event: &Event) -> bool {
    use AccountEvent::*;
    matches!(
        event.get(),
        Ok(Some(ChargeAdded { .. } | CreditAdded { .. } | ReturnFeePassedOn { .. } | ReceiptCredited { .. }))
    )
}

/// False for the changes that whole books get at once and that leave the past alone: a premium for instalments that
/// are still to be billed, and a later `paid_until`. They then cost the same however old the store is.
pub(super) fn needs_comparing(facts: &Facts, id: &PolicyId, decided: &[Event]) -> Result<bool> {
    let stream = facts.stream(&id.tag())?;
    // A policy is compared as it is issued.
    let Some((before, after)) = Policy::fold(&stream)?.zip(Policy::fold(&stream.followed_by(decided))?)
    else {
        return Ok(false);
    };
    let standing = |it: &Policy| {
        let closed = (it.lapsed, it.died, it.cancellation.is_some());
        (it.terms.starts_on, it.terms.currency, it.last_day(), closed, it.balance_cents)
    };
    let (paid_before, paid) = (before.terms.paid_until, after.terms.paid_until);
    if standing(&before) != standing(&after)
        || before.undated.is_some()
        || after.undated.is_some()
        || paid < paid_before
    {
        return Ok(true);
    }
    let repriced_from = before.rates.first_difference(&after.rates);
    if repriced_from.is_none() && paid == paid_before {
        return Ok(false);
    } else if before.rescheduled || before.balance_cents < 0 {
        return Ok(true);
    }
    let schedule = facts.schedule()?;
    let Some(ahead) = schedule.first_ahead() else { return Ok(false) };
    if repriced_from.is_some_and(|day| day < before.first_day_from(ahead)) {
        return Ok(true);
    } else if paid == paid_before {
        return Ok(false);
    }
    // The first `paid_until` also moves the day on which Owed takes over.
    let Some(paid_before) = paid_before else { return Ok(true) };
    let first = before.period_of(paid_before + Days::new(1));
    let row = facts.stream(&DifferenceEvent::subject(id));
    let collections =
        facts.streams(schedule.started().filter(|it| *it >= first).map(|it| id.collection(it)))?;
    let is_listed = |stream| matches!(ArrivalEvent::latest(stream), Ok(Some(it)) if it.awaits_an_admin());
    Ok(!DifferenceEvent::open(&row?)?.is_empty() || collections.iter().any(is_listed))
}

/// A payment is not among these, as a run records them by the million. A refund that waits for one looks for itself.
fn frees_a_balance(event: &Event) -> bool {
    use TransferEvent::*;
    matches!(
        event.get(),
        Ok(Some(
            AttemptFailed { .. }
                | Returned { .. }
                | PartlyReturned { .. }
                | GivenBack { .. }
                | StatedNotPaid { .. }
                | Traced { .. }
                | SettledElsewhere {}
                | WrittenOff {}
                | Withdrawn { .. }
                | PayBackOrdered(_)
        ))
    )
}

fn after_a_payment(facts: &Facts, subject: &Tag, decided: &[Event], more: &[Event]) -> Result<Vec<Event>> {
    let Some(transfer) = Transfer::fold(&facts.stream(subject)?.followed_by(decided))? else {
        return Ok(Vec::new());
    };
    let has_entries = facts.stream(&transfer.policy.tag())?.of::<AccountEvent>().next().is_some();
    // A pay-back that is called off no longer stands in for a credit.
    match has_entries || transfer.premium.is_some() {
        true => compare_after(facts, &transfer.policy, decided, more),
        false => Ok(Vec::new()),
    }
}

fn closed_by_hand(facts: &Facts, event: &Event) -> Result<Option<Event>> {
    let written_off = match event.get()? {
        Some(CaseEvent::CaseSettledElsewhere {}) => false,
        Some(CaseEvent::CaseWrittenOff {}) => true,
        _ => return Ok(None),
    };
    let open = CreditEvent::open(&facts.stream(&event.subject)?)?;
    Ok(open.map(|(policy, amount, _)| AccountEvent::CreditClosed { amount, written_off }.on(&policy.tag())))
}

/// No premium leaves while a credit could go against it. So a bank file that has not left is written anew.
pub(super) fn veto(facts: &Facts, premium: &Transfer, _: RecordId) -> Result<Option<Vec<Event>>> {
    let policy = facts.policy(&premium.policy)?;
    let has_credit = policy.balance_cents < 0 && premium.amount.currency == policy.terms.currency;
    // A store of 0.1.0 may not have been compared yet.
    let outlasts = policy.last_day().zip(premium.cover).is_some_and(|(last, cover)| last < cover.to);
    if !(has_credit || outlasts) || premium.open_attempt().is_some() {
        return Ok(None);
    }
    let events = compare(facts, &policy.id, &[])?;
    let is_in_a_file = facts.transfer(&premium.subject)?.open_attempt().is_some();
    Ok((!events.is_empty() || (has_credit && is_in_a_file)).then_some(events))
}

/// A return that is our fault or a bank's costs the holder nothing.
pub(super) fn pass_on_fees(facts: &Facts, decided: &[Event]) -> Result<Vec<Event>> {
    use TransferEvent::*;
    let mut events = Vec::new();
    for event in decided {
        let (
            Ok(Some(Returned { attempt, .. } | FeeCharged { attempt, .. } | ReasonGiven { attempt, .. })),
            Some(period),
        ) = (event.get(), event.subject.period())
        else {
            continue;
        };
        let stored = facts.stream(&event.subject)?;
        let Some(policy) = event.subject.policy().map(|id| facts.policy(&id)).transpose()? else { continue };
        let own = |stream: &Stream| holder_s_fee(stream, *attempt, policy.terms.currency);
        let amount = Money::new(own(&stored.followed_by(decided)) - own(&stored), policy.terms.currency);
        let passed_on = AccountEvent::ReturnFeePassedOn { period, amount }.on(&policy.id.tag());
        let is_new = events
            .iter()
            .all(|known: &Event| known.subject != passed_on.subject || known.data != passed_on.data);
        events.extend(
            (amount.cents > 0 && is_new && policy.cancellation.is_none() && !policy.erased)
                .then_some(passed_on),
        );
    }
    Ok(events)
}

/// The fees for an attempt, if its latest reason is the holder's to answer for. Fee and reason may come apart.
fn holder_s_fee(stream: &Stream, number: u32, currency: Currency) -> i64 {
    use TransferEvent::*;
    let (mut cents, mut is_theirs) = (0, false);
    for (_, happened) in stream.of::<TransferEvent>().flatten() {
        let (reason, fee) = match happened {
            Returned { attempt, reason, fee, .. } if *attempt == number => (Some(reason), *fee),
            ReasonGiven { attempt, reason, .. } if *attempt == number => (Some(reason), None),
            FeeCharged { attempt, fee } if *attempt == number => (None, Some(*fee)),
            _ => continue,
        };
        is_theirs = reason.map_or(is_theirs, |reason| reason.is_told_to_the_holder() == Some(true));
        cents += fee.filter(|fee| fee.currency == currency).map_or(0, |fee| fee.cents);
    }
    if is_theirs { cents } else { 0 }
}
