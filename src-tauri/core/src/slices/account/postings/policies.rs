//! The postings of a policy's own subject: charges, credits and receipts, and its cancellation.

use super::{FileSums, Occasion, Posting, Postings, subjects_of};
use crate::{
    domain::{AccountEvent, Cover, Policy, PolicyEvent, PolicyFacts, SubjectIds, TaxPart, Taxes},
    payments::{Direction, Payout, Stage, Transfer, TransferEvent, bank::book::BookEvent},
};
use engine::{CaseEvent, Date, Event, Money, Position, Result, Stream, Tag, month_in_words};

impl Postings<'_> {
    pub(super) fn of_policy(&self, subject: &Tag) -> Result<Vec<Posting>> {
        let stream = self.facts.stream(subject)?;
        let (mut asked, mut is_cancelled) = (Vec::new(), false);
        for &event in &stream.events {
            let cancels = matches!(event.get()?, Some(PolicyEvent::PolicyCancelledInCoolingOff { .. }));
            if self.includes(event.position) {
                if let Some(entry) = event.get()? {
                    let counts = |posting: &Posting| !(is_cancelled && posting.occasion.is_a_demand());
                    asked.push(self.entry(&stream, event, entry).map(|it| Vec::from_iter(it.filter(counts))));
                } else if cancels {
                    asked.push(self.cancellation(event));
                } else if is_cancelled && let Some(occasion) = event.get()?.and_then(closed_by_hand) {
                    asked.push(self.refund_closed(event, occasion));
                }
            }
            is_cancelled |= cancels;
        }
        Ok(asked.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    fn entry(&self, policy: &Stream, event: &Event, entry: &AccountEvent) -> Result<Option<Posting>> {
        use AccountEvent::*;
        let (occasion, amount, cover, stated_day) = match *entry {
            CoverRepriced { cover, amount } => (Occasion::Repriced, amount, Some(cover), None),
            CoverCharged { cover, amount } => (Occasion::CoverCharged, amount, Some(cover), None),
            ChargeAdded { amount } => (Occasion::Charge, amount, None, None),
            CreditAdded { amount } => (Occasion::Credit, amount, None, None),
            ReturnFeePassedOn { amount, .. } => (Occasion::ReturnFee, amount, None, None),
            CreditClosed { amount, written_off: true } => (Occasion::PayoutWrittenOff, amount, None, None),
            CreditClosed { amount, .. } => (Occasion::PayoutSettledElsewhere, amount, None, None),
            ReceiptCredited { amount, booked_on, .. } => (Occasion::Receipt, amount, None, Some(booked_on)),
            ShortfallWrittenOff { amount, .. } => {
                (Occasion::Shortfall, amount, None, self.day_of_its_receipt(policy, event)?)
            }
            PaidElsewhere { amount, on } => (Occasion::SettledElsewhere, amount, None, Some(on)),
            CoverWaived { .. } | BalanceCarried { .. } | CreditRefunded { .. } => return Ok(None),
        };
        let date = stated_day.map_or_else(|| self.recorded_on(event.position), Ok)?;
        let mut posting =
            Posting { cover, ..Posting::new(event, event.subject.policy(), date, occasion, amount) };
        match (entry, cover) {
            (CoverRepriced { .. }, Some(cover)) if amount.cents < 0 && had_ended(policy, event, cover)? => {
                posting.text = "Unearned premium".into()
            }
            (ReturnFeePassedOn { period, .. }, _) => {
                posting.text += &format!(" for {}", month_in_words(*period))
            }
            (CreditClosed { .. }, _) if amount.cents < 0 => {
                posting.text = "Write-off of a credit undone".into()
            }
            (CreditClosed { written_off: true, .. }, _) => posting.text = "Credit written off".into(),
            (ReceiptCredited { receipt, .. }, _) => {
                (posting.statement, posting.subject) = (self.statement_of(receipt)?, receipt.clone())
            }
            (PaidElsewhere { .. }, _) => posting.text = "Settled elsewhere in part".into(),
            _ => {}
        }
        match occasion {
            Occasion::Receipt if amount.cents > 0 => posting.text = "Transfer taken off the policy".into(),
            Occasion::Shortfall if amount.cents > 0 => posting.text = "Shortfall owed again".into(),
            _ => {}
        }
        let taxes = Taxes::before(policy, event.position)?;
        if occasion.bears_tax() && taxes.are_stated() {
            posting.tax = self.tax_in(&posting, &taxes)?;
        }
        Ok(Some(posting))
    }

    /// What a receipt brings about as it is allocated counts from the day on which the bank booked it.
    pub(super) fn day_of_its_receipt(&self, policy: &Stream, event: &Event) -> Result<Option<Date>> {
        use AccountEvent::*;
        let earlier = policy.of().flatten().filter(|(earlier, entry): &(&Event, &AccountEvent)| {
            earlier.position < event.position
                && !matches!(entry, BalanceCarried { .. } | ShortfallWrittenOff { .. })
        });
        let Some((cause, ReceiptCredited { booked_on, .. })) = earlier.last() else { return Ok(None) };
        let (its, own) = (self.facts.stamp(cause.position), self.facts.stamp(event.position));
        Ok((its?.at == own?.at).then_some(*booked_on))
    }

    /// The import that showed a receipt.
    pub fn statement_of(&self, receipt: &Tag) -> Result<Option<Tag>> {
        Ok(self.facts.stream(receipt)?.of().flatten().find_map(|(_, happened)| match happened {
            BookEvent::BankMovementBooked { import, .. } => Some(import.clone()),
            _ => None,
        }))
    }

    /// A new price brings the cover's tax to that of its whole price, so that a full credit leaves not a cent.
    fn tax_in(&self, posting: &Posting, taxes: &Taxes) -> Result<Option<TaxPart>> {
        let Some(cover) = posting.cover.filter(|_| posting.occasion == Occasion::Repriced) else {
            let cover = posting.cover.unwrap_or(Cover { from: posting.date, to: posting.date });
            return Ok(taxes.within(posting.amount.cents, cover, posting.position));
        };
        let prices = self.prices_of(&posting.subject, cover, posting.position)?;
        let (Some(&(billed, _)), Some(&(latest, _))) = (prices.first(), prices.last()) else {
            return Ok(taxes.within(posting.amount.cents, cover, posting.position));
        };
        let before: i64 = prices.iter().map(|(_, cents)| cents).sum();
        let so_far =
            Taxes::before(&self.facts.stream(&posting.subject)?, latest)?.within(before, cover, billed);
        let whole = taxes.within(before + posting.amount.cents, cover, billed);
        Ok(whole.map(|tax| TaxPart { cents: tax.cents - so_far.map_or(0, |tax| tax.cents), ..tax }))
    }

    /// What this cover was billed at, and each change of its price before a position.
    fn prices_of(&self, subject: &Tag, of: Cover, before: Position) -> Result<Vec<(Position, i64)>> {
        let Some(policy) = subject.policy() else { return Ok(Vec::new()) };
        let mut prices = Vec::new();
        for event in self.facts.streams(subjects_of(self.facts, &policy)?)?.iter().flat_map(|it| &it.events) {
            let cents = match (event.get()?, event.get()?) {
                (Some(TransferEvent::FellDue(premium)), _) if premium.cover == Some(of) => {
                    premium.amount_cents - premium.carried_cents
                }
                (
                    _,
                    Some(
                        AccountEvent::CoverCharged { cover, amount }
                        | AccountEvent::CoverRepriced { cover, amount },
                    ),
                ) if *cover == of => amount.cents,
                _ => continue,
            };
            prices.extend((event.position < before).then_some((event.position, cents)));
        }
        prices.sort_unstable();
        Ok(prices)
    }

    /// Nothing is owed for a cancelled policy, so what remains is the money that is to go back.
    fn cancellation(&self, event: &Event) -> Result<Vec<Posting>> {
        let (earlier, today) = (self.before(event), self.recorded_on(event.position));
        let (mut earlier, today) = (earlier?, today?);
        earlier.retain(|it| it.occasion.is_a_demand());
        let taken_back = |it: Posting| Posting {
            text: "Cancelled in cooling-off".into(),
            cancels: true,
            tax: it.tax.map(|tax| TaxPart { cents: -tax.cents, ..tax }),
            ..Posting::new(
                event,
                it.policy,
                it.date.max(today),
                it.occasion,
                Money { cents: -it.amount.cents, ..it.amount },
            )
        };
        Ok(earlier.into_iter().map(taken_back).collect())
    }

    /// Closing a cancelled policy's refund by hand ends what the holder is owed, beyond the payouts that are under way.
    fn refund_closed(&self, event: &Event, occasion: Occasion) -> Result<Vec<Posting>> {
        let Some(policy) = event.subject.policy() else { return Ok(Vec::new()) };
        let (earlier, today) = (self.before(event), self.recorded_on(event.position));
        let (earlier, today) = (earlier?, today?);
        let mut cents = -earlier.iter().map(|it| it.amount.cents).sum::<i64>();
        for stream in self.facts.concerning(&policy)? {
            let payout = Transfer::fold(&stream.before(event))?.filter(|it| {
                it.direction == Direction::PayOut
                    && Payout::claim_id(&it.subject).is_none()
                    && !matches!(it.stage(), Stage::Paid | Stage::Closed(_))
            });
            cents -= payout.map_or(0, |it| it.amount.cents);
        }
        let rest = earlier.last().filter(|_| cents > 0).map(|last| Money { cents, ..last.amount });
        Ok(Vec::from_iter(rest.map(|amount| Posting::new(event, Some(policy), today, occasion, amount))))
    }

    /// All that stood on a policy's account before one of its own events.
    fn before(&self, event: &Event) -> Result<Vec<Posting>> {
        let Some(policy) = event.subject.policy() else { return Ok(Vec::new()) };
        let subjects = subjects_of(self.facts, &policy)?;
        let (sums, between) = (&FileSums::of(self.facts, &subjects)?, (0, event.position - 1));
        let mut earlier = Postings { facts: self.facts, sums, between }.of_all(&subjects)?;
        earlier.retain(Posting::is_the_holder_s);
        Ok(earlier)
    }
}

fn closed_by_hand(happened: &CaseEvent) -> Option<Occasion> {
    match happened {
        CaseEvent::CaseSettledElsewhere {} => Some(Occasion::PayoutSettledElsewhere),
        CaseEvent::CaseWrittenOff {} => Some(Occasion::PayoutWrittenOff),
        _ => None,
    }
}

/// Whether the policy was to end within some cover, when this event was recorded.
fn had_ended(policy: &Stream, event: &Event, cover: Cover) -> Result<bool> {
    let end = Policy::fold(&policy.before(event))?.and_then(|then| then.last_day());
    Ok(end.is_some_and(|last| last < cover.to))
}
