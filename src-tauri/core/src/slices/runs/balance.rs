//! Which run carries a policy's charges and credits, and how much of them.

use super::{
    bill::{on_its_first_rail, premium},
    gap::GapFacts,
};
use crate::{
    domain::{AccountEvent, Exclusion, KnownRestores, LostActs, Policy, PolicyFacts, RunEvent, RunProgress},
    payments::{Entries, Premium, RestoreDoubts},
    slices::account::{ArrivalEvent, paid_by_a_credit, shortfall_of_a_credit},
};
use easy_ext::ext;
use engine::{Event, Facts, Family, Instant, Money, Period, Position, Result, Stream};
use std::collections::BTreeMap;

/// A premium, and the events that follow its falling due.
type Carried = (Premium, Vec<Event>);

/// Charges and credits go into the period's premium, and charges may make one up alone.
pub(super) fn carry_the_balance(
    facts: &Facts,
    policy: &Policy,
    period: Period,
    due_at: Instant,
    overtakes: bool,
    owed: Result<Premium, Exclusion>,
) -> Result<Result<Carried, Exclusion>> {
    let balance = match policy.balance_cents {
        cents if cents > 0 => facts.charges_of_the_run(policy, period, overtakes, cents, Position::MAX)?,
        cents => cents,
    };
    let alone = |policy: &Policy| {
        on_its_first_rail(facts, policy, period, due_at)
            .map(|it| premium(facts, &it, period, None, 0, due_at))
    };
    let (premium, balance) = match owed {
        Ok(premium) => (premium, balance),
        Err(why) if balance > 0 && policy.bills_a_balance_alone(period, why) => (alone(policy)?, balance),
        Err(why) => match facts.charges_in_the_gap(policy, period, due_at)? {
            Some((then, cents)) => (alone(&then)?, cents),
            None => return Ok(Err(why)),
        },
    };
    let rest = Money::new(premium.amount_cents + balance, premium.currency);
    let written_off =
        if balance < 0 { shortfall_of_a_credit(&facts.stream(&policy.id.tag())?, rest) } else { None };
    // A premium of nothing is never requested, and so never traced. The credit waits for its rail's answer.
    let waits = (rest.cents <= 0 || written_off.is_some())
        && facts.may_have_collected(period, &[premium.rail, policy.terms.rail]);
    let (balance, written_off) = if waits { (0, None) } else { (balance, written_off) };
    let carried =
        if written_off.is_some() { -premium.amount_cents } else { balance.max(-premium.amount_cents) };
    let carried = Money::new(carried, premium.currency);
    let amount = Money { cents: premium.amount_cents + carried.cents, ..carried };
    let premium = Premium { amount_cents: amount.cents, carried_cents: carried.cents, ..premium };
    let entry = (carried.cents != 0)
        .then(|| AccountEvent::BalanceCarried { period, amount: carried }.on(&policy.id.tag()));
    let paid = match amount.cents == 0 && carried.cents < 0 {
        true => paid_by_a_credit(&facts.stream(&policy.id.tag())?, &policy.id.collection(period)),
        false => None,
    };
    Ok(Ok((premium, written_off.into_iter().chain(entry).chain(paid).collect())))
}

fn is_billed(run: &Stream) -> bool {
    run.events.iter().rev().any(|it| matches!(it.get(), Ok(Some(RunEvent::CollectionRunBilled {}))))
}

/// Whether an earlier run has not been billed to its end. A run asks once, and not for each policy.
pub fn overtakes(facts: &Facts, period: Period) -> Result<bool> {
    let earlier = facts.schedule()?.runs.into_keys().filter(|it| *it < period);
    Ok(!facts.streams(earlier.map(RunProgress::subject))?.iter().all(is_billed))
}

