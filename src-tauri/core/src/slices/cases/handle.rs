//! Sharing out cases: claim, assign, note and snooze. None of it changes what is owed.

use super::{CaseRefusal, case, row};
use crate::{
    domain::{EventRecords, PolicyFacts, Record, RowOwner, SubjectIds, one_line},
    slice::Act,
};
use chrono::TimeDelta;
use engine::{CaseEvent, Decision, Facts, Family, Invalid, Result, deadline, store::Lane};

/// `to` is a login. `None` puts the case back for anyone to take.
pub(super) fn assign(facts: &Facts, act: &Act, to: Option<&str>) -> Result<Decision> {
    let to = to
        .map(|to| one_line(to.trim()))
        .transpose()
        .map_err(|cause| Invalid::InvalidText(format!("the name {cause}")))?;
    Decision::record(
        (case(facts, act.subject)?.assignee != to).then(|| CaseEvent::CaseAssigned { to }.on(act.subject)),
    )
}

/// On any row, open or closed, and on any policy.
pub(super) fn note(facts: &Facts, act: &Act) -> Result<Decision> {
    let row = row(facts, act.subject)?;
    // A payment that comes back after an erasure is a case, and still has to be worked.
    if let Some(policy) = row.policy().or(act.subject.policy()).filter(|_| row.lane == Lane::Closed) {
        facts.not_erased(&facts.policy(&policy)?)?;
    }
    Decision::record([CaseEvent::CaseNoted {}.on(act.subject).with(Record::note(act.reason)?)])
}

/// A snoozed case is hidden from the list of cases, and still counted as owed.
pub(super) fn snooze(facts: &Facts, act: &Act) -> Result<Decision> {
    case(facts, act.subject)?;
    let latest = facts.now + TimeDelta::days(366);
    let until = act
        .action
        .until
        .filter(|until| *until > facts.now && *until <= latest)
        .ok_or(CaseRefusal::TimeOutOfRange)?;
    let snoozed = CaseEvent::CaseSnoozed { until: Some(deadline(until, 0)) };
    Decision::record([snoozed.on(act.subject).with_any_note(act.reason)?])
}

pub(super) fn wake(facts: &Facts, act: &Act) -> Result<Decision> {
    let snoozed = case(facts, act.subject)?.snoozed_until.is_some_and(|until| until > facts.now);
    Decision::record(snoozed.then(|| CaseEvent::CaseSnoozed { until: None }.on(act.subject)))
}
