//! Preview and confirmation, which ensure that exactly what a person was shown is recorded.
//!
//! A [`Proposal`] is first previewed: the real decision is made, put into words and not recorded. Its confirmation
//! brings back the preview's digest and the position at which the form was opened. The decision is then made again, and
//! is recorded only if nobody has touched its subject since and it still reads the same.

mod account;
mod after;
mod many;
mod money;
mod proposal;
mod remarks;

pub use many::{AsPlanned, Share};
pub use money::Movement;
pub use proposal::Proposal;

use super::case::ANY_TEXT;
use crate::{
    domain::{Choices, Explained, PolicyId, RowOwner, Stops, SubjectIds},
    registry::APPLICATION,
    slice::{Office, Operation},
};
use after::After;
use engine::{Error, Event, Facts, Guard, Invalid, Position, Refusal, Result, Tag};
use money::MovementLine;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

/// A message tells up to this many events one by one.
const EVENTS_TOLD: usize = 3;

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum ConfirmRefusal {
    #[error("what this would do has changed since it was shown. Nothing was done. Look at it again")]
    PreviewChanged,
    #[error("check what this does to the money, then confirm it")]
    NotPreviewed,
    #[error("nothing that you entered differs from what is on file. To send it as it stands, choose Retry")]
    NothingCorrected,
    #[error(
        "{0}, and nothing that you entered changes how it is paid. Enter the new account, mandate or card. To send it as it stands, choose Retry"
    )]
    FixNotEntered(String),
    /// Aborts a preview before the commit. It is never shown.
    #[error("this was only a preview")]
    OnlyPreviewed,
}

impl Refusal for ConfirmRefusal {}

#[derive(Clone, Debug, Default, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    /// What it does to money: whose, how much and for which months.
    pub movements: Vec<Movement>,
    /// What else the person should know before they confirm.
    pub remarks: Vec<String>,
    /// A warning that this looks like a mistake. The proposal then needs the person's explicit yes.
    pub question: Option<String>,
    pub digest: String,
}

#[derive(Clone, Debug, Default, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Confirmation {
    /// The store's head when the form was opened.
    pub since: Option<Position>,
    /// The digest of the preview that was shown. Without one, only the money of the proposal's own row may be touched.
    pub digest: Option<String>,
    pub reason: String,
    /// The person has answered the question that an earlier try was refused with.
    pub answered: bool,
}

/// What came of a confirmation, told from the events that were recorded.
#[derive(Clone, Debug, Serialize, specta::Type)]
pub struct Done {
    pub message: String,
    /// What it was about.
    pub subject: Tag,
}

/// Refuses whatever is decided, if a subject has changed since a position.
struct Unchanged {
    subject: Tag,
    /// For a subject that is still to be made, and so cannot say whose it is.
    policy: Option<PolicyId>,
    since: Option<Position>,
    /// Set after the act's first commit. Its later commits only follow from that one, and are not checked.
    stored: AtomicBool,
}

impl Unchanged {
    fn new(subject: Tag, policy: Option<PolicyId>, since: Option<Position>) -> Self {
        Self { subject, policy, since, stored: AtomicBool::default() }
    }

    fn is_stored(&self) -> bool {
        self.stored.load(Ordering::Relaxed)
    }
}

impl Guard for Unchanged {
    /// What people did to the subject's policy counts too, such as a new account or a pay-back.
    fn check(&self, facts: &Facts, decide: &mut dyn FnMut() -> Result<Vec<Event>>) -> Result<Vec<Event>> {
        let Some(since) = self.since.filter(|_| !self.is_stored()) else { return decide() };
        let is_new = |event: &&Event| event.position > since;
        let mut changes: Vec<&Event> =
            facts.stream(&self.subject)?.events.into_iter().filter(is_new).collect();
        let of_the_row = facts.row(&self.subject)?.and_then(|row| row.policy());
        if let Some(policy) = of_the_row.or(self.subject.policy()).or(self.policy.clone()) {
            let (own, concerning) = (facts.stream(&policy.tag()), facts.tagged(&policy.concerning_tag()));
            for event in own?.events.into_iter().chain(concerning?.events).filter(is_new) {
                changes.extend(facts.stamp(event.position)?.is_a_choice().then_some(event));
            }
        }
        changes.sort_by_key(|event| event.position);
        changes.dedup_by_key(|event| event.position);
        facts.refuse_changes(&changes)?;
        decide()
    }

    fn stored(&self) {
        self.stored.store(true, Ordering::Relaxed);
    }
}

/// The guard that builds a proposal's preview, and at confirmation checks that it is still the same.
struct PreviewGuard {
    proposal: Proposal,
    unchanged: Unchanged,
    /// Remarks that were worked out beforehand, as they need more than the facts of one decision.
    remarks: Vec<String>,
    /// `None` for a preview.
    confirmation: Option<Confirmation>,
    latest: Mutex<Option<(Preview, String)>>,
}

impl Guard for PreviewGuard {
    fn check(&self, facts: &Facts, decide: &mut dyn FnMut() -> Result<Vec<Event>>) -> Result<Vec<Event>> {
        if self.unchanged.is_stored() {
            return decide();
        }
        let events = self.unchanged.check(facts, decide)?;
        if self.proposal.correction().is_some() && !events.iter().any(after::brings_a_person) {
            return Err(ConfirmRefusal::NothingCorrected.into());
        }
        if self.proposal.correction().is_some_and(|typed| !typed.names_a_method())
            && let Some(cause) = facts.row(&self.unchanged.subject)?.and_then(|row| row.reason)
            && cause.is_known()
            && cause.stops() != Stops::Nothing
        {
            return Err(ConfirmRefusal::FixNotEntered(cause.in_words()).into());
        }
        let (preview, message) = self.describe(&After::new(facts, &events)?)?;
        let verdict = self.judge(&preview);
        *self.latest.lock() = Some((preview, message));
        verdict.map(|()| events)
    }

