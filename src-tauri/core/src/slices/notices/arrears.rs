//! What a policy's holder has failed to pay.

use super::state::{Notice, NoticeStage};
use crate::{
    domain::{Explained, Fix, KnownRail, Policy, PolicyFacts, PolicyId},
    payments::{Stage, Transfer, TransferEvent},
};
use engine::{Currency, Event, Facts, Instant, Result};

/// Whether a premium failed for a cause that is the holder's to mend. A provider's own code counts once it is final.
pub(super) fn is_the_holder_s_to_mend(happened: &TransferEvent) -> bool {
    use TransferEvent::*;
    match happened {
        AttemptFailed { reason, .. } | Returned { reason, .. } | ReasonGiven { reason, .. } => {
            reason.is_told_to_the_holder() == Some(true)
        }
        Escalated { reason, .. } | Blocked { reason } => reason.is_told_to_the_holder() != Some(false),
        _ => false,
    }
}

pub(super) fn is_to_be_transferred(premium: &Transfer) -> bool {
    premium.route().is_some_and(KnownRail::is_paid_by_transfer)
}

/// Unpaid premiums, oldest first.
pub(super) struct Arrears {
    /// Those that the holder is to be pressed for, even while a retry is on its way or a transfer is not due yet.
    pub pressing: Vec<Transfer>,
    /// Those that are due and stuck for another cause. A letter lists them, but none is sent for them alone.
    others: Vec<Transfer>,
    now: Instant,
}

impl Arrears {
    /// As they will be once the decided events are stored. A premium that cannot be read is a case already.
    pub fn of(facts: &Facts, policy: &PolicyId, decided: &[Event]) -> Result<Self> {
        let mut arrears = Self { pressing: Vec::new(), others: Vec::new(), now: facts.now };
        for stored in facts.streams(facts.schedule()?.started().map(|period| policy.collection(period)))? {
            let stream = stored.followed_by(decided);
            let unpaid = |it: &Transfer| !matches!(it.stage(), Stage::Paid | Stage::Closed(_));
            let Some(premium) = Transfer::fold(&stream).ok().flatten().filter(unpaid) else { continue };
            let is_undoubted = premium.reason.as_ref().is_some_and(|it| it.cause().fix != Fix::Close);
            if is_to_be_transferred(&premium)
                || stream.of().flatten().any(|(_, happened)| is_the_holder_s_to_mend(happened))
            {
                arrears.pressing.push(premium);
            } else if is_undoubted && premium.open_attempt().is_none() && premium.due_at <= facts.now {
                arrears.others.push(premium);
            }
        }
        Ok(arrears)
    }

    /// Whether something that a ladder is about is still unpaid. What fell due since needs a warning of its own.
    pub fn bear_out(&self, ladder: &Notice) -> bool {
        // Money pays the oldest premium first, so what is left of a plan moves on to later ones.
        let is_a_plan = matches!(ladder.stage, NoticeStage::InInstalments(_));
        self.pressing.iter().any(|premium| is_a_plan || ladder.claims(&premium.subject))
    }

    /// Whether all that a ladder is about is postponed. It then stands in no other's way.
    pub fn put_off(&self, ladder: &Notice) -> bool {
        let mut own = self.pressing.iter().filter(|it| ladder.claims(&it.subject)).peekable();
        own.peek().is_some()
            && own.all(|it| it.postponed && matches!(it.stage(), Stage::Waiting(until) if until > self.now))
    }

    /// That of the oldest debt. What is owed in another waits for a later letter.
    pub fn currency(&self, policy: &Policy) -> Currency {
        self.pressing.first().map_or(policy.terms.currency, |oldest| oldest.amount.currency)
    }

    pub fn to_demand(&self) -> Vec<&Transfer> {
        // No request ends the postponement of a transfer, so its day does.
        let is_postponed =
            |it: &Transfer| it.postponed && matches!(it.stage(), Stage::Waiting(until) if until > self.now);
        let currency = self.pressing.first().map(|oldest| oldest.amount.currency);
        let all = self
            .pressing
            .iter()
            .filter(|it| !is_to_be_transferred(it) || it.due_at <= self.now)
            .chain(&self.others);
        let mut premiums =
            Vec::from_iter(all.filter(|it| !is_postponed(it) && Some(it.amount.currency) == currency));
        premiums.sort_by_key(|premium| &premium.subject);
        premiums
    }
}
