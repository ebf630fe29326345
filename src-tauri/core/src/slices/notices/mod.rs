//! Notices to send: what a policyholder must be told, by email or else by letter. Owed never lapses a policy by
//! itself: once a warning's deadline has passed, it asks a person.

mod actions;
mod causes;
pub mod demo;
mod events;
mod letter;
mod mailing;
mod occasions;
mod repeats;
mod send;
pub mod settings;
mod state;
mod template;
mod topic;

pub use events::{NoticeEvent, TemplateEvent};
pub use letter::{Letter, letter};
pub use template::{TemplateView, Wording, preview, template_file, templates};
pub use topic::Topic;

use crate::{
    domain::{SubjectIds, month_tags},
    slice::{
        AutomationKind, ListReport, MailWork, Office, Operation, Slice, SubjectKind, SubjectWords, TodoList,
        demo::{Chapter, Scene},
    },
};
use engine::{
    Automation, Events, Facts, Instant, Invalid, List, Refusal, Result, Stream, Tag, deadline,
    store::{Queue, Row, State},
};
use events::MailingEvent;
use occasions::OCCASIONS;
use state::{Notice, NoticeStage};

pub const NOTICES: List = List::new("notices");
pub const NOTIFYING: Automation = Automation::new("notices");

pub static SLICE: Slice = Slice {
    events: &[Events::of::<NoticeEvent>(), Events::of::<MailingEvent>(), Events::of::<TemplateEvent>()],
    subjects: &[
        SubjectKind {
            kind: "notice",
            words: SubjectWords {
                finer: &[
                    ("notice:debits", "Debit notice"),
                    ("notice:failed-payment", "Failure notice"),
                    ("notice:refund", "Refund notice"),
                    ("notice:lapse-warning", "Lapse warning"),
                ],
                ..SubjectWords::named("The notice")
            },
            row: notice_row,
            closed_by_hand: &[],
        },
        SubjectKind {
            kind: "mailing",
            words: SubjectWords::named("The mailing"),
            row: mailing::mailing_row,
            closed_by_hand: &[],
        },
    ],
    lists: &[TodoList {
        list: NOTICES,
        kind: "notice",
        short_title: "Notices",
        title: "Notices to send",
        one: "Notice",
        clear: "No notice is waiting to be sent.",
        sidebar: Some((4, "n")),
        next: "is due to be sent",
    }],
    automation: Some(AutomationKind { name: NOTIFYING, paused_by_a_restore: true }),
    processors: |office| vec![SENDING.processor(office)],
    reactions: &[OCCASIONS],
    defers_charges: occasions::awaits_its_advance_notice,
    actions: actions::ACTIONS,
    causes: causes::CAUSES,
    settings: settings::ALL,
    duties: &[
        ("NoticeFellDue", NOTICE_ENDS),
        ("NoticeFellDueAgain", NOTICE_ENDS),
        ("LapseDeadlinePassed", &["LapseDecided", "NoticeWithdrawn"]),
        ("MailingFellDue", &["MailingFinished"]),
    ],
    report: Some(ListReport {
        list: NOTICES,
        title: "Notices that last fell due in the period",
        total_label: "To send",
        tag: month_tags::notices,
        lines: &[
            (State::Done, "sent", "Sent or posted"),
            (State::Waiting, "warned", "Sent, and its deadline is running"),
        ],
    }),
    // A lapse warning that has gone out gives a deadline, which matters as much as the money.
    folds: |event| {
        matches!(event.get(), Ok(Some(NoticeEvent::NoticeSent { deadline: None })))
            || FOLDED.contains(&&*event.name)
    },
    demo: &[Chapter { scene: Scene::AfterTheRuns, act: |stage| Box::pin(demo::warn_in_vain(stage)) }],
    ..Slice::NOTHING
};

#[rustfmt::skip]
const FOLDED: &[&str] = &[
    "NoticeFellDue", "NoticeFellDueAgain", "NoticeDeferred", "NoticeRequested", "NoticeGivenBack", "NoticeAttemptFailed",
    "NoticeWithdrawn",
];

