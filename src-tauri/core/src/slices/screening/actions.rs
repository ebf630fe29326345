//! What a supervisor decides about a hit, and an admin about a list.

use super::{
    HITS, ScreeningRefusal,
    events::{HitEvent, ListEvent},
    hits::{Hit, Standing},
    lists::Lists,
};
use crate::{
    domain::Record,
    payments::{Stage, TransferEvent, TransferFacts},
    slice::{Act, ActionKind, Bulk, Operation},
};
use engine::{Decision, Facts, Family, Result};
use std::collections::BTreeSet;

const NOT_MEANT: &[&str] = &["NotSuchAHit", "NotAListInForce"];

pub const ACTIONS: &[ActionKind] = &[
    ActionKind {
        explains: "This is somebody else, or is no longer listed. The policy's payouts leave, unless another hit holds \
                   them. The hit returns if the name or the entry changes.",
        not_meant: NOT_MEANT,
        button: Some(0),
        ..ActionKind::new("clear-hit", "Clear the hit", Operation::Approve, Bulk::Lists(&[HITS]), clear)
    },
    ActionKind {
        explains: "This is the listed person or company. The policy's payouts stay held. Owed tells no authority: that \
                   is yours to do.",
        not_meant: NOT_MEANT,
        danger: true,
        button: Some(1),
        ..ActionKind::new("confirm-hit", "Confirm the hit", Operation::Approve, Bulk::Never, confirm)
    },
    ActionKind {
        explains: "Nobody is screened against this list until it is loaded again. Its hits stay as they are.",
        not_meant: NOT_MEANT,
        danger: true,
        ..ActionKind::new("retire-list", "Retire the list", Operation::Configure, Bulk::Never, retire)
    },
];

fn hit(facts: &Facts, act: &Act, fits: fn(&Hit) -> bool) -> Result<Hit> {
    let hit = (act.subject.kind() == "hit").then(|| Hit::fold(&facts.stream(act.subject)?)).transpose()?;
    Ok(hit.flatten().filter(fits).ok_or(ScreeningRefusal::NotSuchAHit)?)
}

fn confirm(facts: &Facts, act: &Act) -> Result<Decision> {
    hit(facts, act, |hit| hit.standing == Standing::Undecided)?;
    Decision::record([HitEvent::SanctionsHitConfirmed {}.on(act.subject).with(Record::note(act.reason)?)])
}

/// A released payout is screened again, like any other, before it is requested.
fn clear(facts: &Facts, act: &Act) -> Result<Decision> {
    let policy = hit(facts, act, Hit::holds_payouts)?.policy;
    let (hits, payouts) = (Hit::all_of(facts, &policy), facts.payouts_of(&policy));
    let (hits, mut payouts) = (hits?, payouts?);
    for pay_back in BTreeSet::from_iter(hits.iter().filter_map(|hit| hit.pay_back.as_ref())) {
        payouts.push(facts.transfer(pay_back)?);
    }
    let is_the_last = hits.iter().all(|other| other.subject == *act.subject || !other.holds_payouts());
    let held = payouts.into_iter().filter(|payout| is_the_last && payout.stage() == Stage::Held);
    let released = held.map(|payout| TransferEvent::Released { at: facts.now }.on(&payout.subject));
    let cleared = HitEvent::SanctionsHitCleared {}.on(act.subject).with(Record::note(act.reason)?);
    Decision::record([cleared].into_iter().chain(released))
}

fn retire(facts: &Facts, act: &Act) -> Result<Decision> {
    if act.subject.kind() != "sanctions" || !Lists::of(facts)?.in_force.contains_key(act.subject.name()) {
        return Err(ScreeningRefusal::NotAListInForce.into());
    }
    Decision::record([ListEvent::SanctionsListRetired {}.on(act.subject).with(Record::note(act.reason)?)])
}
