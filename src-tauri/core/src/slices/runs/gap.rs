//! Billing after a restore, where a run may have been lost with the time that the store has forgotten.

use crate::{
    domain::{KnownRestores, Policy, PolicyEvent, PolicyFacts, RunProgress},
    payments::{GapDoubts, OtherRailDoubts, RestoreDoubts, Transfer},
    slices::account::ArrivalEvent,
};
use easy_ext::ext;
use engine::{Facts, Instant, Period, RailName, Result, Stream};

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

    /// Whether a lost run may have collected a period's premium by one of these rails.
    fn may_have_collected(&self, period: Period, rails: &[Option<RailName>]) -> bool {
        let mut todays = rails.iter().filter_map(|rail| rail.or(self.default_rail));
        todays.any(|rail| self.settings.doubts_run(period, rail))
            || (rails.contains(&None) && self.doubts_default_rail_of_run(period))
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
