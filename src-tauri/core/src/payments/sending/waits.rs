//! How long a transfer waits: after a failure, and for an answer.

use crate::{
    domain::{ANSWER_MINUTES, FUNDS_WAIT_FIRST, FUNDS_WAIT_SECOND, KnownRail, Retry},
    payments::transfer::{Attempt, Transfer},
};
use chrono::TimeDelta;
use engine::{ATTEMPTS_MAX, Context, Instant, business_days_after, fault_wait};

/// When to try again after this many failures. `None` sends it to a person.
pub fn retry_at(context: &Context, retry: Retry, failures: usize) -> Option<Instant> {
    let days = context.settings.number(if failures <= 1 { &FUNDS_WAIT_FIRST } else { &FUNDS_WAIT_SECOND });
    match retry {
        _ if failures >= ATTEMPTS_MAX => None,
        Retry::Never => None,
        Retry::Once if failures > 1 => None,
        Retry::InHours => Some(fault_wait(context, failures)),
        Retry::InDays | Retry::Once => Some(business_days_after(context.settings.zone, context.now, days)),
    }
}

pub fn answer_window(context: &Context) -> TimeDelta {
    TimeDelta::minutes(context.settings.number(&ANSWER_MINUTES))
}

/// When an attempt that is still pending goes to a person.
pub(super) fn pending_deadline(transfer: &Transfer, attempt: &Attempt) -> Instant {
    attempt.at.max(transfer.due_at) + TimeDelta::days(attempt.rail.terms().pending_days_max)
}

/// Each look-up is an event, so they get rarer as an attempt ages: about twenty in three days.
pub(super) fn next_look_up(context: &Context, transfer: &Transfer, attempt: &Attempt) -> Instant {
    let least = answer_window(context).max(TimeDelta::minutes(attempt.rail.terms().look_up_minutes));
    let by_age = TimeDelta::seconds((context.now - attempt.at).num_seconds() / 4).min(TimeDelta::hours(6));
    (context.now + least.max(by_age)).min(pending_deadline(transfer, attempt))
}
