//! The underwriting evidence chase. A request is mailed, reminded twice and then goes to a person, until the evidence
//! is received or waived.

mod actions;
mod chase;
mod demo;
mod events;
mod intake;
#[cfg(test)]
mod scenarios;
mod state;

use crate::{
    domain::{Fix, Holder::NotTold, Known, PolicyFacts, Stops},
    slice::{
        AutomationKind, Intake, IntakeRows, ListReport, MailWork, Operation, Particulars, Slice, SubjectKind,
        SubjectWords, TodoList,
        demo::{Chapter, Scene},
    },
};
use engine::{
    Automation, Events, Facts, List, Refusal, Result, Setting,
    Shape::Number,
    Stream, Tag, deadline,
    store::{Queue, Row, State},
};
use events::EvidenceEvent;
use state::{MAILS, Outcome, Request, Stage};

pub const EVIDENCE: List = List::new("evidence");
pub const CHASING: Automation = Automation::new("evidence");

pub static SLICE: Slice = Slice {
    events: &[Events::of::<EvidenceEvent>()],
    subjects: &[SubjectKind {
        kind: "evidence",
        words: SubjectWords::named("The request"),
        row,
        closed_by_hand: &[],
    }],
    lists: &[TodoList {
        list: EVIDENCE,
        kind: "evidence_request",
        short_title: "Evidence",
        title: "Evidence to chase",
        one: "Evidence",
        clear: "No evidence is awaited.",
        sidebar: Some((8, "d")),
        next: "is followed up",
    }],
    intake: Some(Intake {
        list: EVIDENCE,
        explains: "Open, correct or close requests for evidence. The columns are request_id, reference, wanted, from \
            and email, and optionally received_on",
        form: "Request evidence",
        operation: Operation::WorkCases,
        fields: &[
            "Request id",
            "Policy or application number",
            "What is wanted",
            "From whom",
            "Email address",
        ],
        rows: IntakeRows::of::<intake::Entry>(),
    }),
    automation: Some(AutomationKind { name: CHASING, paused_by_a_restore: true }),
    processors: |office| vec![CHASE.processor(office)],
    actions: actions::ACTIONS,
    causes: CAUSES,
    settings: &DAYS_UNTIL,
    duties: &[("EvidenceRequested", ENDS), ("EvidenceReopened", ENDS)],
    report: Some(ListReport {
        list: EVIDENCE,
        title: "Evidence that was requested in the period",
        total_label: "Requested",
        tag: events::requested_in,
        lines: &[
            (State::Waiting, "awaited", "Asked for, and awaited"),
            (State::Done, "received", "Received"),
            (State::Withdrawn, "waived", "Waived"),
        ],
    }),
    particulars: Some(particulars),
    folds: |event| event.name.starts_with("EvidenceMail"),
    demo: &[
        Chapter { scene: Scene::BeforeTheLatestRun, act: |stage| Box::pin(demo::ask_in_vain(stage)) },
        Chapter { scene: Scene::AfterTheRuns, act: |stage| Box::pin(demo::ask_several(stage)) },
        Chapter { scene: Scene::LastDays, act: |stage| Box::pin(demo::hear_back(stage)) },
    ],
    ..Slice::NOTHING
};

const ENDS: &[&str] = &["EvidenceReceived", "EvidenceWaived"];

const CHASE: MailWork = MailWork {
    automation: CHASING,
    to_send: Queue::named("evidence"),
    to_watch: Queue::named("evidence-watched"),
    switch: None,
    step: chase::step,
    afterwards: None,
};

/// What follows each of the three mails, counted from the day of the first.
#[rustfmt::skip]
const DAYS_UNTIL: [Setting; MAILS] = [
    Setting::new("evidence.first-reminder-days", "7", Number(1, 365), "Days from the first mail to the first reminder"),
    Setting::new("evidence.second-reminder-days", "14", Number(1, 365), "Days from the first mail to the second reminder"),
    Setting::new("evidence.case-days", "21", Number(1, 365), "Days from the first mail until a person takes over"),
];