const SENDING: MailWork = MailWork {
    automation: NOTIFYING,
    to_send: TO_SEND,
    to_watch: TO_WATCH,
    switch: Some(settings::SEND_NOTICES),
    step: send::step,
    afterwards: Some(|executor, due, stop| Box::pin(mailing::open_notices(executor, due, stop))),
};

/// Worked only on machines that have a mail server.
const TO_SEND: Queue = Queue::named("notices");
/// Deadlines and mailings, which any worker can see to.
const TO_WATCH: Queue = Queue::named("notices-watched");

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum NoticeRefusal {
    #[error("this is not a notice that is still to be sent")]
    NotAnUnsentNotice,
    #[error("the notice is with the mail server, or its time has not come")]
    NoticeNotDue,
    #[error("no lapse is to be decided here")]
    NoLapseToDecide,
    #[error("there is no longer anything to tell the holder. The notice can be withdrawn")]
    NothingToTell,
    #[error(
        "the premium is no longer owed, or the policy no longer in force. Close the case without a lapse"
    )]
    NoGroundToLapse,
    #[error("the template cannot be used: {0}")]
    BrokenTemplate(String),
}

impl Refusal for NoticeRefusal {}

pub fn notice_row(stream: &Stream) -> Result<Option<Row>> {
    let Some(notice) = Notice::fold(stream)? else { return Ok(None) };
    let row = Row {
        late_at: Some(notice.late_at),
        attempts: notice.failures as u32,
        owner: Some(notice.policy.tag()),
        reason: notice.reason.clone(),
        ..Row::new(NOTICES, notice.due_at)
    };
    Ok(Some(match (notice.stage, notice.reason) {
        (NoticeStage::Waiting(at), None) => Row { next: Some((TO_SEND, at)), ..row },
        (NoticeStage::Waiting(at), Some(_)) => {
            Row { state: State::Retrying, next: Some((TO_SEND, at)), ..row }
        }
        (NoticeStage::InFlight(at), _) => Row { state: State::Sending, next: Some((TO_SEND, at)), ..row },
        (NoticeStage::Warned(at), _) => {
            Row { state: State::Waiting, next: Some((TO_WATCH, at)), late_at: Some(late_at(at)), ..row }
        }
        (NoticeStage::WithAPerson | NoticeStage::LapseToDecide, reason) => {
            row.with_a_person(reason.expect("a case has a reason"))
        }
        (NoticeStage::Done, _) => row.closed(State::Done),
        (NoticeStage::Withdrawn(_), _) => row.closed(State::Withdrawn),
    }))
}

/// A notice is late a day after it is due.
fn late_at(due_at: Instant) -> Instant {
    deadline(due_at, 24)
}

fn notice(facts: &Facts, subject: &Tag) -> Result<Notice> {
    Notice::fold(&facts.stream(subject)?)?.ok_or_else(|| match subject.kind() {
        "notice" => Invalid::UnknownId(subject.id()).into(),
        _ => NoticeRefusal::NotAnUnsentNotice.into(),
    })
}

const NOTICE_ENDS: &[&str] = &["NoticeSent", "NoticePosted", "NoticeWithdrawn"];

impl Office {
    /// A notice that is still to be sent, as it would read today.
    pub async fn letter(&self, subject: &Tag) -> Result<Letter> {
        self.allow(Operation::WorkCases)?;
        self.executor.view(|facts| letter(facts, subject)).await
    }

    pub async fn notice_templates(&self) -> Result<Vec<TemplateView>> {
        self.allow(Operation::See)?;
        self.executor.view(templates).await
    }

    /// Checks a template and fills it with samples. Nothing changes.
    pub fn preview_template(&self, topic: Topic, source: &str) -> Result<Wording> {
        self.allow(Operation::See)?;
        Ok(preview(topic, source)?)
    }

    /// `None` brings back the built-in one. Gives the preview.
    pub async fn replace_template(&self, topic: Topic, source: Option<&str>) -> Result<Wording> {
        self.allow(Operation::Configure)?;
        self.executor.execute(template::ReplaceTemplate { topic, source }).await
    }
}
