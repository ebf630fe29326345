//! A policy never gets back more than it paid. Refunds, stated refunds, pay-backs and what went back at the provider
//! all count, when a payout is opened and again before it leaves.

use super::plan::may_be_paid_elsewhere;
use crate::{
    domain::{Policy, PolicyEvent, PolicyFacts, PolicyId, RefundEvent, SubjectIds},
    payments::{
        DiscrepancyEvent, Outcome, Payout, Stage, Transfer, TransferEvent, TransferFacts, Withdrawal,
    },
};
use chrono::Datelike;
use engine::{Closing, Date, Event, Facts, Family, Period, Result, Tag};

/// What was really collected, less all that has been given back or is on its way.
pub fn kept_cents(facts: &Facts, premium: &Transfer) -> Result<i64> {
    GivenBack { facts, policy: &premium.policy, apart_from: None }.kept(premium)
}

/// The most that a person may state as the refund for cover paid outside Owed.
pub fn most_paid_outside(facts: &Facts, policy: &Policy) -> Result<i64> {
    GivenBack { facts, policy: &policy.id, apart_from: None }.paid_outside(policy)
}

/// Replaces an unsent payout that now exceeds what is left to give back. Empty if it still fits.
///
/// A cooling-off refund is issued anew for the rest. An amount that a person chose goes back to a person, since what
/// was given back meanwhile may be the same money.
pub fn cut_to_what_is_kept(
    facts: &Facts,
    payout: &Transfer,
    premium: Option<&Transfer>,
) -> Result<Vec<Event>> {
    let given_back = GivenBack { facts, policy: &payout.policy, apart_from: Some(&payout.subject) };
    let stream = facts.stream(&payout.subject)?;
    let opening = stream.of::<TransferEvent>().next().transpose()?.map(|(_, opening)| opening);
    let left = match (opening.and_then(giving_back), premium) {
        (None, _) => return Ok(Vec::new()),
        // What a person states or settles once it is issued is for other cover, and takes nothing from it.
        (_, Some(premium)) if matches!(opening, Some(TransferEvent::RefundIssued(_))) => {
            given_back.left_of(premium)?
        }
        (_, Some(premium)) => given_back.kept(premium)?,
        (_, None) => given_back.paid_outside(&facts.policy(&payout.policy)?)?,
    };
    let instead = match opening {
        _ if payout.amount.cents <= left => return Ok(Vec::new()),
        Some(TransferEvent::RefundIssued(_)) if left == 0 => None,
        Some(TransferEvent::RefundIssued(first)) => {
            let rest = Payout {
                amount_cents: left,
                rail: payout.rail,
                account: payout.account,
                account_changed: payout.account_changed,
                asked: payout.asked.clone(),
                ..first.clone()
            };
            Some(TransferEvent::RefundIssued(rest).on(&format!("{}-rest", payout.subject).into()))
        }
        _ => Some(DiscrepancyEvent::found(payout, 1, "more_than_paid", payout.amount.cents, facts.now)),
    };
    let withdrawn = TransferEvent::Withdrawn { why: Withdrawal::MoreThanPaid }.on(&payout.subject);
    Ok([withdrawn].into_iter().chain(instead).collect())
}

/// A claim gives nothing back.
fn giving_back(opening: &TransferEvent) -> Option<&Payout> {
    use TransferEvent::*;
    match opening {
        RefundIssued(payout) | RefundStated(payout) | PayBackOrdered(payout) => Some(payout),
        _ => None,
    }
}

fn was_settled(premium: &Transfer) -> bool {
    premium.closing == Some(Closing::SettledElsewhere)
}

/// What one policy has been given back.
struct GivenBack<'a> {
    facts: &'a Facts<'a>,
    policy: &'a PolicyId,
    /// The payout that is about to leave.
    apart_from: Option<&'a Tag>,
}

