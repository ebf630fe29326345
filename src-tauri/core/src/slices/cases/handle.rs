//! Sharing out cases: claim, assign, note and snooze. None of it changes what is owed.

use super::{CaseRefusal, case, row};
use crate::{
    automation::{Command, Decision, Facts},
    domain::{
        calendar::Instant,
        case::{CaseEvent, deadline},
        error::{Invalid, Result},
        event::Family,
        ids::Tag,
        record::Record,
        settings::one_line,
    },
    store::Lane,
};
use chrono::TimeDelta;

pub struct AssignCase<'a> {
    pub subject: &'a Tag,
    /// A login. `None` puts the case back for anyone to take.
    pub to: Option<&'a str>,
}

impl Command for AssignCase<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let to = self
            .to
            .map(|to| one_line(to.trim()))
            .transpose()
            .map_err(|cause| Invalid::InvalidText(format!("the name {cause}")))?;
        Decision::record(
            (case(facts, self.subject)?.assignee != to)
                .then(|| CaseEvent::CaseAssigned { to }.on(self.subject)),
        )
    }
}

/// On any row, open or closed, and on any policy.
pub struct AddNote<'a> {
    pub subject: &'a Tag,
    pub text: &'a str,
}

impl Command for AddNote<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let row = row(facts, self.subject)?;
        // A payment that comes back after an erasure is a case, and still has to be worked.
        if let Some(policy) = row.policy.or(self.subject.policy()).filter(|_| row.lane == Lane::Closed) {
            facts.not_erased(&facts.policy(&policy)?)?;
        }
        Decision::record([CaseEvent::CaseNoted {}.on(self.subject).with(Record::note(self.text)?)])
    }
}

/// A snoozed case is out of sight on the desk, and still counted as owed.
pub struct SnoozeCase<'a> {
    pub subject: &'a Tag,
    pub until: Option<Instant>,
    /// May be empty.
    pub reason: &'a str,
}

impl Command for SnoozeCase<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        case(facts, self.subject)?;
        if self.until.is_some_and(|until| until <= facts.now || until > facts.now + TimeDelta::days(366)) {
            return Err(CaseRefusal::TimeOutOfRange.into());
        }
        let snoozed =
            CaseEvent::CaseSnoozed { until: self.until.map(|until| deadline(until, 0)) }.on(self.subject);
        Decision::record([snoozed.with_any_note(self.reason)?])
    }
}
