//! A credit goes against the oldest debt and then the next premium. With neither, it becomes a refund.

use super::{
    events::{CreditEvent, CreditWait, on_row},
    ledger::{Account, refunds_a_credit},
};
use crate::{
    domain::AccountEvent,
    payments::{OtherRailDoubts, RestoreDoubts, Stage, Transfer, TransferEvent, Withdrawal},
};
use engine::{Closing, Event, Family, Result, Stream, Tag};

impl Account<'_> {
    /// Whether money may have moved for a premium without the store knowing yet.
    pub(super) fn is_in_doubt(&self, premium: &Transfer) -> bool {
        let rails = [premium.route(), self.policy.terms.rail].map(|rail| rail.or(self.facts.default_rail));
        premium.open_attempt().is_some()
            || rails.into_iter().flatten().any(|rail| self.facts.settings.doubts(premium, rail))
            || self.facts.route_left_unasked(premium, &self.policy).is_some()
    }

    /// A premium that has been reduced to nothing is among them, since its cover may be owed again.
    pub(super) fn is_unpaid(&self, premium: &Transfer) -> bool {
        premium.closing.is_none()
            && premium.payment().is_none()
            && premium.amount.currency == self.policy.terms.currency
    }

    /// Moves the balance into premiums that are at rest. A premium never grows beyond what it was billed at, since
    /// a higher amount needs its advance notice.
    pub(super) fn set_off(&self, repriced: &[(usize, i64)], balance: &mut i64) -> Vec<Event> {
        let at_rest = |index: &usize| {
            self.is_unpaid(&self.premiums[*index]) && !self.is_in_doubt(&self.premiums[*index])
        };
        let mut amounts: Vec<i64> = self.premiums.iter().map(|premium| premium.amount.cents).collect();
        for &(billed, cents) in repriced {
            let Some(own) = self.billed[billed].premium.filter(at_rest) else { continue };
            let room = (self.premiums[own].billed_cents - amounts[own]).min(*balance).max(0);
            let moved = cents.clamp(-amounts[own], room);
            (amounts[own], *balance) = (amounts[own] + moved, *balance - moved);
        }
        let (mut events, mut paid) = (Vec::new(), Vec::new());
        for oldest in (0..amounts.len()).filter(at_rest) {
            let moved = (*balance).clamp(-amounts[oldest], 0);
            (amounts[oldest], *balance) = (amounts[oldest] + moved, *balance - moved);
            if moved < 0
                && let Some(written_off) =
                    super::shortfall_of_a_credit(&self.stream, self.money(amounts[oldest]))
            {
                events.push(written_off);
                amounts[oldest] = 0;
            }
            if moved < 0 && amounts[oldest] == 0 {
                paid.extend(super::paid_by_a_credit(&self.stream, &self.premiums[oldest].subject));
            }
        }
        for (premium, cents) in
            self.premiums.iter().zip(amounts).filter(|(it, cents)| it.amount.cents != *cents)
        {
            events.extend(self.carried(premium, cents - premium.amount.cents));
        }
        events.extend(paid);
        events
    }

    /// What the payouts of credits come to, beyond what is on record. A withdrawn one is a credit again.
    pub(super) fn refunds(&self) -> Result<Option<AccountEvent>> {
        let recorded = self.policy.refunded_cents;
        if recorded == 0 && !self.decided.iter().any(|event| refunds_a_credit(&event.subject)) {
            return Ok(None);
        }
        let mut payouts = self.payouts()?;
        payouts.retain(|it| refunds_a_credit(&it.subject) && it.stage() != Stage::Closed(Closing::Withdrawn));
        let cents = payouts.iter().map(|payout| payout.amount.cents).sum::<i64>() - recorded;
        Ok((cents != 0).then(|| AccountEvent::CreditRefunded { amount: self.money(cents) }))
    }

    /// Calls off the refunds that have not left, once cover costs so much more that the holder would owe them again.
    pub(super) fn refunds_no_longer_due(&self, dearer_cents: i64) -> Result<Vec<Event>> {
        if self.policy.refunded_cents == 0
            || dearer_cents <= 0
            || self.policy.balance_cents + dearer_cents <= 0
        {
            return Ok(Vec::new());
        }
        let is_unsent = |payout: &&Transfer| {
            refunds_a_credit(&payout.subject) && self.is_unpaid(payout) && !self.is_in_doubt(payout)
        };
        let withdrawn =
            |it: &Transfer| TransferEvent::Withdrawn { why: Withdrawal::CreditGone }.on(&it.subject);
        Ok(self.payouts()?.iter().filter(is_unsent).map(withdrawn).collect())
    }

    /// The holder never got a credit that was written off, so cover that costs more again is paid from it first.
    pub(super) fn write_off_undone(&self, dearer_cents: i64) -> Option<AccountEvent> {
        let entries = self.stream.of::<AccountEvent>().flatten().map(|(_, entry)| entry);
        let written_off =
            entries.filter(|it| matches!(it, AccountEvent::CreditClosed { written_off: true, .. }));
        let cents = dearer_cents.min(written_off.map(AccountEvent::cents).sum());
        (cents > 0).then(|| AccountEvent::CreditClosed { amount: self.money(-cents), written_off: true })
    }

    /// Keeps the case of a credit at this amount.
    pub(super) fn list_credit(&self, cents: i64) -> Result<Option<Event>> {
        if cents == 0 && self.stream.of::<AccountEvent>().next().is_none() {
            return Ok(None);
        }
        let (policy, stream) = (&self.policy.id, self.streams(vec![credit_subject(&self.stream)])?.remove(0));
        let undecided = |it: &Transfer| it.amount.cents > 0 && self.is_unpaid(it) && self.is_in_doubt(it);
        let wait = match () {
            _ if self.premiums.iter().any(undecided) => CreditWait::CollectionInFlight,
            _ if self.policy.holder_has_died() => CreditWait::EstateAccount,
            _ => CreditWait::Confirmation,
        };
        let (amount, at) = (self.money(cents), self.facts.now);
        let happened = match CreditEvent::open(&stream)? {
            None if cents == 0 => return Ok(None),
            Some(open) if open == (policy, amount, wait) => return Ok(None),
            _ if cents == 0 => CreditEvent::CreditSettled {},
            _ => CreditEvent::CreditAwaitsRefund { policy: policy.clone(), amount, wait, at },
        };
        Ok(Some(on_row(happened, &stream, policy)))
    }
}

/// A case that a person has closed stays closed, so the next has a new number: `credit-P1-2`.
pub(super) fn credit_subject(policy: &Stream) -> Tag {
    let closed = policy
        .of()
        .flatten()
        .filter(|(_, entry)| matches!(entry, AccountEvent::CreditClosed { amount, .. } if amount.cents > 0));
    Tag::new("credit", &format!("{}-{}", policy.tag.name(), 1 + closed.count()))
}
