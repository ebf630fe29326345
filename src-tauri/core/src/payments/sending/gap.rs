//! What decisions must allow for after a restore. The gap is the time that the store has forgotten, and people
//! enter what they did in it again in any order: before a lost run is billed again, or after.

use crate::{
    domain::{KnownRail, Policy},
    payments::{
        facts::Routing,
        restore::RestoreDoubts,
        transfer::{Stage, Transfer},
    },
};
use easy_ext::ext;
use engine::{Context, RailName};

#[ext(GapDoubts)]
pub impl Context {
    /// The rail, or else the default one, if a transfer looks unsent although it may have gone through it in the gap.
    fn untraced_on(&self, transfer: &Transfer, rail: Option<RailName>) -> Option<RailName> {
        let looks_unsent = matches!(transfer.stage(), Stage::Waiting(from) if from <= self.now);
        rail.or(self.rail_for(transfer.direction))
            .filter(|&rail| looks_unsent && self.settings.doubts(transfer, rail))
    }

    /// Whether a premium may have been collected in the gap, by its own rail or by one that its policy has moved to.
    /// Its next request finds that out.
    fn awaits_trace(&self, premium: &Transfer, policy: &Policy) -> bool {
        [premium.route(), policy.terms.rail].into_iter().any(|rail| self.untraced_on(premium, rail).is_some())
    }

    /// Whether the rail has yet to report on this transfer after a restore. Nobody may close it until then.
    fn awaits_its_rail_s_word(&self, transfer: &Transfer) -> bool {
        self.untraced_on(transfer, transfer.route()).is_some_and(|rail| rail.terms().can_be_asked)
    }
}