    fn stored(&self) {
        self.unchanged.stored();
    }
}

impl PreviewGuard {
    fn describe(&self, after: &After) -> Result<(Preview, String)> {
        let mut movements = money::movements(after, money::LINES_MAX)?;
        let words = remarks::words(&self.proposal, after, &mut movements)?;
        let remarks = self.remarks.iter().cloned().chain(words.remarks).collect();
        let question = remarks::far_above_the_premiums(after)?;
        let mut preview = Preview { movements, remarks, question, digest: String::new() };

        let mut digest = Sha256::new_with_prefix(serde_json::to_vec(&preview).expect("it is plain data"));
        after.events.iter().for_each(|event| digest.update(format!("{} {}\n", event.name, event.subject)));
        preview.digest = hex::encode(digest.finalize());
        let message =
            words.outcome.unwrap_or_else(|| told(after, &self.unchanged.subject, &preview.movements));
        Ok((preview, message))
    }

    fn judge(&self, preview: &Preview) -> Result<()> {
        let confirmation = self.confirmation.as_ref().ok_or(ConfirmRefusal::OnlyPreviewed)?;
        let mut lines = preview.movements.iter().flat_map(|movement| &movement.lines);
        let is_on_screen = |line: &MovementLine| line.subject == self.unchanged.subject && !line.is_new;
        match (&confirmation.digest, &preview.question) {
            (Some(shown), _) if *shown != preview.digest => Err(ConfirmRefusal::PreviewChanged.into()),
            (None, _) if !lines.all(is_on_screen) => Err(ConfirmRefusal::NotPreviewed.into()),
            (_, Some(question)) if !confirmation.answered => {
                Err(Invalid::ConfirmationRequired(question.clone()).into())
            }
            _ => Ok(()),
        }
    }

    fn take(&self) -> Result<(Preview, String)> {
        self.latest.lock().take().ok_or_else(|| Error::broken("Undecided", "the proposal decided nothing"))
    }
}

/// The events in the timeline's words, or where they are many, the first of them and the totals.
fn told(after: &After, subject: &Tag, movements: &[Movement]) -> String {
    // Notices that the act triggers are left out of its message.
    let is_own = |event: &&Event| event.subject.kind() != "notice" || event.subject == *subject;
    let events: Vec<&Event> = after.events.iter().filter(is_own).collect();
    let sentence = |event: &&Event| APPLICATION.families.sentence(event, after.facts.settings.zone);
    let total = |it: &Movement| match it.total.count {
        1 => format!("{}: {}.", it.title, it.total.amounts()),
        count => format!("{}: {count}, for {}.", it.title, it.total.amounts()),
    };
    let sentences: Vec<String> = match events.len() {
        0 => vec!["Nothing changed: that is how it stood already.".into()],
        1..=EVENTS_TOLD => events.iter().map(sentence).collect(),
        _ => events[..1].iter().map(sentence).chain(movements.iter().map(total)).collect(),
    };
    sentences.join(" ")
}

impl Office {
    /// Where the log stands. A form notes it when it opens.
    pub async fn head(&self) -> Result<Position> {
        self.allow(Operation::See)?;
        Ok(self.store().head().await?.position)
    }

    /// What a proposal would do, or why it would be refused. It records nothing.
    pub async fn preview(&self, proposal: &Proposal, since: Option<Position>) -> Result<Preview> {
        let witness = self.witness(proposal, since, None).await?;
        let stand_in = Confirmation { reason: ANY_TEXT.into(), answered: true, ..Confirmation::default() };
        match proposal.carry_out(&self.guarded(witness.clone()), &stand_in).await {
            Err(error) if error != ConfirmRefusal::OnlyPreviewed.into() => Err(error),
            _ => Ok(witness.take()?.0),
        }
    }

    pub async fn confirm(&self, proposal: &Proposal, confirmation: &Confirmation) -> Result<Done> {
        let witness = self.witness(proposal, confirmation.since, Some(confirmation.clone())).await?;
        if let Proposal::StartRun { period, billed, .. } = proposal {
            self.require_run_to_bill(*period, billed).await?;
        }
        proposal.carry_out(&self.guarded(witness.clone()), confirmation).await?;
        Ok(Done { message: witness.take()?.1, subject: witness.unchanged.subject.clone() })
    }

    /// This office, guarded so that it records nothing if the subject has changed since that position. For a single act
    /// that has no preview.
    pub fn unless_changed(&self, subject: &Tag, since: Position) -> Self {
        self.guarded(Arc::new(Unchanged::new(subject.clone(), None, Some(since))))
    }

    fn guarded(&self, guard: Arc<dyn Guard>) -> Self {
        Self { executor: self.executor.guarded(guard), ..self.clone() }
    }

    async fn witness(
        &self,
        proposal: &Proposal,
        since: Option<Position>,
        confirmation: Option<Confirmation>,
    ) -> Result<Arc<PreviewGuard>> {
        Ok(Arc::new(PreviewGuard {
            proposal: proposal.clone(),
            unchanged: Unchanged::new(proposal.subject()?, proposal.policy(), since),
            remarks: self.what_it_sets_going(proposal).await?,
            confirmation,
            latest: Mutex::default(),
        }))
    }
}
