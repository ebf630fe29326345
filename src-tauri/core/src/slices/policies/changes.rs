//! What a person changes on a policy's page.

use crate::{
    domain::{Correction, PolicyEvent, PolicyFacts, PolicyId, Record},
    slice::{Office, Operation},
};
use engine::{Command, Date, Decision, Facts, Family, Invalid, Refusal, Result, plausible_day};
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum PolicyChange {
    /// The account, mandate, payment method, address or email.
    Correct {
        correction: Box<Correction>,
    },
    Hold,
    Release {
        waive_arrears: bool,
    },
    /// `on` is the last day of cover.
    End {
        on: Date,
    },
    /// Whether a person gave it or the book did.
    RemoveEnd,
    Lapse,
    Reinstate,
}

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum PolicyRefusal {
    #[error("the policy is cancelled, and is never revived")]
    PolicyCancelled,
    #[error("that is how the policy stands already")]
    NothingChanged,
    #[error("cover cannot end before the day before it starts")]
    EndsBeforeStart,
}

impl Refusal for PolicyRefusal {}

pub struct ChangePolicy<'a> {
    pub policy: &'a PolicyId,
    pub change: &'a PolicyChange,
    pub reason: &'a str,
}

impl Command for ChangePolicy<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let policy = facts.policy(self.policy)?;
        // Put back in force, an erased policy would have nobody to collect from.
        policy.erased.then(|| facts.person_record(&policy)).transpose()?;
        let event = match *self.change {
            _ if policy.cancellation.is_some() => return Err(PolicyRefusal::PolicyCancelled.into()),
            PolicyChange::Correct { ref correction } => {
                correction.check_dates(facts.today())?;
                let corrected =
                    PolicyEvent::correction(self.policy, facts.person_record(&policy)?, correction)?;
                let corrected = corrected.ok_or(PolicyRefusal::NothingChanged)?;
                let person = corrected.record.as_ref().map(Record::of).cloned().unwrap_or_default();
                return Decision::record([
                    corrected.with(Record { note: Record::note(self.reason)?.note, ..person })
                ]);
            }
            PolicyChange::End { on } if (policy.terms.starts_on - on).num_days() > 1 => {
                return Err(PolicyRefusal::EndsBeforeStart.into());
            }
            PolicyChange::End { on } if policy.last_day() != Some(on) => {
                plausible_day(on)
                    .map_err(|cause| Invalid::InvalidText(format!("the last day of cover: {cause}")))?;
                match policy.terms.ends_on.is_some_and(|in_the_book| in_the_book < on) {
                    true => PolicyEvent::PolicyEndOverruled { on: Some(on) },
                    false => PolicyEvent::PolicyEnded { on },
                }
            }
            PolicyChange::RemoveEnd if policy.last_day().is_some() => {
                PolicyEvent::PolicyEndOverruled { on: None }
            }
            PolicyChange::Hold if !policy.held => PolicyEvent::PolicyHeld {},
            PolicyChange::Release { waive_arrears } if policy.held => {
                PolicyEvent::PolicyReleased { arrears_waived: waive_arrears }
            }
            PolicyChange::Lapse if !policy.lapsed => PolicyEvent::PolicyLapsed { imported: false },
            PolicyChange::Reinstate if policy.lapsed => PolicyEvent::PolicyReinstated { imported: false },
            _ => return Err(PolicyRefusal::NothingChanged.into()),
        };
        Decision::record([event.on(&self.policy.tag()).with(Record::note(self.reason)?)])
    }
}

impl Office {
    pub async fn change_policy(
        &self,
        policy: &PolicyId,
        seen: Option<u32>,
        change: &PolicyChange,
        reason: &str,
    ) -> Result<()> {
        self.allow(Operation::ChangePolicies)?;
        let change = |facts: &Facts| {
            facts.unchanged_since(&policy.tag(), seen)?;
            ChangePolicy { policy, change, reason }.decide(facts)
        };
        self.executor.execute(change).await
    }
}