const NO_REQUEST: EvidenceRefusal = EvidenceRefusal::NotSuchARequest(
    "this is not a request for evidence. Where a request has a policy's number, write evidence- before it",
);

const NOT_RECEIVED: &str = "evidence_not_received";
const UNDELIVERED: &str = "evidence_undelivered";
const NO_SENDER: &str = "evidence_no_sender";
const MAYBE_MAILED: &str = "evidence_mailed_before_restore";

#[rustfmt::skip]
const CAUSES: &[Known] = &[
    (NOT_RECEIVED, "No evidence after two reminders", "Ring them and mark it as asked, or waive the evidence. Retry sends three more mails.", Fix::Action("mark-asked"), NotTold, Stops::Nothing),
    (UNDELIVERED, "The request could not be mailed", "Enter the right address, or ask in another way and mark it as asked.", Fix::Action("correct-address"), NotTold, Stops::Nothing),
    (NO_SENDER, "No sender to mail the request from", "Have an admin set the insurer's name and the address that notices come from, then retry. Or ask in another way and mark it as asked.", Fix::Retry, NotTold, Stops::Nothing),
    (MAYBE_MAILED, "The request may have been mailed before the store was restored", "Look in the mail server's log. Mark it as asked if it went out, and retry if it did not.", Fix::Retry, NotTold, Stops::Nothing),
];

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
enum EvidenceRefusal {
    #[error("{0}")]
    NotSuchARequest(&'static str),
    #[error("the request is with the mail server, or its time has not come")]
    ChaseNotDue,
    #[error("the request is known with another {0}. Give a new request an id of its own")]
    RequestDiffers(&'static str),
    #[error(
        "it differs from the known request {0} only in leading zeros, letter case, spaces or characters that look \
         the same or cannot be seen, and would be chased twice"
    )]
    LookAlikeRequestId(String),
    #[error("{0}")]
    ImpossibleReceiptDay(String),
    #[error("that is the address on file. To mail it again, choose Retry")]
    SameAddress,
    #[error("the request's personal data has been erased")]
    RequestErased,
}

impl Refusal for EvidenceRefusal {}

/// Each step is late a day after it is due, so a chase that stalls shows whatever stopped it.
fn row(stream: &Stream) -> Result<Option<Row>> {
    let Some(request) = Request::fold(stream)? else { return Ok(None) };
    let queue = if request.mailed < MAILS { CHASE.to_send } else { CHASE.to_watch };
    let row = Row {
        late_at: Some(deadline(request.step_due_at, 24)),
        attempts: request.mailed as u32,
        owner: request.is_of_a_policy.then(|| request.reference.tag()),
        ..Row::new(EVIDENCE, request.opened_at)
    };
    Ok(Some(match (request.outcome, request.stage) {
        (Some(Outcome::Received), _) => row.closed(State::Done),
        (Some(Outcome::Waived), _) => row.closed(State::Withdrawn),
        (None, Stage::WithAPerson(reason)) => row.with_a_person(reason),
        (None, Stage::InFlight(at)) => Row { state: State::Sending, next: Some((queue, at)), ..row },
        (None, Stage::Waiting(at)) => {
            let state = match (&request.failure, request.mailed) {
                (Some(_), _) => State::Retrying,
                (None, 0) => State::Open,
                (None, _) => State::Waiting,
            };
            Row { state, reason: request.failure, next: Some((queue, at)), ..row }
        }
    }))
}

fn particulars(facts: &Facts, subject: &Tag) -> Result<Particulars> {
    let request = Request::of(facts, subject)?;
    let (party, wanted) = (facts.person(request.party), request.wanted(facts));
    let (party, about) = (party?, wanted?.map(String::from));
    let details = [
        ("Request", Some(subject.name().into())),
        ("Reference", Some(request.reference.to_string())),
        ("Wanted", about.clone()),
        ("Email", party.and_then(|party| party.email.clone())),
        ("Asked", Some(format!("{} of {MAILS} times", request.mailed))),
    ];
    let details = details.into_iter().filter_map(|(label, text)| Some((label, text?))).collect();
    Ok(Particulars { name: party.map(|party| party.holder.clone()), about, details })
}
