//! The charges and credits that were entered in a period, and what was done with them, in the order of the log.

use super::{
    items::{EVENTS_PER_PAGE, Item},
    lines::Line,
    view::View,
};
use crate::domain::{AccountEvent, SubjectIds};
use chrono::TimeDelta;
use engine::{Money, Period, Position, Result, Tag, local_time};

/// The part of the period's log that is still to be read.
pub(super) struct Entries {
    after: Position,
    through: Position,
}

impl Entries {
    pub async fn of(view: &View, after: Option<&Tag>) -> Result<Self> {
        let last_before = async |period: Period| -> Result<Position> {
            let eve = local_time(view.context.settings.zone, period.day(1), 0) - TimeDelta::seconds(1);
            Ok(view.executor.store.last_commit(view.head, Some(eve)).await?.map_or(0, |(last, _)| last))
        };
        let read = after.and_then(|place| place.name().parse().ok()).unwrap_or(0);
        Ok(Self {
            after: last_before(view.period).await?.max(read),
            through: last_before(view.period.plus(1)).await?,
        })
    }

    pub async fn next(&mut self, view: &View) -> Result<Option<Vec<Item>>> {
        let store = &view.executor.store;
        let events =
            store.tagged_page(&AccountEvent::tag(), self.after, self.through, EVENTS_PER_PAGE).await?;
        let Some(last) = events.last() else { return Ok(None) };
        self.after = last.position;
        let mut items = Vec::with_capacity(events.len());
        for event in &events {
            items.extend(event.get()?.map(share).map(|(line, amount)| Item {
                subject: event.subject.clone(),
                position: Some(event.position),
                policy: event.subject.policy(),
                line,
                amount: Some(amount),
                reason: None,
            }));
        }
        Ok(Some(items))
    }
}

fn share(entry: &AccountEvent) -> (Line, Money) {
    use AccountEvent::*;
    let (line, amount) = match *entry {
        CoverWaived { amount, .. } => return (Line::CoverWaived, amount),
        CoverRepriced { amount, .. } if amount.cents > 0 => (Line::ChargedForTerms, amount),
        CoverRepriced { amount, .. } => (Line::CreditedForTerms, amount),
        CoverCharged { amount, .. } => (Line::ChargedForCover, amount),
        ChargeAdded { amount } => (Line::ChargesAdded, amount),
        CreditAdded { amount } => (Line::CreditsAdded, amount),
        ReturnFeePassedOn { amount, .. } => (Line::FeesPassedOn, amount),
        BalanceCarried { amount, .. } if amount.cents > 0 => (Line::AddedToPremiums, amount),
        BalanceCarried { amount, .. } => (Line::SetOff, amount),
        ReceiptCredited { amount, .. } => (Line::Transfers, amount),
        ShortfallWrittenOff { amount, .. } => (Line::Shortfalls, amount),
        PaidElsewhere { amount, .. } => (Line::PaidElsewhere, amount),
        CreditRefunded { amount } => (Line::Refunded, amount),
        CreditClosed { amount, written_off: false } => (Line::RefundedElsewhere, amount),
        CreditClosed { amount, written_off: true } => (Line::CreditsWrittenOff, amount),
    };
    (line, Money { cents: entry.cents(), ..amount })
}
