//! How the amount of a credit, or of a policy's differences, comes about.

use crate::{
    domain::{AccountEvent, Cover, Policy, PolicyFacts, PolicyId, RowOwner},
    payments::Transfer,
    slices::account::{CreditEvent, DifferenceEvent},
};
use engine::{Facts, Money, Result, Stream, Tag, month_in_words};
use serde::Serialize;

/// The steps of a row add up to its amount.
#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename = "WorkingStep")]
pub struct Step {
    pub what: String,
    pub cover: Option<Cover>,
    pub amount: Money,
}

/// Empty for any other row, and for one that is closed.
pub fn working(facts: &Facts, subject: &Tag) -> Result<Vec<Step>> {
    let row = facts.row(subject)?.filter(|row| row.lane != engine::store::Lane::Closed);
    let Some((id, currency)) = row.and_then(|row| Some((row.policy()?, row.amount.currency))) else {
        return Ok(Vec::new());
    };
    let stream = facts.stream(subject)?;
    match subject.kind() {
        "credit" if CreditEvent::open(&stream)?.is_some() => of_a_credit(facts, &id),
        "cover" => {
            let billed = billed_covers(facts, &id)?;
            let step = |cover, cents| {
                let what = match billed.iter().find(|(it, _)| *it == cover) {
                    Some((_, first)) => format!("Billed at {first}, which is not its price"),
                    None => "Cover that no run billed".into(),
                };
                Step { what, cover: Some(cover), amount: Money::new(cents, currency) }
            };
            Ok(DifferenceEvent::open(&stream)?.iter().map(|it| step(it.cover, it.cents)).collect())
        }
        _ => Ok(Vec::new()),
    }
}

/// Each premium's cover, and what it was first billed at.
fn billed_covers(facts: &Facts, id: &PolicyId) -> Result<Vec<(Cover, Money)>> {
    let first = |stream: &Stream| {
        let premium = Transfer::fold(stream).ok()??;
        Some((
            premium.cover?,
            Money { cents: premium.billed_cents - premium.carried_cents, ..premium.amount },
        ))
    };
    Ok(facts.collections_of(id)?.iter().filter_map(first).collect())
}

/// All that has been entered since the account last had no charge or credit on it, as the holder sees it.
fn of_a_credit(facts: &Facts, id: &PolicyId) -> Result<Vec<Step>> {
    let (policy, billed) = (facts.policy(id), billed_covers(facts, id));
    let (policy, billed, mut steps) = (policy?, billed?, Vec::<Step>::new());
    for member in facts.stream(&id.tag())?.of::<AccountEvent>() {
        let (event, entry) = member?;
        let Step { mut what, cover, amount } = entry_in_words(&policy, entry);
        let amount = Money { cents: -entry.cents(), ..amount };
        // An end date that was corrected twice is still one step.
        let earlier = steps.iter().position(|step| cover.is_some() && step.cover == cover);
        let cents = amount.cents + earlier.map_or(0, |index| steps.remove(index).amount.cents);
        if let Some((cover, first)) = billed.iter().find(|(it, _)| Some(*it) == cover) {
            what = format!("{first} was billed. {}", repricing(&policy, *cover));
        } else if matches!(entry, AccountEvent::ChargeAdded { .. } | AccountEvent::CreditAdded { .. }) {
            let note = facts.record(event.position)?.and_then(|record| record.note.as_deref());
            what.extend(note.map(|note| format!(": {note}")));
        }
        steps.extend((cents != 0).then_some(Step { what, cover, amount: Money { cents, ..amount } }));
        if steps.iter().map(|step| step.amount.cents).sum::<i64>() == 0 {
            steps.clear();
        }
    }
    Ok(steps)
}

/// An entry on a policy's account, with the amount that it states.
pub fn entry_in_words(policy: &Policy, entry: &AccountEvent) -> Step {
    use AccountEvent::*;
    let (what, cover, amount) = match *entry {
        CoverRepriced { cover, amount } => (repricing(policy, cover), Some(cover), amount),
        CoverCharged { cover, amount } => ("Cover that no run billed".into(), Some(cover), amount),
        CoverWaived { cover, amount } => ("Cover".into(), Some(cover), amount),
        ChargeAdded { amount } => ("Charge".into(), None, amount),
        CreditAdded { amount } => ("Credit".into(), None, amount),
        ReturnFeePassedOn { period, amount } => {
            (format!("Return fee for {}", month_in_words(period)), None, amount)
        }
        BalanceCarried { period, amount } => {
            let way = if amount.cents > 0 { "Added to" } else { "Set against" };
            (format!("{way} the premium for {}", month_in_words(period)), None, amount)
        }
        CreditRefunded { amount } if amount.cents < 0 => ("A refund that did not leave".into(), None, amount),
        CreditRefunded { amount } => ("Refunded before".into(), None, amount),
        CreditClosed { amount, .. } => ("Closed by hand".into(), None, amount),
        ReceiptCredited { amount, .. } if amount.cents < 0 => ("Transfer received".into(), None, amount),
        ReceiptCredited { amount, .. } => ("Transfer taken off the policy".into(), None, amount),
        ShortfallWrittenOff { amount, .. } => ("Shortfall of a transfer".into(), None, amount),
        PaidElsewhere { amount, .. } => ("Settled elsewhere in part".into(), None, amount),
    };
    Step { what, cover, amount }
}

/// What billed cover costs by the policy's terms, and why that may be less than a whole instalment.
fn repricing(policy: &Policy, cover: Cover) -> String {
    let days = |cover: Cover| (cover.to - cover.from).num_days() + 1;
    let last = policy.last_day().map_or(cover.to, |last| last.min(cover.to));
    let insured = Cover::between(cover.from.max(policy.terms.starts_on), last).map_or(0, days);
    let price = Money::new(policy.price(cover), policy.terms.currency);
    match insured {
        0 => "None of these days is insured".into(),
        _ if insured == days(cover) => format!("The cover now costs {price}"),
        _ => format!("{insured} of {} days are insured, and cost {price}", days(cover)),
    }
}
