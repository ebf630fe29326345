//! A policy that waits for its lost acts is released by entering the last of them again.

use crate::{
    domain::{KnownRestores, PolicyId, Record, SubjectIds},
    payments::{Direction, LostActsFacts, Transfer},
};
use engine::{
    CaseEvent, Event, Facts, Family, Reaction, Result, Role,
    store::{Lane, State},
};
use std::collections::BTreeSet;

pub const ENTERED_AGAIN: Reaction = Reaction { is_on: |settings| !settings.lost_acts().is_empty(), follow };

fn follow(facts: &Facts, decided: &[Event]) -> Result<Vec<Event>> {
    if !facts.actor.has(Role::Staff) {
        return Ok(Vec::new());
    }
    let mut policies = BTreeSet::new();
    for event in decided {
        policies.extend(policy_of(facts, event, decided)?);
    }
    let mut events = Vec::new();
    for lost in policies.iter().filter_map(|policy| facts.settings.lost_acts().get(policy)).flatten() {
        let is_open = (facts.row(&lost.case)?)
            .is_some_and(|row| row.lane == Lane::Attention && row.state != State::AwaitingApproval);
        if is_open && facts.still_lost(lost, decided)?.is_empty() {
            let note = Record::note("Everything was entered again.")?;
            events.push(CaseEvent::CaseSettledElsewhere {}.on(&lost.case).with(note));
        }
    }
    Ok(events)
}

fn policy_of(facts: &Facts, event: &Event, decided: &[Event]) -> Result<Option<PolicyId>> {
    if Direction::of(&event.subject) != Some(Direction::PayOut) {
        return Ok(event.subject.policy());
    }
    let payout = Transfer::fold(&facts.stream(&event.subject)?.followed_by(decided));
    Ok(payout.ok().flatten().map(|payout| payout.policy))
}
