//! An independent check of the most that a stated refund may give back. Where the real rule must choose, as among the
//! premiums that a policy has had, this takes the larger, so that it never rejects a valid refund.

use super::{Breach, Finding, Halt, ledger::Ledger};
use crate::domain::{PolicyEvent, PolicyId, Terms};
use chrono::Datelike;
use engine::{Period, Result, Tag, store::Snapshot};

/// `runs` are the periods whose runs have started, in order.
pub(super) async fn check(
    snapshot: &mut Snapshot,
    runs: &[Period],
    policy: &PolicyId,
    stated_cents: i64,
) -> Result<(), Halt> {
    let subject = policy.tag();
    let subjects: Vec<Tag> = runs.iter().map(|&run| policy.collection(run)).chain([policy.tag()]).collect();
    let streams = snapshot.subjects(&subjects).await?;
    let (mut terms, mut highest_cents) = (Vec::<Terms>::new(), 0);
    for (_, happened) in streams[&subject].stream(&subject).of::<PolicyEvent>().flatten() {
        match happened {
            PolicyEvent::PolicyIssued { terms: new, .. }
            | PolicyEvent::PolicyTermsChanged { terms: new, .. } => {
                highest_cents = new.premium_cents.max(highest_cents);
                terms.push(new.clone());
            }
            PolicyEvent::PolicyPremiumChanged { premium_cents, .. } => {
                highest_cents = highest_cents.max(*premium_cents)
            }
            _ => {}
        }
    }
    let (mut most_cents, mut billed) = (0_i64, Vec::new());
    for (_, entry) in streams[&subject].stream(&subject).of().flatten() {
        if let crate::domain::AccountEvent::PaidElsewhere { amount, .. } = entry {
            most_cents = most_cents.saturating_sub(amount.cents);
        }
    }
    // Until a run has started, any cover up to the end of cooling-off may have been paid elsewhere.
    let last_begun = |terms: &Terms| {
        let (last, month) = (terms.last_cooling_off_day(), Period::of(terms.last_cooling_off_day()));
        if month.day(terms.starts_on.day()) <= last { month } else { month.plus(-1) }
    };
    let without_runs = terms.iter().map(last_begun).max();
    let mut elsewhere_until = runs.first().map(|first| first.plus(-1)).or(without_runs);
    for (&period, collection) in runs.iter().zip(&subjects) {
        let stream = streams[collection].stream(collection);
        let ledger = Ledger::of(&stream)?;
        if ledger.owed_cents.is_some() {
            most_cents = most_cents.saturating_add(ledger.cents_perhaps_paid_elsewhere());
            billed.push(period);
        } else if !stream.events.is_empty() {
            elsewhere_until = Some(period);
        }
    }
    let unbilled = |terms: &Terms| {
        let first = Period::of(terms.starts_on);
        let last = elsewhere_until.max(terms.paid_until.map(Period::of)).unwrap_or(first.plus(-1));
        let instalments = first.through(last).step_by(terms.frequency.months() as usize);
        let begun = |period: Period| terms.paid_until >= Some(period.day(terms.starts_on.day()));
        instalments.filter(|&it| (Some(it) <= elsewhere_until || begun(it)) && !billed.contains(&it)).count()
            as i64
    };
    let instalments = terms.iter().map(unbilled).max().unwrap_or(0);
    if stated_cents > most_cents.saturating_add(highest_cents.saturating_mul(instalments)) {
        let what = "has a stated refund of more than can have been paid outside Owed";
        return Err(Finding::about(&subject, Breach::MovedTwice, what).into());
    }
    Ok(())
}
