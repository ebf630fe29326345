//! Correct the account, and retry with a fresh three attempts.

use super::{CaseRefusal, case, row, statement, transfer};
use crate::{
    automation::{Command, Decision, Facts},
    domain::{
        account::Correction,
        case::{CaseEvent, Handling},
        error::{Invalid, Result},
        event::{Event, Family},
        ids::Tag,
        policy::PolicyEvent,
        rail::RailName,
        record::Record,
        restore::PAYING_ACCOUNT_UNKNOWN,
        transfer::{Direction, Stage, Transfer, TransferEvent},
    },
    store::{List, State},
};

pub struct RetryCase<'a> {
    pub subject: &'a Tag,
    pub correction: Option<&'a Correction>,
    /// The person has found out that an attempt of unknown outcome moved no money.
    pub not_paid: bool,
    pub reason: &'a str,
}

impl Command for RetryCase<'_> {
    type Outcome = ();

    fn decide(&self, facts: &Facts) -> Result<Decision> {
        // The fix for a stopped payment method can be entered on any premium that waits for it.
        let blocked = matches!(transfer(facts, self.subject), Ok(Some(premium)) if premium.is_blocked());
        let (row, at) =
            (if blocked { row(facts, self.subject)? } else { case(facts, self.subject)? }, facts.now);
        let Some(transfer) = transfer(facts, self.subject)?
            .filter(|transfer| blocked || transfer.stage() == Stage::WithAPerson)
        else {
            let stalled = Handling::fold(&facts.stream(self.subject)?)?.is_stalled();
            return match self.correction {
                _ if !stalled && row.list != List::Inbox => Err(CaseRefusal::NothingToRetry.into()),
                Some(_) => Err(CaseRefusal::NoAccountToCorrect.into()),
                None => Decision::record([CaseEvent::CaseRetried { at }
                    .on(self.subject)
                    .with(Record::note(self.reason)?)]),
            };
        };
        let mut events: Vec<Event> = statement(&transfer, self.not_paid)?.into_iter().collect();
        let corrections = match transfer.direction {
            Direction::Collect => self.correct_premium(facts, &transfer)?,
            Direction::PayOut => self.correct_payout(facts, &transfer)?,
        };
        if row.state == State::AwaitingApproval && corrections.is_empty() {
            return Err(CaseRefusal::AwaitsApproval.into());
        }
        events.extend(corrections);
        events.push(TransferEvent::Retried { at }.on(self.subject).with(Record::note(self.reason)?));
        Decision::record(events)
    }
}

impl RetryCase<'_> {
    /// A premium is collected from its policy's account, by its policy's rail.
    fn correct_premium(&self, facts: &Facts, premium: &Transfer) -> Result<Vec<Event>> {
        let policy = facts.policy(&premium.policy)?;
        let mut events = Vec::new();
        if let Some(correction) = self.correction {
            events.extend(PolicyEvent::correction(&policy.id, facts.person_record(&policy)?, correction)?);
        }
        events.extend(
            (premium.rail != policy.terms.rail)
                .then(|| TransferEvent::Rerouted { rail: policy.terms.rail }.on(self.subject)),
        );
        Ok(events)
    }

    fn correct_payout(&self, facts: &Facts, payout: &Transfer) -> Result<Vec<Event>> {
        let gives_iban =
            self.correction.and_then(|it| it.iban.as_ref()).is_some_and(|iban| !iban.trim().is_empty());
        let payer_unknown =
            payout.reason.as_ref().is_some_and(|reason| reason.code == PAYING_ACCOUNT_UNKNOWN);
        if payer_unknown && !gives_iban {
            return Err(
                Invalid::InvalidText("give the IBAN of the account that paid the premium".into()).into()
            );
        }
        let (Some(correction), Some(account)) = (self.correction, payout.account) else {
            return Ok(Vec::new());
        };
        let before = facts.person(account)?.cloned().unwrap_or_default();
        let after = correction.applied_to(&before)?;
        // Stripe can only refund the method that paid, so an IBAN takes the payout to the bank.
        let to_bank = payout.rail == Some(RailName::Stripe) && gives_iban;
        let account_changed = to_bank || payer_unknown || !after.same_account(&before);
        let corrected = (account_changed || after != before)
            .then(|| TransferEvent::AccountCorrected { account_changed }.on(self.subject));
        let rerouted = to_bank.then(|| TransferEvent::Rerouted { rail: None }.on(self.subject));
        Ok(corrected.map(|event| event.with(Record::person(after))).into_iter().chain(rerouted).collect())
    }
}
