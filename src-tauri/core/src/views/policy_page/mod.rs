//! A policy's whole story on one page: how it stands, what it paid, what went back and what comes next.

use super::{
    case::{AccountView, what_comes_next},
    lists::RowView,
    timeline::{Entry, timeline},
};
use crate::{
    domain::{Cover, Frequency, Policy, PolicyFacts, PolicyId, PolicyStatus, Rate},
    payments::{Stage, Transfer, TransferFacts},
    slices::{
        account::{self, NextPremium, Statement},
        cooling_off::COOLING_OFF,
        refunds::kept_cents,
    },
};
use engine::{Date, Event, Facts, Money, RailName, Result, Tag, day_in_words, store::Lane};
use serde::Serialize;

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct PremiumLine {
    pub row: RowView,
    pub cover: Option<Cover>,
    /// Of a collected premium, what has not gone back.
    pub kept: Option<Money>,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
pub struct RateView {
    /// `None` for the one that counts today.
    pub from: Option<Date>,
    pub premium: Money,
    pub frequency: Frequency,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct PolicyView {
    pub id: PolicyId,
    pub subject: Tag,
    /// To be sent back with a change, which is refused if the policy has changed since.
    pub version: u32,
    pub standing: PolicyStatus,
    pub held: bool,
    /// The latest that the book has given.
    pub premium: Money,
    pub frequency: Frequency,
    /// Today's premium, and those that are dated ahead.
    pub rates: Vec<RateView>,
    /// From 1 to 31, or `start`.
    pub collection_day: Option<String>,
    pub died: bool,
    /// `None` if one of its events cannot be read.
    pub statement: Option<Statement>,
    pub next_premium: Option<NextPremium>,
    pub product: Option<String>,
    /// Its own rail, or else the default.
    pub rail: Option<RailName>,
    pub starts_on: Date,
    pub ends_on: Option<Date>,
    pub paid_outside_until: Option<Date>,
    pub cooling_off_until: Date,
    /// `None` once erased.
    pub account: Option<AccountView>,
    /// The newest first.
    pub premiums: Vec<PremiumLine>,
    /// Its refund, payouts and whatever else concerns it, the newest first.
    pub other_rows: Vec<RowView>,
    pub story: Vec<Entry>,
    pub next: Vec<String>,
}

pub fn policy_view(facts: &Facts, id: &PolicyId) -> Result<PolicyView> {
    let subject = id.tag();
    // Asked for together, so that they share their reads.
    let (story, policy, payouts) = (timeline(facts, &subject), facts.policy(id), facts.payouts_of(id));
    let statement = account::view(facts, id, None).ok();
    let (story, policy, _) = (story?, policy?, payouts?);
    let mut premiums = Vec::new();
    for stream in facts.collections_of(id)?.iter().rev() {
        let premium = Transfer::fold(stream).ok().flatten();
        let paid = premium.as_ref().filter(|premium| premium.stage() == Stage::Paid);
        let kept = paid
            .map(|paid| kept_cents(facts, paid).map(|cents| Money { cents, ..paid.amount }))
            .transpose()?;
        let cover = premium.and_then(|premium| premium.cover);
        premiums.extend(RowView::of(facts, &stream.tag)?.map(|row| PremiumLine { row, cover, kept }));
    }
    let mut other_rows = Vec::new();
    for other in facts.concerning(id)?.iter().rev().map(|stream| &stream.tag).chain([&subject]) {
        other_rows.extend(RowView::of(facts, other)?);
    }
    let rows = premiums.iter().map(|line| &line.row).chain(&other_rows);
    let mut next: Vec<String> =
        rows.filter(|row| row.lane != Lane::Closed).map(|row| what_comes_next(facts, row)).collect();
    let next_premium = next_to_bill(facts, &policy, &[])?;
    next.push(next_in_words(facts, &policy, next_premium.as_ref())?);
    other_rows.retain(|row| row.list != COOLING_OFF || row.lane == Lane::Attention);
    Ok(PolicyView {
        id: id.clone(),
        version: facts.stream(&subject)?.version(),
        subject,
        standing: policy.standing(facts.today()),
        held: policy.held,
        premium: policy.terms.premium(),
        frequency: policy.terms.frequency,
        rates: rates_from_today(&policy, facts.today()),
        collection_day: policy.terms.collection_day.map(|day| day.to_string()),
        died: policy.died,
        statement,
        next_premium,
        rail: policy.terms.rail.or(facts.default_rail),
        starts_on: policy.terms.starts_on,
        ends_on: policy.last_day(),
        paid_outside_until: policy.terms.paid_until,
        cooling_off_until: policy.terms.last_cooling_off_day(),
        account: facts.person(policy.record)?.map(AccountView::from),
        product: policy.terms.product,
        premiums,
        other_rows,
        story,
        next,
    })
}

/// The first premium that a coming run will bill, once the decided events are stored.
pub fn next_to_bill(facts: &Facts, policy: &Policy, decided: &[Event]) -> Result<Option<NextPremium>> {
    let schedule = facts.schedule()?;
    let waiting = schedule.runs.iter().find(|(_, run)| run.started.is_none()).map(|(period, _)| *period);
    let (Some((_, day)), Some(first)) = (schedule.plan, waiting) else { return Ok(None) };
    account::next_premium(facts, policy, decided, first, day)
}

fn next_in_words(facts: &Facts, policy: &Policy, next: Option<&NextPremium>) -> Result<String> {
    Ok(match next {
        None if facts.schedule()?.plan.is_none() => "No runs are scheduled, so nothing is billed.".into(),
        None => "No further premium will be billed.".into(),
        Some(NextPremium { period, due_on, amount }) => format!(
            "The next premium, {amount}, is billed by the {period} run, due on {}.{}",
            day_in_words(*due_on),
            if policy.held { " It waits there while the policy is on hold." } else { "" }
        ),
    })
}

fn rates_from_today(policy: &Policy, today: Date) -> Vec<RateView> {
    let later = policy.rates.later.iter().filter(|(from, _)| *from > today);
    let rates =
        [(None, policy.rates.on(today))].into_iter().chain(later.map(|(from, rate)| (Some(*from), *rate)));
    let view = |(from, rate): (_, Rate)| RateView {
        from,
        premium: Money::new(rate.premium_cents, policy.terms.currency),
        frequency: rate.frequency,
    };
    rates.map(view).collect()
}
