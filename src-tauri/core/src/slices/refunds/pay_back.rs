//! A supervisor pays back all or part of a collected premium, never more than was kept.

use super::{
    RefundRefusal,
    kept::kept_cents,
    plan::{payout_of, payout_subject, refundable_from},
};
use crate::{
    domain::{PolicyFacts, Record},
    payments::{Direction, Stage, TransferEvent, TransferFacts},
    slice::Act,
};
use engine::{Decision, Facts, Family, Money, Result, deadline};

/// A pay-back is late this long after it could first leave.
const HOURS_TO_PAY: i64 = 7 * 24;

/// All that is kept, unless an amount is given.
pub(super) fn pay_back(facts: &Facts, act: &Act) -> Result<Decision> {
    let collection = Direction::of(act.subject) == Some(Direction::Collect);
    let premium = collection.then(|| facts.transfer(act.subject)).transpose()?;
    let premium =
        premium.filter(|premium| premium.stage() == Stage::Paid).ok_or(RefundRefusal::NothingToPayBack)?;
    let (policy, payouts) = (facts.policy(&premium.policy)?, facts.payouts_of(&premium.policy)?);
    facts.not_erased(&policy)?;
    let kept = Money::new(kept_cents(facts, &premium)?, premium.amount.currency);
    let cents = act.action.amount_cents.unwrap_or(kept.cents);
    if cents > kept.cents || kept.cents == 0 {
        return Err(RefundRefusal::MoreThanKept(kept).into());
    }
    Money::new(cents, kept.currency).payable()?;
    let late_at = deadline(facts.now.max(refundable_from(facts, &premium)), HOURS_TO_PAY);
    let earlier = payouts.iter().filter(|payout| payout.premium.as_ref() == Some(act.subject)).count();
    let subject = payout_subject("payback", &premium, &format!("-{}", earlier + 1));
    let ordered = TransferEvent::PayBackOrdered(payout_of(facts, &policy, &premium, cents, late_at)?);
    Decision::record([ordered.on(&subject).with(Record::note(act.reason)?)])
}
