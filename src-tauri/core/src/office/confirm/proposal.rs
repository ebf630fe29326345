//! Everything that a person can confirm in a form. A new one is a variant here and a row in the table test.

use super::Confirmation;
use crate::{
    domain::{Correction, Language, PolicyId, RunProgress, Schedule},
    payments::Payout,
    slice::{Act, Action, Office},
    slices::{
        claims::NewClaim,
        notices::{TemplateEvent, Topic},
        policies::{PolicyChange, book::NewPolicy},
        team::Team,
    },
};
use engine::{Automation, Date, Period, Result, Role, Settings, Tag, Tally};
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize, specta::Type, strum::VariantNames, strum::IntoStaticStr)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Proposal {
    /// `seen` is the row's version, for an act that is done with one key and so has no form.
    Act {
        subject: Tag,
        seen: Option<u32>,
        action: Box<Action>,
    },
    ChangePolicy {
        policy: PolicyId,
        change: PolicyChange,
    },
    CancelPolicy {
        policy: PolicyId,
        received_on: Date,
    },
    IssuePolicy {
        form: Box<NewPolicy>,
    },
    EnterClaim {
        form: Box<NewClaim>,
    },
    /// `billed` is what the run's preview showed.
    StartRun {
        period: Period,
        bring_forward: bool,
        billed: Tally,
    },
    ScheduleRuns {
        from: Period,
        day: u32,
    },
    Pause {
        automation: Automation,
        paused: bool,
    },
    MarkBankFileUploaded {
        file: Tag,
    },
    WithdrawBankFile {
        file: Tag,
    },
    /// Without a source, the built-in template comes back.
    ReplaceTemplate {
        topic: Topic,
        language: Option<Language>,
        source: Option<String>,
    },
    ChangeRoles {
        login: String,
        roles: Vec<Role>,
    },
    RemoveMember {
        login: String,
    },
}

impl Proposal {
    /// What the person has in front of them, and so what must not have changed since they opened it.
    pub(super) fn subject(&self) -> Result<Tag> {
        Ok(match self {
            Self::Act { subject, .. } => subject.clone(),
            Self::ChangePolicy { policy, .. } | Self::CancelPolicy { policy, .. } => policy.tag(),
            Self::IssuePolicy { form } => form.entry()?.id.tag(),
            Self::EnterClaim { form } => Payout::of_claim(&form.claim()?.id),
            Self::StartRun { period, .. } => RunProgress::subject(*period),
            Self::ScheduleRuns { .. } => Schedule::subject(),
            Self::Pause { .. } => Settings::subject(),
            Self::MarkBankFileUploaded { file } | Self::WithdrawBankFile { file } => file.clone(),
            Self::ReplaceTemplate { .. } => TemplateEvent::subject(),
            Self::ChangeRoles { .. } | Self::RemoveMember { .. } => Team::subject(),
        })
    }

    /// A colleague may have entered the same claim under another id.
    pub(super) fn policy(&self) -> Option<PolicyId> {
        if let Self::EnterClaim { form } = self { form.policy_id.parse().ok() } else { None }
    }

    /// A preview runs this too, and is stopped at the first commit. So nothing here may change anything before that.
    pub(super) async fn carry_out(&self, office: &Office, confirmation: &Confirmation) -> Result<()> {
        let (reason, answered) = (confirmation.reason.as_str(), confirmation.answered);
        match self {
            Self::Act { subject, seen, action } => {
                office.act(Act { subject, seen: *seen, action, reason }).await
            }
            Self::ChangePolicy { policy, change } => office.change_policy(policy, None, change, reason).await,
            Self::CancelPolicy { policy, received_on } => {
                office.cancel_policy(policy, Some(*received_on), reason).await
            }
            Self::IssuePolicy { form } => office.issue_policy(form).await.map(drop),
            Self::EnterClaim { form } => office.enter_claim(form).await.map(drop),
            Self::StartRun { period, bring_forward, .. } => {
                office.start_run(*period, bring_forward.then_some(reason)).await
            }
            Self::ScheduleRuns { from, day } => office.schedule_runs(*from, *day, answered).await,
            Self::Pause { automation, paused } => office.pause(*automation, *paused, reason).await,
            Self::MarkBankFileUploaded { file } => office.mark_bank_file_uploaded(file).await,
            Self::WithdrawBankFile { file } => office.withdraw_bank_file(file, reason, answered).await,
            Self::ReplaceTemplate { topic, language, source } => {
                office.replace_template(*topic, *language, source.as_deref()).await.map(drop)
            }
            Self::ChangeRoles { login, roles } => office.change_roles(login, roles).await,
            Self::RemoveMember { login } => office.remove_member(login).await,
        }
    }

    /// The account correction that the person typed, if the proposal has one.
    pub(super) fn correction(&self) -> Option<&Correction> {
        match self {
            Self::Act { action, .. } => action.correction(),
            _ => None,
        }
    }
}
