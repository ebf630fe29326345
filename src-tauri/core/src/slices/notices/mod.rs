//! Notices to send: what a policyholder must be told, by email or else by letter. Owed never lapses a policy by
//! itself: once a warning's deadline has passed, it asks a person.

mod actions;
mod letter;
mod mailing;
mod occasions;
mod processor;
mod repeats;
mod send;
pub mod settings;
mod template;

pub use actions::ACTIONS;
pub use letter::{Letter, letter};
pub use mailing::mailing_row;
pub use occasions::Occasions;
pub use processor::{NoticeProcessor, no_mail_server};
pub use template::{ReplaceTemplate, TemplateView, Wording, preview, template_file, templates};

use crate::{
    automation::Facts,
    domain::{
        calendar::Instant,
        case::deadline,
        error::{Invalid, Refusal, Result},
        event::Stream,
        ids::Tag,
        notice::{Notice, NoticeStage},
    },
    store::{List, Queue, Row, State},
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
        policy: Some(notice.policy),
        reason: notice.reason.clone(),
        ..Row::new(List::Notices, notice.due_at)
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
