//! What a person does with a notice that could not be sent, or whose deadline has passed.

use super::{
    NOTICES, NoticeRefusal, STATEMENTS,
    content::content,
    events::{NoticeEvent, WithdrawnBecause},
    instalments, notice, post,
    shared_events::TemplateStopEvent,
    state::{Notice, NoticeStage},
    template_stop,
};
use crate::{
    domain::{Fix, PolicyEvent, PolicyFacts, Record},
    payments::MAILED_BEFORE_RESTORE,
    slice::{Act, ActionKind, Ask, Bulk, CORRECT_AND_RETRY, Operation::WorkCases, RETRY, ReasonRule},
};
use engine::{Command, Decision, Event, Facts, Family, Result, Tag};

const NOT_MEANT: &[&str] = &["NotAnUnsentNotice", "NoticeNotDue", "NoLapseToDecide", "NotArrears"];

pub const ACTIONS: &[ActionKind] = &[
    ActionKind { decide: retry, not_meant: NOT_MEANT, ..CORRECT_AND_RETRY },
    ActionKind { decide: retry, not_meant: NOT_MEANT, ..RETRY },
    ActionKind {
        explains: "The letter is printed and has gone by post, so no email is sent.",
        reason: ReasonRule::Optional,
        not_meant: NOT_MEANT,
        ..ActionKind::new(
            "posted",
            "Mark as posted",
            WorkCases,
            Bulk::Lists(&[NOTICES, STATEMENTS]),
            mark_posted,
        )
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
    ActionKind {
        explains: "The holder transfers this amount each month, and gets the plan in writing. No reminder goes until one is missed.",
        asks: &[Ask::Amount, Ask::FutureDate("First instalment on")],
        button: Some(2),
        not_meant: NOT_MEANT,
        wrong_answers: &["InvalidText", "InvalidAmount"],
        ..ActionKind::new(
            "agree-instalments",
            "Agree instalments",
            WorkCases,
            Bulk::Never,
            instalments::agree,
        )
    },
];

/// The notice, if it is a case or is due and not sent yet, as when the mail server is down.
pub(super) fn unsent(facts: &Facts, subject: &Tag) -> Result<Notice> {
    use NoticeStage::*;
    let notice = notice(facts, subject)?;
    match notice.stage {
        WithAPerson | Waiting(_) | ToPrint | Printed | AwaitsTemplate => Ok(notice),
        _ => Err(NoticeRefusal::NotAnUnsentNotice.into()),
    }
}

/// Corrects the policy's address, if one is given, and retries with a fresh three attempts.
fn retry(facts: &Facts, act: &Act) -> Result<Decision> {
    if *act.subject == TemplateStopEvent::subject() && act.action.correction().is_none() {
        let mended = template_stop::mend(facts)?.ok_or(NoticeRefusal::NotAnUnsentNotice)?;
        return Decision::record([mended.with(Record::note(act.reason)?)]);
    }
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

fn mark_posted(facts: &Facts, act: &Act) -> Result<Decision> {
    let notice = unsent(facts, act.subject)?;
    if notice.due_at > facts.now {
        return Err(NoticeRefusal::NoticeNotDue.into());
    }
    let before_restore = notice.reason.as_ref().is_some_and(|reason| reason.code == MAILED_BEFORE_RESTORE);
    let (posted, letter) = post::posted(facts, &notice, before_restore)?;
    let note = (!act.reason.trim().is_empty()).then(|| Record::note(act.reason)).transpose()?;
    let record = Record { raw: letter.and_then(|letter| letter.record().raw), ..note.unwrap_or_default() };
    Decision::record([if record == Record::default() { posted } else { posted.with(record) }])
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
