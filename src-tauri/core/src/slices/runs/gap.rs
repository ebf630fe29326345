//! Billing after a restore, where a run may have been lost with the time that the store has forgotten.

use crate::{
    domain::{
        AccountEvent, Exclusion, KnownRestores, Policy, PolicyEvent, PolicyFacts, RunEvent, RunProgress,
    },
    payments::{GapDoubts, RestoreDoubts, Transfer},
    slices::account::ArrivalEvent,
};
use easy_ext::ext;
use engine::{Facts, Instant, Period, RailName, Result, Stream};

fn is_billed(run: &Stream) -> bool {
    run.events.iter().rev().any(|it| matches!(it.get(), Ok(Some(RunEvent::CollectionRunBilled {}))))
}

/// Whether an earlier run has not been billed to its end. A run asks once, and not for each policy.
pub fn overtakes(facts: &Facts, period: Period) -> Result<bool> {
    let earlier = facts.schedule()?.runs.into_keys().filter(|it| *it < period);
    Ok(!facts.streams(earlier.map(RunProgress::subject))?.iter().all(is_billed))
}

#[ext(GapFacts)]
pub impl Facts<'_> {
    /// A policy as a lost run may have found it, and then as it was after each change since, oldest first. Nothing,
    /// unless the period's run may have been lost.
    fn policy_since_the_gap(&self, policy: &Policy, period: Period, due_at: Instant) -> Result<Vec<Policy>> {
        let Some(restored_to) = self.settings.gap_before_run(period) else { return Ok(Vec::new()) };
        let Stream { tag, events } = self.stream(&policy.id.tag())?;
        // A policy that is imported as lapsed takes two events, and was never in force between them.
        let came_lapsed = events.get(1).is_some_and(|second| {
            second.position == policy.issued + 1
                && matches!(second.get(), Ok(Some(PolicyEvent::PolicyLapsed { imported: true })))
        });
        let (first, mut kept) = (1 + usize::from(came_lapsed), events.len());
        // If a restore is declared late, its gap seems to end after the run and after what was entered since.
        while kept > first && self.stamp(events[kept - 1].position)?.at > restored_to.min(due_at) {
            kept -= 1;
        }
        let as_of = |count| Policy::fold(&Stream::new(&tag, events[..count].iter().copied())).transpose();
        (kept..=events.len()).filter_map(as_of).collect()
    }

    /// The charges that a lost run may have collected alone, with the policy as that run found it.
    fn charges_in_the_gap(
        &self,
        policy: &Policy,
        period: Period,
        due_at: Instant,
    ) -> Result<Option<(Policy, i64)>> {
        let mut states = self.policy_since_the_gap(policy, period, due_at)?.into_iter();
        let owes = |then: &Policy| then.balance_cents > 0;
        // Charges that were lost too are only in a later state, from when they were entered again.
        let found = match states.len() > 1 && self.is_listed_for_its_run(policy, period)? {
            true => states.find(owes),
            false => states.next().filter(owes),
        };
        let Some(then) = found else { return Ok(None) };
        let stream = self.stream(&policy.id.tag())?;
        let billed_since = stream.events.iter().rev().take(states.len()).map(|event| match event.get() {
            Ok(Some(AccountEvent::BalanceCarried { amount, .. })) => amount.cents.max(0),
            _ => 0,
        });
        let cents = then.balance_cents - billed_since.sum::<i64>();
        let why = then.instalment(period).err().unwrap_or(Exclusion::PaidUp);
        let was_due = cents > 0
            && then.bills_a_balance_alone(period, why)
            && self.may_have_collected(period, &[then.terms.rail])
            && !self.charges_wait(policy, period, false)?;
        Ok(was_due.then_some((then, cents)))
    }

    /// Whether a period's run leaves a policy's charges to another. Missed runs are billed in any order, before a
    /// restore and after it. Only the premium that collected the charges can find that out, so it is always the earliest.
    fn charges_wait(&self, policy: &Policy, period: Period, overtakes: bool) -> Result<bool> {
        let deferred = crate::registry::charges_are_deferred(self, policy)?;
        if !overtakes && self.settings.restores().is_empty() {
            return Ok(deferred);
        }
        // Charges that are entered again are announced again, although their lost run may have collected them.
        if deferred
            && !(self.may_have_collected(period, &[policy.terms.rail])
                && self.is_listed_for_its_run(policy, period)?)
        {
            return Ok(true);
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
        for (run, collection) in runs?.iter().zip(&collections?) {
            if (!is_billed(run) && collection.events.is_empty())
                || ArrivalEvent::stands_for_its_run(collection)?
            {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_listed_for_its_run(&self, policy: &Policy, period: Period) -> Result<bool> {
        ArrivalEvent::stands_for_its_run(&self.stream(&policy.id.collection(period))?)
    }

    /// Whether a lost run may have collected a period's premium by one of these rails.
    fn may_have_collected(&self, period: Period, rails: &[Option<RailName>]) -> bool {
        let mut rails = rails.iter().filter_map(|rail| rail.or(self.default_rail));
        rails.any(|rail| self.settings.doubts_run(period, rail))
    }

    /// Whether a policy may have paid a premium in the gap that the store has not found again yet.
    fn may_have_paid_in_the_gap(&self, policy: &Policy) -> Result<bool> {
        let (schedule, start) = match self.settings.restores().is_empty() {
            true => return Ok(false),
            false => (self.schedule()?, Period::of(policy.terms.starts_on)),
        };
        let periods = || {
            let all = schedule.runs.keys().copied();
            all.filter(|&period| period >= start && self.settings.gap_before_run(period).is_some())
        };
        let runs = self.streams(periods().map(RunProgress::subject));
        let collections = self.streams(periods().map(|period| policy.id.collection(period)));
        for (run, collection) in runs?.iter().zip(&collections?) {
            let unfound = match (Transfer::fold(collection)?, ArrivalEvent::latest(collection)?) {
                (Some(premium), _) => self.awaits_trace(&premium, policy),
                (None, Some(arrival)) => matches!(arrival, ArrivalEvent::FirstPremiumOwed { .. }),
                (None, None) => !RunProgress::fold(run)?.finished,
            };
            if unfound {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
