//! After a restore: transfers that may have gone by another rail in the gap than they would go by now.

use super::{
    facts::Routing,
    restore::{DEFAULT_RAIL_IN_DOUBT, PAYOUT_REROUTED},
    transfer::{Direction, Transfer},
};
use crate::domain::{
    DEFAULT_RAIL, KnownRail, KnownRestores, Policy, Restore, rail_named, refunds_the_method,
};
use easy_ext::ext;
use engine::{Context, Period, RailName};

impl Restore {
    /// Whether the rail may have taken the transfer in the gap, and has never been asked about it since.
    fn has_yet_to_ask(&self, rail: RailName, transfer: &Transfer, context: &Context) -> bool {
        !transfer.traced.iter().any(|&(asked, at)| asked == rail && at > self.position)
            && self.may_have_used(rail)
            && self.reaches(transfer, &context.settings)
    }

    /// The rails, other than today's, that may have taken what named none in the gap.
    fn other_default_rails(&self, direction: Direction, context: &Context) -> Vec<RailName> {
        let settings = &context.settings;
        let fits = |rail: &RailName| direction == Direction::Collect || !rail.terms().only_refunds;
        let is_built_in = |rail: &RailName| settings.rehearsal && rail.comes_with_rehearsals();
        let lost = self.default_rails.iter().map(String::as_str);
        let mut rails = Vec::new();
        for value in lost.chain(settings.texts_between(&DEFAULT_RAIL, self.kept, self.position)) {
            match rail_named(value).ok().filter(fits) {
                Some(rail) => rails.push(rail),
                // Premiums go by the only rail there is, as they did then.
                None if direction == Direction::Collect && value == settings.text(&DEFAULT_RAIL) => {}
                // It depended on which rails were set up at the time, and nothing records that.
                None => rails.extend(context.rails.iter().copied().filter(|it| fits(it) && !is_built_in(it))),
            }
        }
        rails.retain(|&rail| Some(rail) != context.rail_for(direction) && self.may_have_used(rail));
        rails
    }
}

#[ext(OtherRailDoubts)]
pub impl Context {
    /// Whether a transfer that names no rail may have gone by another default in a gap, and that rail has not been
    /// asked. Not once a person has retried it for that.
    fn doubts_default_rail(&self, transfer: &Transfer) -> bool {
        let in_doubt = |restore: &Restore| {
            let mut others = restore.other_default_rails(transfer.direction, self).into_iter();
            others.any(|rail| restore.has_yet_to_ask(rail, transfer, self))
        };
        transfer.route().is_none()
            && !transfer.overruled.iter().any(|code| code == DEFAULT_RAIL_IN_DOUBT)
            && self.settings.restores().iter().any(in_doubt)
    }

    /// The same for a period's premium that is still to be billed.
    fn doubts_default_rail_of_run(&self, period: Period) -> bool {
        self.settings.restores().iter().any(|restore| {
            period <= restore.through && !restore.other_default_rails(Direction::Collect, self).is_empty()
        })
    }

    /// A route that an unsent premium or its policy has had since a backup, and whose rail has not been asked. A case
    /// stays on its rail when its policy moves, but a retry in the gap went by the policy's.
    fn route_left_unasked(&self, premium: &Transfer, policy: &Policy) -> Option<Option<RailName>> {
        let is_next = premium.direction == Direction::Collect
            && premium.open_attempt().is_none()
            && !premium.route().is_some_and(KnownRail::is_paid_by_transfer);
        self.settings.restores().iter().filter(|_| is_next).find_map(|restore| {
            let left = premium.left.iter().chain(&policy.rails_left).filter(|(_, at)| *at > restore.kept);
            let gaps = self.settings.lost_acts().get(&policy.id).into_iter().flatten();
            let lost = gaps.filter(|lost| lost.since == restore.restored_to).flat_map(|lost| &lost.acts);
            let lost = lost.filter_map(|act| act.terms.as_ref()).map(|terms| terms.rail);
            left.map(|&(route, _)| route).chain(lost).find(|route| {
                let rail = route.or(self.default_rail).filter(|rail| self.rails.contains(rail));
                rail.is_some_and(|rail| restore.has_yet_to_ask(rail, premium, self))
            })
        })
    }

    /// Whether a person sent this refund to a bank account in a gap, while it would now go back to the card.
    fn has_lost_the_route_of(&self, payout: &Transfer) -> bool {
        let gaps = self.settings.lost_acts().get(&payout.policy).into_iter().flatten();
        let mut acts = gaps.flat_map(|lost| &lost.acts);
        refunds_the_method(payout.route())
            && acts.any(|act| act.name == PAYOUT_REROUTED && act.subject == payout.subject)
    }
}
