//! Charges and credits beside the premiums, rolled forward: what one period carries forward, the next brings forward.

use super::{items::Item, lines::Line, view::View};
use crate::domain::{AccountEvent, PolicyEvent, SubjectIds};
use engine::{Currency, Money, Position, Result, Stream};
use std::{collections::BTreeMap, ops::RangeInclusive};

/// The positions of the events that were recorded in the period.
pub(super) async fn recorded_in(view: &View) -> Result<RangeInclusive<Position>> {
    let mut ends = [0; 2];
    for (end, next) in ends.iter_mut().zip([view.period, view.period.plus(1)]) {
        let begins = engine::local_time(view.context.settings.zone, next.day(1), 0);
        let last = view.executor.store.last_commit(view.head, Some(begins - chrono::TimeDelta::seconds(1)));
        *end = last.await?.map_or(0, |(position, _)| position);
    }
    Ok(ends[0] + 1..=ends[1])
}

/// One policy's share of each line.
pub(super) fn items(stream: &Stream, period: &RangeInclusive<Position>) -> Result<Vec<Item>> {
    let mut sums = BTreeMap::<(Line, Currency), i64>::new();
    for event in stream.events.iter().take_while(|event| event.position <= *period.end()) {
        let entries = match (event.get::<AccountEvent>()?, event.get()?) {
            (Some(entry), _) => vec![share(entry)],
            // The refund of a cancellation goes by what was paid, so nothing stays on the account.
            (_, Some(PolicyEvent::PolicyCancelledInCoolingOff { .. })) => {
                let standing = sums.iter().filter(|((line, _), _)| line.is_due());
                standing
                    .map(|((_, currency), cents)| (Line::Dropped, Money::new(-cents, *currency)))
                    .collect()
            }
            _ => continue,
        };
        for (line, amount) in entries {
            let line = match line {
                _ if period.contains(&event.position) => line,
                Line::Waived => continue,
                _ => Line::BroughtForward,
            };
            *sums.entry((line, amount.currency)).or_default() += amount.cents;
        }
    }
    let item = |((line, currency), cents)| Item {
        subject: stream.tag.clone(),
        policy: stream.tag.policy(),
        line,
        amount: Some(Money::new(cents, currency)),
        reason: None,
    };
    Ok(sums.into_iter().filter(|(_, cents)| *cents != 0).map(item).collect())
}

fn share(entry: &AccountEvent) -> (Line, Money) {
    use AccountEvent::*;
    let (line, amount) = match *entry {
        CoverWaived { amount, .. } => return (Line::Waived, amount),
        CoverRepriced { amount, .. } if amount.cents > 0 => (Line::ChargedForTerms, amount),
        CoverRepriced { amount, .. } => (Line::CreditedForTerms, amount),
        CoverCharged { amount, .. } => (Line::ChargedForCover, amount),
        ChargeAdded { amount } => (Line::ChargesAdded, amount),
        CreditAdded { amount } => (Line::CreditsAdded, amount),
        ReturnFeePassedOn { amount, .. } => (Line::FeesPassedOn, amount),
        BalanceCarried { amount, .. } if amount.cents > 0 => (Line::AddedToPremiums, amount),
        BalanceCarried { amount, .. } => (Line::SetOff, amount),
        CreditRefunded { amount } => (Line::Refunded, amount),
        CreditClosed { amount, written_off: false } => (Line::RefundedElsewhere, amount),
        CreditClosed { amount, written_off: true } => (Line::CreditsWrittenOff, amount),
    };
    (line, Money { cents: entry.cents(), ..amount })
}
