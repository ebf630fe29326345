//! What a person may do to a request.

use super::{
    EVIDENCE,
    EvidenceRefusal::{self, NotSuchARequest},
    NO_REQUEST,
    chase::next_step_at,
    events::EvidenceEvent::*,
    intake::receipt,
    state::{MAILS, Request, Stage},
};
use crate::{
    domain::{Correction, EventRecords, PolicyFacts, Record},
    slice::{Act, ActionKind, Ask, Bulk, Decide, Operation::WorkCases, RETRY, ReasonRule},
};
use engine::{Decision, Facts, Family, Result};

const NOT_MEANT: &[&str] = &["NotSuchARequest", "RequestErased"];

const fn action(name: &'static str, label: &'static str, bulk: Bulk, decide: Decide) -> ActionKind {
    ActionKind { not_meant: NOT_MEANT, ..ActionKind::new(name, label, WorkCases, bulk, decide) }
}

pub const ACTIONS: &[ActionKind] = &[
    ActionKind { decide: retry, not_meant: NOT_MEANT, ..RETRY },
    ActionKind {
        explains: "The request is closed, and no more mail is sent.",
        asks: &[Ask::PastDate("Received on")],
        reason: ReasonRule::Optional,
        button: Some(0),
        ..action("received", "Mark as received", Bulk::Lists(&[EVIDENCE]), receive)
    },
    ActionKind {
        explains: "The evidence is no longer needed. The request is closed, and no more mail is sent.",
        button: Some(1),
        ..action("waive", "Waive the evidence", Bulk::Lists(&[EVIDENCE]), waive)
    },
    ActionKind {
        explains: "You have asked by phone or letter. That counts as the mail that was due, and the chase goes on.",
        reason: ReasonRule::Optional,
        ..action("mark-asked", "Mark as asked", Bulk::Lists(&[]), mark_asked)
    },
    ActionKind {
        explains: "The request is mailed to this address at once, and the reminders count from then.",
        asks: &[Ask::Email],
        button: Some(2),
        ..action("correct-address", "Correct the address", Bulk::Never, correct_address)
    },
    ActionKind {
        explains: "It was closed by mistake. The chase goes on from where it stood.",
        button: Some(0),
        ..action("reopen", "Reopen the request", Bulk::Never, reopen)
    },
];

/// Any other row is refused unread, since it may be a case because its events cannot be read.
fn request(facts: &Facts, act: &Act, fits: impl Fn(&Request) -> bool) -> Result<Request> {
    let request =
        (act.subject.kind() == EVIDENCE.as_str()).then(|| Request::of(facts, act.subject)).transpose()?;
    match request.ok_or(NO_REQUEST)? {
        request if fits(&request) => Ok(request),
        request if is_open(&request) => {
            Err(NotSuchARequest("the request is open, and no step of its chase needs a person now").into())
        }
        _ => Err(NotSuchARequest("the request is closed already").into()),
    }
}

fn is_open(request: &Request) -> bool {
    request.outcome.is_none()
}

fn is_a_case(request: &Request) -> bool {
    is_open(request) && matches!(request.stage, Stage::WithAPerson(_))
}

fn receive(facts: &Facts, act: &Act) -> Result<Decision> {
    request(facts, act, is_open)?;
    Decision::record([receipt(facts, act.subject, act.action.date()?, false)?.with_any_note(act.reason)?])
}

fn waive(facts: &Facts, act: &Act) -> Result<Decision> {
    request(facts, act, is_open)?;
    Decision::record([EvidenceWaived {}.on(act.subject).with(Record::note(act.reason)?)])
}

fn retry(facts: &Facts, act: &Act) -> Result<Decision> {
    request(facts, act, is_a_case)?;
    Decision::record([EvidenceChaseRetried { at: facts.now }.on(act.subject).with(Record::note(act.reason)?)])
}

/// A mail that is due and has not left will do as well as a case, as when the mail server is down. After the last
/// reminder, it begins a new round.
fn mark_asked(facts: &Facts, act: &Act) -> Result<Decision> {
    let is_due =
        |it: &Request| is_open(it) && matches!(it.stage, Stage::Waiting(_)) && it.step_due_at <= facts.now;
    let request = request(facts, act, |it| is_a_case(it) || is_due(it))?;
    let number = request.mailed % MAILS + 1;
    let next_at = next_step_at(facts, number, request.first_mailed_on);
    let asked = EvidenceAskedByHand { number, on: facts.today(), next_at };
    Decision::record([asked.on(act.subject).with_any_note(act.reason)?])
}

fn correct_address(facts: &Facts, act: &Act) -> Result<Decision> {
    let before = facts.person(request(facts, act, is_open)?.party)?.ok_or(EvidenceRefusal::RequestErased)?;
    let email = act.action.account.as_ref().and_then(|typed| typed.email.clone());
    let party = Correction { email, ..Correction::default() }.applied_to(before)?;
    if party == *before {
        return Err(EvidenceRefusal::SameAddress.into());
    }
    let record = Record { person: Some(party.into()), ..Record::note(act.reason)? };
    let corrected = EvidenceRequestCorrected { imported: false, restarts_at: Some(facts.now) };
    Decision::record([corrected.on(act.subject).with(record)])
}

fn reopen(facts: &Facts, act: &Act) -> Result<Decision> {
    facts.person(request(facts, act, |it| !is_open(it))?.party)?.ok_or(EvidenceRefusal::RequestErased)?;
    Decision::record([EvidenceReopened { at: facts.now }.on(act.subject).with(Record::note(act.reason)?)])
}
