//! What decisions must allow for after a restore. The gap is the time that the store has forgotten, and people
//! enter what they did in it again in any order: before a lost run is billed again, or after.

use crate::{
    automation::{Context, Facts},
    domain::{
        calendar::{Instant, Period},
        error::Result,
        event::Stream,
        policy::{Policy, PolicyEvent},
        rail::{KnownRail, RailName},
        run::{ArrivalEvent, RunProgress},
        transfer::{Stage, Transfer},
    },
};

impl Context {
    /// The rail, or else the default one, if a transfer looks unsent although it may have gone through it in the gap.
    pub(super) fn untraced_on(&self, transfer: &Transfer, rail: Option<RailName>) -> Option<RailName> {
        let looks_unsent = matches!(transfer.stage(), Stage::Waiting(from) if from <= self.now);
        rail.or(self.rail_for(transfer.direction))
            .filter(|&rail| looks_unsent && self.settings.doubts(transfer, rail))
    }

    /// Whether a premium may have been collected in the gap, by its own rail or by one that its policy has moved to.
    /// Its next request finds that out.
    pub fn awaits_trace(&self, premium: &Transfer, policy: &Policy) -> bool {
        [premium.route(), policy.terms.rail].into_iter().any(|rail| self.untraced_on(premium, rail).is_some())
    }

    /// Whether a rail is about to say what became of a transfer in the gap, so that nobody should close it yet.
    pub fn awaits_its_rail_s_word(&self, transfer: &Transfer) -> bool {
        self.untraced_on(transfer, transfer.route()).is_some_and(|rail| rail.terms().can_be_asked)
    }
}

impl Facts<'_> {
    /// A policy as a lost run may have found it, and then as it was after each change since, oldest first. Nothing,
    /// unless the period's run may have been lost.
    pub fn policy_since_the_gap(
        &self,
        policy: &Policy,
        period: Period,
        due_at: Instant,
    ) -> Result<Vec<Policy>> {
        let Some(restored_to) = self.settings.gap_before_run(period) else { return Ok(Vec::new()) };
        let Stream { tag, events } = self.stream(&policy.id.tag())?;
        // A policy that is imported as lapsed takes two events, and was never in force between them.
        let came_lapsed = events.get(1).is_some_and(|second| {
            second.position == policy.issued + 1
                && matches!(second.get(), Ok(Some(PolicyEvent::PolicyLapsed { imported: true })))
        });
        let (first, mut kept) = (1 + usize::from(came_lapsed), events.len());
        // A restore that is declared late seems to end after the run, and after what was entered since.
        while kept > first && self.stamp(events[kept - 1].position)?.at > restored_to.min(due_at) {
            kept -= 1;
        }
        let as_of = |count| Policy::fold(&Stream::new(&tag, events[..count].iter().copied())).transpose();
        (kept..=events.len()).filter_map(as_of).collect()
    }

    /// Whether a policy may have paid a premium in the gap that the store has not found again yet.
    pub fn may_have_paid_in_the_gap(&self, policy: &Policy) -> Result<bool> {
        let (schedule, start) = match self.settings.restores.is_empty() {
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
