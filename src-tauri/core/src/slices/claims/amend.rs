//! A claim can be corrected or withdrawn until it has left. A bank file that holds it is then written anew.

use super::ClaimRefusal;
use crate::{
    domain::{Person, PolicyFacts, Record},
    payments::{
        Amendment, Attempt, Payout, Stage, Transfer, TransferEvent, TransferFacts,
        bank::bank_file::{self, BankFile, BankFileEvent, Route},
    },
    slice::{Act, ActionKind, Ask, Bulk, Operation::WorkCases},
};
use engine::{Decision, Facts, Family, Money, Result, Role, Tag, store::State};

const NOT_MEANT: &[&str] = &["NotAClaim", "ClaimClosed"];

pub const ACTIONS: &[ActionKind] = &[
    ActionKind {
        explains: "An empty field stays as it is. On a team, a corrected claim waits for a second person.",
        asks: &[Ask::OptionalAmount, Ask::Account],
        button: Some(1),
        not_meant: NOT_MEANT,
        ..ActionKind::new("correct-claim", "Correct the claim", WorkCases, Bulk::Never, correct)
    },
    ActionKind {
        explains: "It is never paid, and its id cannot be used again. This cannot be undone.",
        danger: true,
        not_meant: NOT_MEANT,
        ..ActionKind::new("withdraw-claim", "Withdraw the claim", WorkCases, Bulk::Never, withdraw)
    },
];

fn unsent_claim(facts: &Facts, subject: &Tag) -> Result<Transfer> {
    Payout::claim_id(subject).ok_or(ClaimRefusal::NotAClaim)?;
    let claim = facts.transfer(subject)?;
    if matches!(claim.stage(), Stage::Paid | Stage::Closed(_))
        || claim.amendment == Some(Amendment::Withdrawal)
    {
        return Err(ClaimRefusal::ClaimClosed.into());
    }
    match claim.open_attempt() {
        Some(attempt) if !lies_in_an_unsent_file(facts, attempt)? => Err(ClaimRefusal::ClaimHasLeft.into()),
        _ => Ok(claim),
    }
}

fn lies_in_an_unsent_file(facts: &Facts, attempt: &Attempt) -> Result<bool> {
    for (event, happened) in facts.tagged(&bank_file::register())?.of::<BankFileEvent>().flatten() {
        if let BankFileEvent::BankFileWritten { contents } = happened
            && contents.requests.contains(attempt.request)
        {
            return Ok(BankFile::fold(&facts.stream(&event.subject)?)?.is_some_and(|file| {
                file.route == Route::Unsent && !file.is_answered() && !file.may_have_left(&facts.settings)
            }));
        }
    }
    Ok(false)
}

/// On a team store, a corrected claim always waits for a second person.
fn correct(facts: &Facts, act: &Act) -> Result<Decision> {
    let claim = unsent_claim(facts, act.subject)?;
    let (account, owed) = match claim.amendment {
        Some(Amendment::Correction { payee, amount }) => (Some(payee), amount),
        _ => (claim.account, claim.amount),
    };
    let before =
        account.map(|account| facts.person(account)).transpose()?.flatten().cloned().unwrap_or_default();
    let typed = act.action.account.clone().unwrap_or_default().applied_to(&before)?;
    // A claim's payee is the name on its account.
    let payee = Person { holder: typed.name_on_account().into(), account_holder: None, ..typed };
    let amount = Money::new(act.action.amount_cents.unwrap_or(owed.cents), owed.currency).payable()?;
    if (&payee, amount) == (&before, owed) {
        return Err(ClaimRefusal::ClaimUnchanged.into());
    }
    let record = Record { person: Some(payee.into()), ..Record::note(act.reason)? };
    let retried = (claim.stage() == Stage::WithAPerson).then_some(TransferEvent::Retried { at: facts.now });
    let corrected = TransferEvent::ClaimCorrected { amount }.on(act.subject).with(record);
    Decision::record(retried.map(|retried| retried.on(act.subject)).into_iter().chain([corrected]))
}

/// Its id stays taken, so a file that still holds the claim does not bring it back.
fn withdraw(facts: &Facts, act: &Act) -> Result<Decision> {
    unsent_claim(facts, act.subject)?;
    let awaits_approval = facts.row(act.subject)?.is_some_and(|row| row.state == State::AwaitingApproval);
    if awaits_approval && !facts.actor.has(Role::Supervisor) {
        return Err(ClaimRefusal::ClaimAwaitsApproval.into());
    }
    Decision::record([TransferEvent::ClaimWithdrawn {}.on(act.subject).with(Record::note(act.reason)?)])
}
