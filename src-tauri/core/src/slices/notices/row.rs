//! A notice as a row on its list.

use super::{
    NOTICES, SENDING, SENDING_STATEMENTS, STATEMENTS, late_at,
    post::{PRINTED, TO_PRINT},
    state::{Notice, NoticeStage},
    template_stop::AWAITS_TEMPLATE,
    topic::Topic,
};
use chrono::TimeDelta;
use engine::{
    Period, Reason, Result, Stream,
    store::{Row, State},
};

pub(super) fn notice_row(stream: &Stream) -> Result<Option<Row>> {
    let Some(notice) = Notice::fold(stream)? else { return Ok(None) };
    let is_statement = notice.topic == Topic::Statement;
    let (list, work) = if is_statement { (STATEMENTS, SENDING_STATEMENTS) } else { (NOTICES, SENDING) };
    let row = Row {
        late_at: Some(notice.late_at),
        attempts: notice.failures as u32,
        owner: Some(notice.policy.tag()),
        reason: notice.reason.clone(),
        // A row knows no time zone. Statements are due at 06:00, and eight hours on it is that day in UTC too.
        period: is_statement.then(|| Period::of((notice.due_at + TimeDelta::hours(8)).date_naive())),
        ..Row::new(list, notice.due_at)
    };
    let (to_send, to_watch) =
        (if notice.by_post.is_some() { work.to_watch } else { work.to_send }, work.to_watch);
    let waiting_for = |cause| Row { reason: Some(Reason::new(cause)), ..row.clone() };
    let watched =
        |state, at| Row { state, next: Some((to_watch, at)), late_at: Some(late_at(at)), ..row.clone() };
    Ok(Some(match (notice.stage, notice.reason) {
        (NoticeStage::Waiting(at), None) => Row { next: Some((to_send, at)), ..row },
        (NoticeStage::Waiting(at), Some(_)) => {
            Row { state: State::Retrying, next: Some((to_send, at)), ..row }
        }
        (NoticeStage::InFlight(at), _) => Row { state: State::Sending, next: Some((to_send, at)), ..row },
        (NoticeStage::ToPrint, _) => waiting_for(TO_PRINT),
        (NoticeStage::Printed, _) => waiting_for(PRINTED),
        (NoticeStage::AwaitsTemplate, _) => waiting_for(AWAITS_TEMPLATE),
        (NoticeStage::Warned(at), _) => watched(State::Waiting, at),
        (NoticeStage::InInstalments(at), _) => watched(State::Postponed, at),
        (NoticeStage::WithAPerson | NoticeStage::LapseToDecide, reason) => {
            row.with_a_person(reason.expect("a case has a reason"))
        }
        (NoticeStage::Done, _) => row.closed(State::Done),
        (NoticeStage::Withdrawn(_), _) => row.closed(State::Withdrawn),
    }))
}

/// For an open notice that is not simply due to be sent.
pub fn what_comes_next(it: &str, state: State, cause: Option<&str>, when: &str) -> Option<String> {
    Some(match (state, cause) {
        (State::Waiting, _) => format!(
            "The letter has gone out. If the arrears are still unpaid, the next stage follows {when}: \
             the formal notice, and after that a person decides on the lapse."
        ),
        (State::Postponed, _) => {
            format!("The arrears are being paid in instalments. Owed looks for the next {when}.")
        }
        (_, Some(TO_PRINT)) => format!("{it} waits to be printed and posted."),
        (_, Some(PRINTED)) => format!("{it} is printed, and counts as sent once it is marked as posted."),
        (_, Some(AWAITS_TEMPLATE)) => format!("{it} waits until an admin has mended its template."),
        _ => return None,
    })
}
