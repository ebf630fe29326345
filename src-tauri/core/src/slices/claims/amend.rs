//! A claim can be corrected or withdrawn until it has left. A bank file that holds it is then written anew.

use super::ClaimRefusal;
use crate::{
    automation::{Command, Decision, Facts},
    domain::{
        account::{Correction, Person},
        actor::Role,
        bank_file::{self, BankFile, BankFileEvent, Route},
        error::Result,
        event::Family,
        ids::Tag,
        money::Money,
        record::Record,
        transfer::{Amendment, Attempt, Payout, Stage, Transfer, TransferEvent},
    },
    store::State,
};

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
pub struct CorrectClaim<'a> {
    pub subject: &'a Tag,
    /// In the claim's currency. `None` keeps the amount.
    pub amount_cents: Option<i64>,
    pub account: &'a Correction,
    pub reason: &'a str,
}

impl Command for CorrectClaim<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        let claim = unsent_claim(facts, self.subject)?;
        let (account, owed) = match claim.amendment {
            Some(Amendment::Correction { payee, amount }) => (Some(payee), amount),
            _ => (claim.account, claim.amount),
        };
        let before =
            account.map(|account| facts.person(account)).transpose()?.flatten().cloned().unwrap_or_default();
        let typed = self.account.applied_to(&before)?;
        // A claim's payee is the name on its account.
        let payee = Person { holder: typed.name_on_account().into(), account_holder: None, ..typed };
        let amount = Money::new(self.amount_cents.unwrap_or(owed.cents), owed.currency).payable()?;
        if (&payee, amount) == (&before, owed) {
            return Err(ClaimRefusal::ClaimUnchanged.into());
        }
        let record = Record { person: Some(payee.into()), ..Record::note(self.reason)? };
        let retried =
            (claim.stage() == Stage::WithAPerson).then_some(TransferEvent::Retried { at: facts.now });
        let corrected = TransferEvent::ClaimCorrected { amount }.on(self.subject).with(record);
        Decision::record(retried.map(|retried| retried.on(self.subject)).into_iter().chain([corrected]))
    }
}

/// Its id stays taken, so a file that still holds the claim does not bring it back.
pub struct WithdrawClaim<'a> {
    pub subject: &'a Tag,
    pub reason: &'a str,
}

impl Command for WithdrawClaim<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        unsent_claim(facts, self.subject)?;
        let awaits_approval =
            facts.row(self.subject)?.is_some_and(|row| row.state == State::AwaitingApproval);
        if awaits_approval && !facts.actor.has(Role::Supervisor) {
            return Err(ClaimRefusal::ClaimAwaitsApproval.into());
        }
        Decision::record([TransferEvent::ClaimWithdrawn {}.on(self.subject).with(Record::note(self.reason)?)])
    }
}
