//! After a restore: transfers that may have gone by another rail in the gap than they would go by now.

use super::{
    facts::Routing,
    restore::{DEFAULT_RAIL_IN_DOUBT, PAYOUT_REROUTED},
    transfer::{Direction, Payout, Transfer},
};
use crate::{
    domain::{
        DEFAULT_RAIL, KnownRail, KnownRestores, Person, Policy, Restore, rail_named, refunds_the_method,
    },
    registry,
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
        let lost = self.default_rails.iter().map(String::as_str);
        let mut rails = Vec::new();
        for value in lost.chain(settings.texts_between(&DEFAULT_RAIL, self.kept, self.position)) {
            match rail_named(value).ok().filter(|&rail| direction.suits(rail)) {
                Some(rail) => rails.push(rail),
                // Premiums go by the only rail there is, as they did then.
                None if direction == Direction::Collect && value == settings.text(&DEFAULT_RAIL) => {}
                // It depended on which rails were set up at the time, and nothing records that.
                None => rails.extend(rails_set_up(context).filter(|&rail| direction.suits(rail))),
            }
        }
        rails.retain(|&rail| Some(rail) != context.rail_for(direction) && self.may_have_used(rail));
        rails
    }

    /// Those that a policy may have had in the gap, other than today's.
    fn routes_of(&self, policy: &Policy, context: &Context) -> Vec<Option<RailName>> {
        let gaps = context.settings.lost_acts().get(&policy.id).into_iter().flatten();
        let lost = gaps.filter(|lost| lost.since == self.restored_to).flat_map(|lost| &lost.acts);
        let mut routes: Vec<_> = lost.filter_map(|act| act.terms.as_ref()).map(|terms| terms.rail).collect();
        // It came and was changed in the gap, and nothing records the rail that it came with.
        if !routes.is_empty() && policy.issued > self.kept {
            routes.extend(rails_set_up(context).map(Some));
        }
        let left = policy.rails_left.iter().filter(|(_, at)| *at > self.kept);
        left.map(|&(route, _)| route).chain(routes).collect()
    }
}

fn rails_set_up(context: &Context) -> impl Iterator<Item = RailName> {
    let is_built_in = |rail: &RailName| context.settings.rehearsal && rail.comes_with_rehearsals();
    context.rails.iter().copied().filter(move |rail| !is_built_in(rail))
}

impl Direction {
    fn suits(self, rail: RailName) -> bool {
        self == Self::Collect || !rail.terms().only_refunds
    }
}

impl Transfer {
    /// Whether it takes its policy's rail. Any other payout goes back the way that its money came.
    pub(super) fn follows_its_policy(&self) -> bool {
        self.direction == Direction::Collect
            || Payout::claim_id(&self.subject).is_some()
            || self.subject == Payout::stated_for(&self.policy)
    }

    /// Whatever else a rail would object to, such as a missing mandate, may have been otherwise in a gap.
    fn fits_the_currency_of(&self, rail: RailName) -> bool {
        let objection = registry::rail(rail)
            .and_then(|it| (it.objection)(self.direction, &Person::default(), self.amount));
        objection.is_none_or(|reason| reason.code != "not_in_euros")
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

    /// A route that an unsent transfer may have taken in a gap, and whose rail has not been asked. A premium that is a
    /// case stays on its rail when its policy moves, but a retry in the gap went by the policy's. So did a claim that was
    /// entered then.
    fn route_left_unasked(&self, transfer: &Transfer, policy: &Policy) -> Option<Option<RailName>> {
        let is_next = transfer.follows_its_policy()
            && transfer.open_attempt().is_none()
            && !transfer.route().is_some_and(KnownRail::is_paid_by_transfer);
        self.settings.restores().iter().filter(|_| is_next).find_map(|restore| {
            let left = transfer.left.iter().filter(|(_, at)| *at > restore.kept).map(|&(route, _)| route);
            let of_its_policy = restore.routes_of(policy, self).into_iter();
            let of_its_policy =
                of_its_policy.map(|route| route.filter(|&rail| transfer.direction.suits(rail)));
            left.chain(of_its_policy).find(|route| {
                let rail =
                    route.or(self.rail_for(transfer.direction)).filter(|rail| self.rails.contains(rail));
                rail.is_some_and(|rail| {
                    restore.has_yet_to_ask(rail, transfer, self) && transfer.fits_the_currency_of(rail)
                })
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
