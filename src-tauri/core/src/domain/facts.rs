//! What decisions ask about policies.

use super::{
    ids::{PolicyId, SubjectIds},
    person::Person,
    policy::{Policy, PolicyEvent},
    record::Record,
    run::Schedule,
    settings::APPROVALS,
};
use easy_ext::ext;
use engine::{
    Automation, Event, Facts, Invalid, Position, RecordId, Refusal, Result, Stamp, Stream, store::Row,
};

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum PersonRefusal {
    #[error("this policyholder's personal data has been erased")]
    PersonErased,
}
impl Refusal for PersonRefusal {}

#[ext(PolicyFacts)]
pub impl<'a> Facts<'a> {
    /// `None` if the event has no record, or it was erased.
    fn record(&self, id: RecordId) -> Result<Option<&'a Record>> {
        Ok(self.stored_record(id)?.map(Record::of))
    }

    /// `None` once erased.
    fn person(&self, id: RecordId) -> Result<Option<&'a Person>> {
        Ok(self.record(id)?.and_then(|record| record.person.as_deref()))
    }

    fn policy(&self, id: &PolicyId) -> Result<Policy> {
        Policy::fold(&self.stream(&id.tag())?)?.ok_or_else(|| Invalid::UnknownId(id.to_string()).into())
    }

    /// Refuses an erased policy: anything new on it would store personal data again.
    fn not_erased(&self, policy: &Policy) -> Result<()> {
        if policy.erased { Err(PersonRefusal::PersonErased.into()) } else { Ok(()) }
    }

    /// The record that holds a policy's person now.
    fn person_record(&self, policy: &Policy) -> Result<&'a Record> {
        self.record(policy.record)?
            .filter(|_| !policy.erased)
            .ok_or_else(|| PersonRefusal::PersonErased.into())
    }

    fn schedule(&self) -> Result<Schedule> {
        Schedule::fold(&self.tagged(&Schedule::tag())?)
    }

    /// A policy's collections, oldest first. This grows with the store's age, so no step of a run uses it.
    fn collections_of(&self, policy: &PolicyId) -> Result<Vec<Stream<'a>>> {
        let mut streams = self.streams(self.schedule()?.started().map(|period| policy.collection(period)))?;
        streams.retain(|stream| !stream.events.is_empty());
        Ok(streams)
    }

    /// The payouts, discrepancies and other subjects that concern a policy, oldest first.
    fn concerning(&self, policy: &PolicyId) -> Result<Vec<Stream<'a>>> {
        self.streams(self.tagged(&policy.concerning_tag())?.events.iter().map(|event| event.subject.clone()))
    }

    /// Whether a login recorded any of these events by its own choice.
    fn recorded_any(&self, login: &str, positions: &[Position]) -> Result<bool> {
        let stamps: Vec<Result<&Stamp>> = positions.iter().map(|&position| self.stamp(position)).collect();
        let stamps = stamps.into_iter().collect::<Result<Vec<_>>>()?;
        Ok(stamps.iter().any(|stamp| stamp.is_a_choice() && stamp.actor == login))
    }

    /// Whether risky things need a second person.
    fn needs_approvals(&self) -> bool {
        self.team && self.settings.is_on(&APPROVALS)
    }
}

/// Imports what the policy system sends.
pub const FEEDING: Automation = Automation::new("feeds");

#[ext(Choices)]
pub impl Stamp {
    /// Whether somebody chose what the commit says: a person, or whoever filled a feed. Any other automation only acts
    /// on what is on record.
    fn is_a_choice(&self) -> bool {
        self.automation.as_deref().is_none_or(|name| name == FEEDING.as_str())
    }
}

#[ext(RowOwner)]
pub impl Row {
    fn policy(&self) -> Option<PolicyId> {
        self.owner.as_ref()?.policy()
    }
}

/// For reactions: each existing policy whose terms, status or hold these events change, before and after.
pub fn changed_policies(facts: &Facts, decided: &[Event]) -> Result<Vec<(Policy, Policy)>> {
    use PolicyEvent::*;
    let mut changed: Vec<(Policy, Policy)> = Vec::new();
    for event in decided {
        let changes = match event.get().ok().flatten() {
            Some(
                PolicyPremiumChanged { .. }
                | PolicyTermsChanged { .. }
                | PolicyLapsed { .. }
                | PolicyReinstated { .. },
            ) => true,
            Some(PolicyEnded { .. } | PolicyEndOverruled { .. } | PolicyCancelledInCoolingOff { .. }) => true,
            happened => matches!(happened, Some(PolicyHeld {} | PolicyReleased { .. } | PolicyholderDied {})),
        };
        if changes && changed.iter().all(|(known, _)| known.id.as_str() != event.subject.name()) {
            let stream = facts.stream(&event.subject)?;
            changed.extend(Policy::fold(&stream)?.zip(Policy::fold(&stream.followed_by(decided))?));
        }
    }
    Ok(changed)
}
