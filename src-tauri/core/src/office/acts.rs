//! Everything a person can do to a row, as one command: singly, in bulk, or as a dry run that says why not.

use super::{Office, Operation, policies::WithPremiums};
use crate::{
    automation::{Command, Decision, Facts},
    domain::{
        account::Correction,
        calendar::{Date, Instant},
        error::Result,
        ids::Tag,
        transfer::Closing,
    },
    slices::{
        bank_files::PickPayment,
        cases::{AddNote, AssignCase, CloseCase, DecideApproval, Postpone, RetryCase, SnoozeCase},
        claims::{CorrectClaim, WithdrawClaim},
        collection_runs::{BillArrival, DismissArrival},
        notices::{DecideLapse, MarkPosted, RetryNotice, WithdrawNotice},
        premium_collection::overrule_doubts,
        refunds::{PayBack, StateRefund},
    },
};
use serde::Deserialize;

/// `not_paid` states that an attempt of unknown outcome moved no money.
#[derive(Clone, Debug, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Action {
    Retry {
        correction: Option<Correction>,
        not_paid: bool,
    },
    SettleElsewhere,
    WriteOff {
        not_paid: bool,
    },
    Withdraw {
        not_paid: bool,
    },
    Postpone {
        until: Date,
    },
    Claim,
    Assign {
        to: Option<String>,
    },
    /// The reason is the note.
    Note,
    Snooze {
        until: Option<Instant>,
    },
    Approve,
    Decline,
    StateRefund {
        amount_cents: i64,
        account: Correction,
    },
    /// All that is kept, unless an amount is given.
    PayBack {
        amount_cents: Option<i64>,
    },
    /// What is not given stays as it is.
    CorrectClaim {
        amount_cents: Option<i64>,
        account: Correction,
    },
    WithdrawClaim,
    /// Bill a policy that joined late.
    Bill,
    DoNotBill,
    /// A notice was printed and has gone by post. The reason may be empty.
    MarkPosted,
    DoNotSend,
    /// Once a lapse warning's deadline has passed.
    Lapse,
    KeepInForce,
    /// Say which payment a return without an id is of.
    PickPayment {
        payment: String,
    },
}

impl Action {
    pub fn operation(&self) -> Operation {
        match self {
            Self::WriteOff { .. } => Operation::WriteOff,
            Self::Approve | Self::Decline => Operation::Approve,
            Self::PayBack { .. } => Operation::PayBack,
            Self::Bill | Self::DoNotBill => Operation::RunCollections,
            _ => Operation::WorkCases,
        }
    }
}

pub struct Act<'a> {
    pub subject: &'a Tag,
    /// The version that the person saw. The act is refused if the row has changed since.
    pub seen: Option<u32>,
    pub action: &'a Action,
    pub reason: &'a str,
}

impl Command for Act<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let Self { subject, seen, action, reason } = *self;
        facts.unchanged_since(subject, seen)?;
        if let Action::Retry { correction: Some(account), .. }
        | Action::StateRefund { account, .. }
        | Action::CorrectClaim { account, .. } = action
        {
            account.check_dates(facts.today())?;
        }
        let close = |how, not_paid| CloseCase { subject, how, not_paid, reason }.decide(facts);
        let decision = match *action {
            Action::Retry { ref correction, .. } if RetryNotice::applies(facts, subject)? => {
                RetryNotice { subject, correction: correction.as_ref(), reason }.decide(facts)
            }
            Action::Retry { ref correction, not_paid } => {
                let retry = RetryCase { subject, correction: correction.as_ref(), not_paid, reason };
                Decision::record(
                    retry.decide(facts)?.events.into_iter().chain(overrule_doubts(facts, subject)?),
                )
            }
            Action::SettleElsewhere => close(Closing::SettledElsewhere, false),
            Action::WriteOff { not_paid } => close(Closing::WrittenOff, not_paid),
            Action::Withdraw { not_paid } => close(Closing::Withdrawn, not_paid),
            Action::Postpone { until } => Postpone { subject, until, reason }.decide(facts),
            Action::Claim => AssignCase { subject, to: Some(&facts.actor.name) }.decide(facts),
            Action::Assign { ref to } => AssignCase { subject, to: to.as_deref() }.decide(facts),
            Action::Note => AddNote { subject, text: reason }.decide(facts),
            Action::Snooze { until } => SnoozeCase { subject, until, reason }.decide(facts),
            Action::Approve => DecideApproval { subject, approve: true, reason }.decide(facts),
            Action::Decline => DecideApproval { subject, approve: false, reason }.decide(facts),
            Action::StateRefund { amount_cents, ref account } => {
                StateRefund { subject, amount_cents, account, reason }.decide(facts)
            }
            Action::PayBack { amount_cents } => {
                PayBack { premium: subject, amount_cents, reason }.decide(facts)
            }
            Action::CorrectClaim { amount_cents, ref account } => {
                CorrectClaim { subject, amount_cents, account, reason }.decide(facts)
            }
            Action::WithdrawClaim => WithdrawClaim { subject, reason }.decide(facts),
            Action::Bill => BillArrival { subject: subject.clone() }.decide(facts),
            Action::MarkPosted => MarkPosted { subject, reason }.decide(facts),
            Action::DoNotSend => WithdrawNotice { subject, reason }.decide(facts),
            Action::Lapse | Action::KeepInForce => {
                let command = DecideLapse { subject, lapse: matches!(action, Action::Lapse), reason };
                WithPremiums { policy: &command.policy(facts)?, seen: None, command }.decide(facts)
            }
            Action::PickPayment { ref payment } => PickPayment { subject, payment, reason }.decide(facts),
            Action::DoNotBill => DismissArrival { subject, reason }.decide(facts),
        }?;
        // Last, so that a dry run names a missing role only for an act that would otherwise go through.
        facts.actor.require(action.operation().roles())?;
        Ok(decision)
    }
}

impl Office {
    pub async fn act(&self, act: Act<'_>) -> Result<()> {
        self.allow(act.action.operation())?;
        self.clerk.execute(act).await
    }
}
