//! A person says which payment a return is of, and a worker records it there.

use super::{
    bank_case::{self, BankCaseEvent, Candidate, UnnamedReturn},
    payment::Payment,
    unnamed::{amount_fits, fit, record_on},
};
use crate::{
    domain::{Fix, PolicyId, Record, SubjectIds},
    payments::{Direction, Transfer, TransferFacts},
    slice::{Act, ActionKind, Ask, Bulk, Operation},
};
use engine::{Decision, Error, Executor, Facts, Family, Instant, Money, Refusal, Result, Tag};
use serde::Serialize;

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum PickRefusal {
    #[error("this is not a return that waits for its payment")]
    NothingToPick,
    #[error("say which payment came back")]
    PaymentRequired,
    #[error("the return can only be of {0}. If it is none of them, close the case")]
    NotACandidate(String),
    #[error(
        "the return cannot be of \"{0}\": that is no SEPA payment of this amount from before the return, or it has come back already"
    )]
    PaymentDoesNotFit(String),
}

impl Refusal for PickRefusal {}

/// A payment that a person may pick.
#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct CandidateView {
    pub id: String,
    pub policy: PolicyId,
    pub amount: Money,
    pub due_at: Instant,
}

/// Empty for anything but an open case about a return that several payments fit.
pub fn candidates(facts: &Facts, subject: &Tag) -> Result<Vec<CandidateView>> {
    let Ok(case) = waiting(facts, subject)? else { return Ok(Vec::new()) };
    let mut payments: Vec<Tag> = case.candidates.into_iter().map(|it| it.payment).collect();
    payments.dedup();
    facts.streams(payments.iter().cloned())?;
    let view = |Transfer { subject, policy, amount, due_at, .. }| CandidateView {
        id: subject.id(),
        policy,
        amount,
        due_at,
    };
    payments.iter().map(|payment| facts.transfer(payment).map(view)).collect()
}

fn waiting(facts: &Facts, subject: &Tag) -> Result<Result<UnnamedReturn, PickRefusal>> {
    let case = (subject.kind() == bank_case::KIND)
        .then(|| UnnamedReturn::fold(&facts.stream(subject)?))
        .transpose()?;
    let open = case.filter(|case| !case.reports.is_empty() && !case.over && case.picked.is_none());
    Ok(open.ok_or(PickRefusal::NothingToPick))
}

/// The latest attempt of a payment that the return can be of.
fn attempt_meant(facts: &Facts, case: &UnnamedReturn, id: &str) -> Result<Candidate> {
    let mut offered: Vec<String> = case.candidates.iter().map(|it| it.payment.id()).collect();
    offered.dedup();
    if id.is_empty() {
        return Err(PickRefusal::PaymentRequired.into());
    } else if !offered.is_empty() && !offered.iter().any(|known| known == id) {
        return Err(PickRefusal::NotACandidate(offered.join(" or ")).into());
    }
    let subject = Tag::from_id(id).filter(|subject| Direction::of(subject).is_some());
    let transfer = subject.map(|subject| Transfer::fold(&facts.stream(&subject)?)).transpose()?.flatten();
    let mut meant = None;
    for payment in transfer.iter().flat_map(Payment::all_of) {
        let candidate = payment.candidate();
        for (entry, statement) in &case.reports {
            let offered = case.candidates.is_empty() || case.candidates.contains(&candidate);
            if offered && fit(facts, payment, entry, statement)?.is_some() {
                meant = Some(candidate.clone());
            }
        }
    }
    meant.ok_or_else(|| PickRefusal::PaymentDoesNotFit(id.into()).into())
}

pub(super) fn pick(facts: &Facts, act: &Act) -> Result<Decision> {
    let case = waiting(facts, act.subject)??;
    let of = attempt_meant(facts, &case, act.action.payment.as_deref().unwrap_or_default().trim())?;
    let picked = BankCaseEvent::BankReturnPicked { of, at: facts.now };
    Decision::record([picked.on(act.subject).with(Record::note(act.reason)?)])
}

/// Every step may be repeated. The case, and with it the wait of the refunds, ends only with the last.
pub(super) async fn record_pick(executor: &Executor, subject: &Tag) -> Result<()> {
    let look = |facts: &Facts| UnnamedReturn::fold(&facts.stream(subject)?);
    let case = executor.view(look).await?;
    let Some(of) = case.picked.as_ref().filter(|_| !case.over) else { return Ok(()) };
    // A person's login can record a pick without the command, so the worker checks the amount once more.
    let fits = |facts: &Facts| {
        let transfer = facts.transfer(&of.payment)?;
        let listed = case.candidates.is_empty() || case.candidates.contains(of);
        let fits = |payment: Payment| case.reports.iter().all(|(entry, _)| amount_fits(payment, entry));
        Ok(listed && Payment::all_of(&transfer).any(fits))
    };
    if !executor.view(fits).await? {
        return Err(Error::broken(
            "PaymentDoesNotFit",
            format!("the return cannot be of {}", of.payment.id()),
        ));
    }
    for (entry, statement) in &case.reports {
        executor.execute(|facts: &Facts| record_on(facts, of, entry, statement)).await?;
    }
    let matched = |facts: &Facts| {
        let now = look(facts)?;
        let done = !now.over && now.reports.len() == case.reports.len();
        Decision::record(done.then(|| BankCaseEvent::BankReturnMatched { of: of.clone() }.on(subject)))
    };
    executor.execute(matched).await
}

pub const ACTIONS: &[ActionKind] = &[ActionKind {
    verb: Some("Record the return"),
    explains: "The return is recorded on this payment, which is then owed again.",
    asks: &[Ask::Payment],
    form_for: &[Fix::Close],
    not_meant: &["NothingToPick"],
    wrong_answers: &["NotACandidate", "PaymentDoesNotFit"],
    ..ActionKind::new("pick", "Pick the payment", Operation::WorkCases, Bulk::Never, pick)
}];
