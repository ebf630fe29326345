//! What a person does with a notice that could not be sent, or whose deadline has passed.

use super::{
    NoticeRefusal,
    events::{NoticeEvent, WithdrawnBecause},
    letter::content,
    notice,
    state::{Notice, NoticeStage},
};
use crate::{
    domain::{EventRecords, Fix, PolicyEvent, PolicyFacts, Record},
    payments::MAILED_BEFORE_RESTORE,
    slice::{Act, ActionKind, Bulk, CORRECT_AND_RETRY, Operation::WorkCases, RETRY, ReasonRule},
};
use engine::{Command, Decision, Event, Facts, Family, Result, Tag};

const NOT_MEANT: &[&str] = &["NotAnUnsentNotice", "NoticeNotDue", "NoLapseToDecide"];

pub const ACTIONS: &[ActionKind] = &[
    ActionKind { decide: retry, not_meant: NOT_MEANT, ..CORRECT_AND_RETRY },
    ActionKind { decide: retry, not_meant: NOT_MEANT, ..RETRY },
    ActionKind {
        explains: "The letter is printed and has gone by post, so no email is sent.",
        reason: ReasonRule::Optional,
        not_meant: NOT_MEANT,
        ..ActionKind::new("posted", "Mark as posted", WorkCases, Bulk::Lists(&[]), mark_posted)
    },
    ActionKind {
        explains: "The holder is not told by Owed. Without a warning, Owed never asks for a lapse.",
        danger: true,
        not_meant: NOT_MEANT,
        ..ActionKind::new("do-not-send", "Do not send", WorkCases, Bulk::Never, withdraw)
    },
    ActionKind {
        explains: "The policy is no longer billed. Its unpaid premiums stay with a person.",
        danger: true,
        form_for: &[Fix::DecideLapse],
        not_meant: NOT_MEANT,
        ..ActionKind::new("lapse", "Lapse the policy", WorkCases, Bulk::Never, |facts, act| {
            decide_lapse(facts, act, true)
        })
    },
    ActionKind {
        explains: "The policy goes on, and the premium stays owed.",
        button: Some(1),
        not_meant: NOT_MEANT,
        ..ActionKind::new("keep-in-force", "Keep in force", WorkCases, Bulk::Never, |facts, act| {
            decide_lapse(facts, act, false)
        })
    },
];

/// The notice, if it is a case or is due and not sent yet, as when the mail server is down.
fn unsent(facts: &Facts, subject: &Tag) -> Result<Notice> {
    let notice = notice(facts, subject)?;
    match notice.stage {
        NoticeStage::WithAPerson | NoticeStage::Waiting(_) => Ok(notice),
        _ => Err(NoticeRefusal::NotAnUnsentNotice.into()),
    }
}

/// Corrects the policy's address, if one is given, and retries with a fresh three attempts.
fn retry(facts: &Facts, act: &Act) -> Result<Decision> {
    let notice = Notice::fold(&facts.stream(act.subject)?).ok().flatten();
    let notice = notice.filter(|it| it.stage == NoticeStage::WithAPerson);
    let policy = facts.policy(&notice.ok_or(NoticeRefusal::NotAnUnsentNotice)?.policy)?;
    let mut events: Vec<Event> = Vec::new();
    if let Some(correction) = act.action.correction() {
        events.extend(PolicyEvent::correction(&policy.id, facts.person_record(&policy)?, correction)?);
    }
    events.push(NoticeEvent::NoticeRetried { at: facts.now }.on(act.subject).with(Record::note(act.reason)?));
    Decision::record(events)
}

/// A warning's deadline counts from today, so it is never earlier than the printed one.
fn mark_posted(facts: &Facts, act: &Act) -> Result<Decision> {
    let notice = unsent(facts, act.subject)?;
    if notice.due_at > facts.now {
        return Err(NoticeRefusal::NoticeNotDue.into());
    }
    let deadline = content(facts, &notice)?.ok().and_then(|content| content.deadline);
    let before_restore = notice.reason.is_some_and(|reason| reason.code == MAILED_BEFORE_RESTORE);
    let posted = NoticeEvent::NoticePosted { deadline, before_restore };
    Decision::record([posted.on(act.subject).with_any_note(act.reason)?])
}

fn withdraw(facts: &Facts, act: &Act) -> Result<Decision> {
    unsent(facts, act.subject)?;
    let withdrawn = NoticeEvent::NoticeWithdrawn { why: WithdrawnBecause::ByAPerson };
    Decision::record([withdrawn.on(act.subject).with(Record::note(act.reason)?)])
}

fn decide_lapse(facts: &Facts, act: &Act, lapse: bool) -> Result<Decision> {
    let warning =
        Notice::fold(&facts.stream(act.subject)?)?.filter(|it| it.stage == NoticeStage::LapseToDecide);
    let warning = warning.ok_or(NoticeRefusal::NoLapseToDecide)?;
    let command = |facts: &Facts| {
        let decided =
            NoticeEvent::LapseDecided { lapsed: lapse }.on(act.subject).with(Record::note(act.reason)?);
        if lapse && content(facts, &warning)?.is_err() {
            return Err(NoticeRefusal::NoGroundToLapse.into());
        }
        let lapsed = lapse.then(|| PolicyEvent::PolicyLapsed { imported: false }.on(&warning.policy.tag()));
        Decision::record([decided].into_iter().chain(lapsed))
    };
    command.decide(facts)
}