#[ext(ChargeFacts)]
impl Facts<'_> {
    /// The charges that a lost run may have collected alone, with the policy as that run found it.
    fn charges_in_the_gap(
        &self,
        policy: &Policy,
        period: Period,
        due_at: Instant,
    ) -> Result<Option<(Policy, i64)>> {
        let states = self.policy_since_the_gap(policy, period, due_at)?;
        // Charges that were lost too are only in a later state, from when they were entered again.
        let (count, is_listed) =
            (states.len(), states.len() > 1 && self.is_listed_for_its_run(policy, period)?);
        let states = states.into_iter().enumerate().take(if is_listed { count } else { 1 });
        for (index, then) in states.filter(|(_, then)| then.balance_cents > 0) {
            let events = self.stream(&policy.id.tag())?.events;
            let last = events.len() - count + index;
            let share = |cents| self.charges_of_the_run(policy, period, false, cents, events[last].position);
            if share(then.balance_cents)? == 0 {
                continue;
            }
            let billed_since = events[last + 1..].iter().map(|event| match event.get() {
                Ok(Some(AccountEvent::BalanceCarried { amount, .. })) => amount.cents.max(0),
                _ => 0,
            });
            let cents = share(then.balance_cents - billed_since.sum::<i64>())?;
            let why = then.instalment(period).err().unwrap_or(Exclusion::PaidUp);
            let was_due = cents > 0
                && then.bills_a_balance_alone(period, why)
                && self.may_have_collected(period, &[then.terms.rail]);
            return Ok(was_due.then_some((then, cents)));
        }
        Ok(None)
    }

    /// What a period's run collects of the balance that a policy had at a position. Missed runs are billed in any order,
    /// before a restore and after it. Only the premium that collected a charge can find that out, so it is always the
    /// earliest that was still to be billed when the charge was first entered.
    fn charges_of_the_run(
        &self,
        policy: &Policy,
        period: Period,
        overtakes: bool,
        balance: i64,
        as_of: Position,
    ) -> Result<i64> {
        let deferred = crate::registry::charges_are_deferred(self, policy)?;
        if !overtakes && self.settings.restores().is_empty() {
            return Ok(if deferred { 0 } else { balance });
        }
        // Their notice may have gone out in the gap, before a lost run. If not, the debit still waits for it.
        if deferred {
            let states = self.policy_since_the_gap(policy, period, self.now)?;
            if !states.iter().any(|then| self.may_have_collected(period, &[then.terms.rail])) {
                return Ok(0);
            }
        }
        // A lost run may have come before the cancellation.
        let takes_charges = |earlier: Period| match policy.instalment(earlier) {
            Ok(_) | Err(Exclusion::Cancelled) => true,
            Err(why) => policy.bills_a_balance_alone(earlier, why),
        };
        let may_be_unbilled = |earlier: Period| overtakes || self.settings.gap_before_run(earlier).is_some();
        let periods: Vec<Period> = (self.schedule()?.runs.into_keys())
            .filter(|&it| it < period && may_be_unbilled(it) && takes_charges(it))
            .collect();
        let runs = self.streams(periods.iter().copied().map(RunProgress::subject));
        let collections = self.streams(periods.iter().map(|&earlier| policy.id.collection(earlier)));
        let mut left = balance;
        for ((run, collection), &earlier) in runs?.iter().zip(&collections?).zip(&periods) {
            if (!is_billed(run) && collection.events.is_empty())
                || ArrivalEvent::stands_for_its_run(collection)?
            {
                left = left.min(self.charges_after_the_run(policy, earlier, as_of)?);
            }
        }
        Ok((left - self.charges_after_the_run(policy, period, as_of)?).max(0))
    }

    /// The charges that came in a gap after a period's run and were entered again by a position, less what later runs
    /// have billed of such charges until now.
    fn charges_after_the_run(&self, policy: &Policy, period: Period, as_of: Position) -> Result<i64> {
        let Some(gaps) = self.settings.lost_acts().get(&policy.id) else { return Ok(0) };
        let stream = self.stream(&policy.id.tag())?;
        let entries = stream.of::<AccountEvent>().collect::<Result<Vec<_>>>()?;
        let again = self.entered_again(policy, gaps)?;
        let (mut entered, mut all, mut billed) = (0_i64, 0_i64, 0_i64);
        for (event, entry) in entries {
            let came_later = again.get(&event.position).is_some_and(|first_run| *first_run > period);
            let cents = if came_later { entry.cents() } else { 0 };
            let carried = match entry {
                AccountEvent::BalanceCarried { period: later, amount } if *later > period => amount.cents,
                _ => 0,
            };
            entered += if event.position <= as_of { cents } else { 0 };
            all += cents;
            billed += carried.min(all - billed).max(0);
        }
        Ok(entered.max(0) - billed.min(all.max(0)))
    }

    /// The entries of a policy that stand for lost ones, each with the earliest run that can have found the lost one.
    fn entered_again(&self, policy: &Policy, gaps: &[LostActs]) -> Result<BTreeMap<Position, Period>> {
        let (stream, mut entries) =
            (self.stream(&policy.id.tag())?, Entries::of(self, &policy.id, gaps, &[])?);
        let (mut again, mut charges) = (BTreeMap::new(), Vec::new());
        for (since, act) in gaps.iter().flat_map(|gap| gap.acts.iter().map(move |act| (gap.since, act))) {
            let Some((_, first_run)) = act.entry else { continue };
            match entries.take(act, since) {
                Some(position) => _ = again.insert(position, first_run),
                None => charges.extend((act.name == "ChargeAdded").then_some((since, act, first_run))),
            }
        }
        // A charge that is left was entered again with another amount, if at all.
        for (since, act, first_run) in charges {
            again.extend(entries.take_of_any_amount(act, since).map(|position| (position, first_run)));
        }
        // One import may enter several changes of premium again, so their repricings go by the earliest.
        for gap in gaps {
            let raises = gap.acts.iter().filter(|act| act.name == "PolicyPremiumChanged");
            let Some(first_run) = raises.filter_map(|act| act.entry).map(|(_, run)| run).min() else {
                continue;
            };
            let mut changed_at = None;
            for event in &stream.events {
                if event.name == "PolicyPremiumChanged" {
                    changed_at = Some(self.stamp(event.position)?.at).filter(|at| *at > gap.since);
                } else if event.name == "CoverRepriced" && changed_at == Some(self.stamp(event.position)?.at)
                {
                    again.entry(event.position).or_insert(first_run);
                }
            }
        }
        Ok(again)
    }

    fn is_listed_for_its_run(&self, policy: &Policy, period: Period) -> Result<bool> {
        ArrivalEvent::stands_for_its_run(&self.stream(&policy.id.collection(period))?)
    }
}
