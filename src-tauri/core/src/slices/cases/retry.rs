//! Correct the account, and retry with a fresh three attempts.

use super::{CaseRefusal, case, row, statement, transfer};
use crate::{
    domain::{PolicyEvent, PolicyFacts, Record, refunds_the_method},
    payments::{Direction, PAYING_ACCOUNT_UNKNOWN, Stage, Transfer, TransferEvent},
    slice::Act,
    slices::{inbox::INBOX, premiums::overrule_doubts},
};
use engine::{CaseEvent, Decision, Event, Facts, Family, Handling, Invalid, Result, store::State};

pub(super) fn retry(facts: &Facts, act: &Act) -> Result<Decision> {
    // The fix for a stopped payment method can be entered on any premium that waits for it.
    let blocked = matches!(transfer(facts, act.subject), Ok(Some(premium)) if premium.is_blocked());
    let (row, at) = (if blocked { row(facts, act.subject)? } else { case(facts, act.subject)? }, facts.now);
    let Some(transfer) =
        transfer(facts, act.subject)?.filter(|transfer| blocked || transfer.stage() == Stage::WithAPerson)
    else {
        let stalled = Handling::fold(&facts.stream(act.subject)?)?.is_stalled();
        return match act.action.correction() {
            _ if !stalled && row.list != INBOX => Err(CaseRefusal::NothingToRetry.into()),
            Some(_) => Err(CaseRefusal::NoAccountToCorrect.into()),
            None => Decision::record([CaseEvent::CaseRetried { at }
                .on(act.subject)
                .with(Record::note(act.reason)?)]),
        };
    };
    let mut events: Vec<Event> = statement(&transfer, act.action.not_paid)?.into_iter().collect();
    let corrections = match transfer.direction {
        Direction::Collect => correct_premium(facts, act, &transfer)?,
        Direction::PayOut => correct_payout(facts, act, &transfer)?,
    };
    if row.state == State::AwaitingApproval && corrections.is_empty() {
        return Err(CaseRefusal::AwaitsApproval.into());
    }
    events.extend(corrections);
    events.push(TransferEvent::Retried { at }.on(act.subject).with(Record::note(act.reason)?));
    events.extend(overrule_doubts(facts, act.subject)?);
    Decision::record(events)
}

/// A premium is collected from its policy's account, by its policy's rail.
fn correct_premium(facts: &Facts, act: &Act, premium: &Transfer) -> Result<Vec<Event>> {
    let policy = facts.policy(&premium.policy)?;
    let mut events = Vec::new();
    if let Some(correction) = act.action.correction() {
        events.extend(PolicyEvent::correction(&policy.id, facts.person_record(&policy)?, correction)?);
    }
    events.extend(
        (premium.rail != policy.terms.rail)
            .then(|| TransferEvent::Rerouted { rail: policy.terms.rail }.on(act.subject)),
    );
    Ok(events)
}

fn correct_payout(facts: &Facts, act: &Act, payout: &Transfer) -> Result<Vec<Event>> {
    let gives_iban =
        act.action.correction().and_then(|it| it.iban.as_ref()).is_some_and(|iban| !iban.trim().is_empty());
    let payer_unknown = payout.reason.as_ref().is_some_and(|reason| reason.code == PAYING_ACCOUNT_UNKNOWN);
    if payer_unknown && !gives_iban {
        return Err(Invalid::InvalidText("give the IBAN of the account that paid the premium".into()).into());
    }
    let (Some(correction), Some(account)) = (act.action.correction(), payout.account) else {
        return Ok(Vec::new());
    };
    let before = facts.person(account)?.cloned().unwrap_or_default();
    let after = correction.applied_to(&before)?;
    // The rail can only refund the method that paid, so an IBAN takes the payout to the bank.
    let to_bank = refunds_the_method(payout.rail) && gives_iban;
    let account_changed = to_bank || payer_unknown || !after.same_account(&before);
    let corrected = (account_changed || after != before)
        .then(|| TransferEvent::AccountCorrected { account_changed }.on(act.subject));
    let rerouted = to_bank.then(|| TransferEvent::Rerouted { rail: None }.on(act.subject));
    Ok(corrected.map(|event| event.with(Record::person(after))).into_iter().chain(rerouted).collect())
}