impl GivenBack<'_> {
    fn kept(&self, premium: &Transfer) -> Result<i64> {
        let own = self.left_of(premium)?;
        #[cfg(test)]
        if crate::simulation::stage::has(crate::simulation::Flaw::NoRefundCeiling) {
            return Ok(own);
        }
        if self.refunded_by_hand(premium)? {
            return Ok(0);
        } else if !was_settled(premium) {
            return Ok(own);
        }
        // It was closed as settled and its success came late, so a stated refund may have given it back already.
        let mut settled = 0;
        for other in self.facts.premiums_of(self.policy)?.iter().filter(|other| was_settled(other)) {
            settled += if other.subject == premium.subject { own } else { self.left_of(other)? };
        }
        Ok((settled - self.given(None)?).clamp(0, own))
    }

    /// Before any stated refund is counted.
    fn left_of(&self, premium: &Transfer) -> Result<i64> {
        // A store of 0.1.0 has the amount only in the case that was opened about it.
        let taken_back = premium.taken_back_cents.or(self.case_cents(premium, "partly_returned")?);
        let gone = self.given(Some(&premium.subject))?.saturating_add(taken_back.unwrap_or(0));
        Ok(premium.paid_cents().saturating_sub(gone).max(0))
    }

    /// A person closed the policy's refund as settled elsewhere, and this premium was still part of it.
    fn refunded_by_hand(&self, premium: &Transfer) -> Result<bool> {
        let stream = self.facts.stream(&self.policy.tag())?;
        let issued = matches!(super::latest(&stream)?, Some(RefundEvent::CoolingOffRefundEscalated {}));
        let settled = super::handling(&stream)?.closing == Some(Closing::SettledElsewhere);
        Ok(settled && (was_settled(premium) || !issued))
    }

    /// Each instalment that Owed did not collect and that may have been paid elsewhere counts in full.
    fn paid_outside(&self, policy: &Policy) -> Result<i64> {
        let (terms, mut most, mut billed) = (&policy.terms, policy.paid_elsewhere_cents, Vec::new());
        let mut elsewhere_until = Some(super::plan::last_period_before_runs(self.facts, policy)?);
        for stream in self.facts.collections_of(self.policy)? {
            let Some(premium) = Transfer::fold(&stream)? else {
                elsewhere_until =
                    if may_be_paid_elsewhere(&stream)? { stream.tag.period() } else { elsewhere_until };
                continue;
            };
            // For a returned premium, the book's `paid_until` may only reflect Owed's own collection, so it does not
            // count.
            let came_back = premium.attempts.iter().any(|attempt| attempt.outcome == Outcome::Returned);
            let in_the_book =
                !came_back && premium.cover.is_some_and(|cover| terms.paid_until >= Some(cover.from));
            most += match premium.stage() {
                Stage::Paid if was_settled(&premium) => self.left_of(&premium)?,
                Stage::Paid => 0,
                _ if self.case_cents(&premium, "returned_after_closing")?.is_some() => 0,
                _ if was_settled(&premium) || in_the_book => premium.amount.cents,
                _ => 0,
            };
            billed.extend(stream.tag.period());
        }
        let first = Period::of(terms.starts_on);
        let last = elsewhere_until.max(terms.paid_until.map(Period::of)).unwrap_or(first.plus(-1));
        let paid = |period: &Period| {
            Some(*period) <= elsewhere_until || terms.paid_until >= Some(period.day(terms.starts_on.day()))
        };
        let instalments = first.through(last).step_by(terms.frequency.months() as usize);
        let unbilled = instalments.filter(|period| paid(period) && !billed.contains(period));
        for period in unbilled {
            most += self.premium_on(period.day(terms.starts_on.day()))?;
        }
        Ok((most - self.given(None)?).max(0))
    }

    /// The premium as the book had it on a day, or before Owed had the policy, as it first came.
    fn premium_on(&self, day: Date) -> Result<i64> {
        let mut cents = 0;
        for member in self.facts.stream(&self.policy.tag())?.of::<PolicyEvent>() {
            match member? {
                (_, PolicyEvent::PolicyIssued { terms, .. }) => cents = terms.premium_cents,
                (event, PolicyEvent::PolicyPremiumChanged { premium_cents, .. })
                    if self.facts.settings.day(self.facts.stamp(event.position)?.at) <= day =>
                {
                    cents = *premium_cents
                }
                _ => {}
            }
        }
        Ok(cents)
    }

    /// By the payouts of one premium, or with `None` by stated refunds. No other payout is read, so that the
    /// refunds of a policy's several premiums can leave in one batch.
    fn given(&self, premium: Option<&Tag>) -> Result<i64> {
        let mut subjects = Vec::new();
        for member in self.facts.tagged(&self.policy.concerning_tag())?.of::<TransferEvent>() {
            let (event, opening) = member?;
            let counts = giving_back(opening).is_some_and(|payout| payout.premium.as_ref() == premium);
            subjects
                .extend((counts && self.apart_from != Some(&event.subject)).then(|| event.subject.clone()));
        }
        let mut given = 0;
        for stream in self.facts.streams(subjects)? {
            given += Transfer::fold(&stream)?.as_ref().map_or(0, cents_out);
        }
        Ok(given)
    }

    /// The amount of the latest case with this cause about a premium.
    fn case_cents(&self, premium: &Transfer, code: &str) -> Result<Option<i64>> {
        let mut cents = None;
        for member in self.facts.tagged(&self.policy.concerning_tag())?.of::<DiscrepancyEvent>() {
            let DiscrepancyEvent::DiscrepancyFound { about, reason, amount, .. } = member?.1;
            cents = (*about == premium.subject && reason.code == code).then_some(amount.cents).or(cents);
        }
        Ok(cents)
    }
}

/// What a payout has moved or is still to move. One that was paid twice counts twice.
fn cents_out(payout: &Transfer) -> i64 {
    let moved = payout.attempts.iter().map(|attempt| match attempt.outcome {
        Outcome::Paid { cents, .. } => cents,
        _ => 0,
    });
    match payout.stage() {
        Stage::Closed(Closing::Withdrawn | Closing::WrittenOff) => 0,
        _ => payout.amount.cents.max(moved.sum()),
    }
}
