//! Notices to send: what a policyholder must be told, by email or by post. Owed never lapses a policy by itself: once
//! the formal notice's deadline has passed, it asks a person.

mod actions;
mod advance;
mod annual;
mod arrears;
mod bounces;
mod causes;
mod content;
pub mod demo;
mod events;
mod instalments;
mod ladder;
mod letter;
mod mailing;
mod occasions;
mod paper;
mod phrases;
mod post;
mod repeats;
mod row;
mod send;
pub mod settings;
mod shared_events;
mod state;
mod template;
mod template_stop;
mod topic;

pub use annual::{is_owed_a_statement, statement_fell_due, statements_of};
pub use events::NoticeEvent;
pub use ladder::arrears_stage;
pub use letter::Letter;
pub use post::{Printed, SentLetter};
pub use row::what_comes_next;
pub use shared_events::TemplateEvent;
pub use template::{TemplateView, Wording, template_file};
pub use topic::Topic;

use crate::{
    domain::{CREDITOR_ID, KnownRail, Language, SubjectIds, month_tags},
    payments::{Direction, Veto},
    slice::{
        AutomationKind, ListReport, MailWork, Office, Operation, Slice, SubjectKind, SubjectWords, TodoList,
        demo::{Chapter, Scene},
    },
};
use engine::{
    Automation, Events, Facts, Instant, Invalid, List, Refusal, Result, Tag, deadline,
    store::{Queue, State},
};
use occasions::OCCASIONS;
use shared_events::{MailingEvent, TemplateStopEvent};
use state::Notice;

/// Annual statements are notices on a list of their own, so that a million of them hide no warning.
pub const STATEMENTS: List = List::new("statements");
pub const NOTICES: List = List::new("notices");
pub const NOTIFYING: Automation = Automation::new("notices");

pub static SLICE: Slice = Slice {
    events: &[
        Events::of::<NoticeEvent>(),
        Events::of::<MailingEvent>(),
        Events::of::<TemplateEvent>(),
        Events::of::<TemplateStopEvent>(),
    ],
    subjects: &[
        SubjectKind {
            kind: "notice",
            words: SubjectWords {
                finer: &[
                    ("notice:debits", "Debit notice"),
                    ("notice:failed-payment", "Failure notice"),
                    ("notice:refund", "Refund notice"),
                    ("notice:lapse-warning", "Arrears"),
                    ("notice:instalments", "Instalment plan"),
                    ("notice:payment-request", "Payment request"),
                ],
                ..SubjectWords::named("The notice")
            },
            row: row::notice_row,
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
    processors: |office| {
        let senders = [SENDING, SENDING_STATEMENTS].map(|work| Some(work.processor(office)));
        let all = [bounces::BounceProcessor::of(office)].into_iter().chain(senders);
        all.chain([post::FolderProcessor::of(office)]).flatten().collect()
    },
    reactions: &[OCCASIONS],
    vetoes: &[Veto { direction: Direction::Collect, objects: advance::veto }],
    defers_charges: advance::awaits_its_advance_notice,
    actions: actions::ACTIONS,
    causes: causes::CAUSES,
    settings: settings::ALL,
    duties: &[
        ("NoticeFellDue", NOTICE_ENDS),
        ("NoticeFellDueAgain", NOTICE_ENDS),
        ("NoticeBounced", NOTICE_ENDS),
        ("FormalNoticeFellDue", NOTICE_ENDS),
        ("InstalmentsAgreed", &["NoticeWithdrawn"]),
        ("ArrearsCameBack", &["NoticeSent", "NoticePosted", "NoticeWithdrawn", "LapseDecided"]),
        ("TemplateFailed", &["TemplateStopEnded"]),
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
            (State::Postponed, "in_instalments", "Being paid in instalments"),
        ],
    }),
    // A lapse warning that has gone out gives a deadline, which matters as much as the money.
    folds: |event| {
        matches!(event.get(), Ok(Some(NoticeEvent::NoticeSent { deadline: None, .. })))
            || FOLDED.contains(&&*event.name)
    },
    demo: &[Chapter { scene: Scene::AfterTheRuns, act: |stage| Box::pin(demo::warn_in_vain(stage)) }],
    ..Slice::NOTHING
};

#[rustfmt::skip]
const FOLDED: &[&str] = &[
    "NoticeFellDue", "NoticeFellDueAgain", "NoticeDeferred", "NoticeRequested", "NoticeGivenBack", "NoticeAttemptFailed",
    "NoticeWithdrawn", "NoticeLeftToThePost", "LetterPrinted", "NoticeAwaitsTemplate", "NoticeTakenUpAgain",
];

const SENDING: MailWork = MailWork {
    automation: NOTIFYING,
    to_send: TO_SEND,
    to_watch: TO_WATCH,
    switch: Some(settings::SEND_NOTICES),
    step: send::step,
    afterwards: Some(|executor, due, stop| Box::pin(mailing::open_notices(executor, due, stop))),
};

const SENDING_STATEMENTS: MailWork = MailWork {
    to_send: Queue::named("statements"),
    to_watch: Queue::named("statements-watched"),
    afterwards: None,
    ..SENDING
};

/// Worked only on machines that have a mail server.
const TO_SEND: Queue = Queue::named("notices");
/// Deadlines, mailings and letters for the post, which any worker can see to.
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
    #[error("these are no open arrears")]
    NotArrears,
    #[error("a payment of these arrears is still being tried. Wait for its answer, or for its last attempt")]
    StillBeingCollected,
    #[error("no letter is kept for this: none has gone out, or its holder is erased")]
    NothingKept,
    #[error("the template cannot be used: {0}")]
    BrokenTemplate(String),
}

impl Refusal for NoticeRefusal {}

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
        let letter = |facts: &Facts| {
            let content = content::content(facts, &actions::unsent(facts, subject)?)?;
            Ok(Letter::write(facts, &content.map_err(|_| NoticeRefusal::NothingToTell)?)?)
        };
        self.executor.view(letter).await
    }

    /// Without a language, those of the store's.
    pub async fn notice_templates(&self, language: Option<Language>) -> Result<Vec<TemplateView>> {
        self.allow(Operation::See)?;
        self.executor.view(|facts| template::templates(facts, language)).await
    }

    /// Checks a template and fills it with samples. Nothing changes.
    pub fn preview_template(&self, topic: Topic, language: Language, source: &str) -> Result<Wording> {
        self.allow(Operation::See)?;
        Ok(template::preview(topic, language, source)?)
    }

    /// Without a source the built-in one comes back, and without a language it is for all. Gives the preview.
    pub async fn replace_template(
        &self,
        topic: Topic,
        language: Option<Language>,
        source: Option<&str>,
    ) -> Result<Wording> {
        self.allow(Operation::Configure)?;
        self.executor.execute(template::ReplaceTemplate { topic, language, source }).await
    }

    /// Whether debits need an advance notice that neither Owed nor anybody named is giving.
    pub async fn nobody_gives_advance_notice(&self) -> Result<bool> {
        self.allow(Operation::See)?;
        let context = self.executor.context().await?;
        let (settings, mut rails) = (&context.settings, context.rails.iter().chain(&context.default_rail));
        Ok(!settings.is_on(&settings::SEND_NOTICES)
            && settings.text(&settings::ADVANCE_BY).is_empty()
            && !settings.text(&CREDITOR_ID).is_empty()
            && rails.any(|rail| rail.terms().needs_advance_notice))
    }
}
