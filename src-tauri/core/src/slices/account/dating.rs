//! From which day a new premium or frequency counts.

use super::ledger::{Account, BilledCover};
use crate::domain::{
    AccountEvent, Applies, Policy, PolicyEvent, PolicyFacts, Rate, Restated, Schedule, Terms,
};
use crate::payments::LostActsFacts;
use chrono::Days;
use engine::{Date, Event, Facts, Family, Money, Position, Refusal, Result, in_order};

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum RateRefusal {
    #[error("a new currency applies from the next instalment, and cannot be given a day")]
    DatedCurrency,
    #[error("the currency cannot change while the account has a balance of {0} beside its premiums")]
    BalanceInOldCurrency(Money),
}

impl Refusal for RateRefusal {}

/// The events by which a policy gets this premium and frequency. There are none if that is no news.
pub fn change_premium(
    facts: &Facts,
    policy: &Policy,
    terms: &Terms,
    effective_from: Option<Date>,
) -> Result<Vec<Event>> {
    let Terms { premium_cents, currency, frequency, starts_on, .. } = *terms;
    let (rate, known) = (terms.rate(), &policy.rates);
    let changed = |applies| {
        PolicyEvent::PolicyPremiumChanged { premium_cents, currency, frequency: Some(frequency), applies }
            .on(&policy.id.tag())
    };
    if currency != policy.terms.currency {
        return match (effective_from.filter(|day| *day > starts_on), policy.balance_cents) {
            (Some(_), _) => Err(RateRefusal::DatedCurrency.into()),
            (None, 0) => Ok(vec![changed(Some(Applies::FromTheStart))]),
            (None, cents) => {
                Err(RateRefusal::BalanceInOldCurrency(Money { cents, ..policy.terms.premium() }).into())
            }
        };
    }
    if effective_from.is_none()
        && (rate == known.latest() || known.restated(rate, None, facts.today()) == Some(Restated::Current))
    {
        return Ok(Vec::new());
    }
    let schedule = facts.schedule()?;
    // The latest run says how far billing has come, so indexing a whole book reads none of its premiums.
    let latest_run = schedule.runs.values().filter_map(|run| run.started).next_back();
    let has_entries = facts.stream(&policy.id.tag())?.of::<AccountEvent>().next().is_some();
    let is_regular =
        !policy.rescheduled && !has_entries && latest_run.is_none_or(|started| started > policy.issued);
    let account =
        (!is_regular || policy.undated.is_some()).then(|| Account::of(facts, &policy.id, &[])).transpose()?;
    let (policy, billed) = account.as_ref().map_or((policy, &[][..]), |it| (&it.policy, &it.billed));
    let applies = match effective_from {
        Some(day) if day <= starts_on => Applies::FromTheStart,
        Some(day) => Applies::From(day),
        // Entered again after a restore, it counts as it did the first time, whatever runs have passed since.
        None => facts
            .lost_day_of(&policy.id, premium_cents)?
            .unwrap_or_else(|| next_instalment(policy, &schedule, billed, Position::MAX)),
    };
    let mut rates = policy.rates.clone();
    rates.set(rate, applies);
    if rates.first_difference(&policy.rates).is_none()
        || (policy.rates.later.is_empty() && rate == policy.rates.first)
    {
        return Ok(Vec::new());
    }
    Ok(account.into_iter().flat_map(|account| account.dating).chain([changed(Some(applies))]).collect())
}

/// Where a change with no day applies from: after all that was billed by then, and all that a run had come to.
pub(super) fn next_instalment(
    policy: &Policy,
    schedule: &Schedule,
    billed: &[BilledCover],
    position: Position,
) -> Applies {
    let came = |started: Position| (policy.issued..position).contains(&started);
    let passed = schedule.runs.iter().rfind(|(_, run)| run.started.is_some_and(came));
    let passed = passed.map(|(period, _)| policy.first_day_from(period.plus(1)));
    let billed = billed.iter().filter(|it| it.position < position).map(|it| it.cover.to + Days::new(1));
    match billed.chain(passed).max().filter(|day| *day > policy.terms.starts_on) {
        Some(day) => Applies::FromNextInstalment(day),
        None => Applies::FromTheStart,
    }
}

/// Gives each undated rate its day, and returns the events that say so.
pub(super) fn date_changes(policy: &mut Policy, next: impl Fn(&Policy, Position) -> Applies) -> Vec<Event> {
    let Some(undated) = policy.undated.take() else { return Vec::new() };
    policy.rates = undated.known;
    let date = |&(position, rate): &(Position, Rate)| {
        let applies = next(policy, in_order(position));
        policy.rates.set(rate, applies);
        PolicyEvent::PolicyPremiumDated { applies }.on(&policy.id.tag())
    };
    undated.changes.iter().map(date).collect()
}
