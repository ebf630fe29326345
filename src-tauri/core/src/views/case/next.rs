//! The last line of every timeline: what happens next, to what, and who does it.

use crate::{
    domain::KnownRail,
    payments::{PAYOUTS, PREMIUMS, Payout},
    registry,
    slices::{
        bank_files::BANK_FILES,
        cooling_off::COOLING_OFF,
        notices::{self, NOTICES, STATEMENTS, Topic},
        refunds::{CREDITS, REFUNDS},
        runs::{ARRIVALS, RUNS},
    },
    views::lists::RowView,
};
use engine::{
    Automation, Context, Money,
    store::{Lane, State},
    time_in_words,
};

pub fn what_comes_next(context: &Context, row: &RowView) -> String {
    let in_words = |at| time_in_words(context.settings.zone, at);
    let when = match row.next_at.or(Some(row.due_at).filter(|_| row.state == State::Waiting)) {
        Some(at) if at > context.now => format!("on {}", in_words(at)),
        _ => "now".into(),
    };
    let it = name_of(row);
    let cause = row.cause.as_ref().map(|cause| format!(": {}", cause.title)).unwrap_or_default();
    let of_a_notice = notices::what_comes_next(&it, row.state, row.reason.as_deref(), &when);
    let next = match (row.lane, row.state, row.list) {
        (Lane::Closed, ..) => return "Nothing more is due.".into(),
        (_, State::AwaitingApproval, _) => return format!("{it} waits for a second person to approve it."),
        (Lane::Attention, ..) => {
            let who = row.assignee.as_deref().unwrap_or("a person");
            let snoozed = row.snoozed_until.map(|until| format!(" It is snoozed until {}.", in_words(until)));
            return format!("{it} waits for {who}{cause}.{}", snoozed.unwrap_or_default());
        }
        (_, State::Held, PAYOUTS) => {
            return format!("{it} is held until its policy's sanctions hits are cleared.");
        }
        (_, State::Held, _) => return format!("{it} is not collected until the policy's hold is released."),
        (_, State::Waiting, PREMIUMS) => {
            return format!("{it} waits until the payment method is corrected on its case{cause}.");
        }
        (_, _, PREMIUMS) if row.rail.is_some_and(KnownRail::is_paid_by_transfer) && row.next_at.is_none() => {
            return format!("{it} waits for the holder's transfer.");
        }
        (_, State::JoinedLate, _) => return format!("{it} waits for an admin to decide whether to bill it."),
        (_, State::Billing, _) => return format!("{it} is billing its policies."),
        (_, State::Sending, _) if row.amount_cents == 0 => {
            format!("{it} waits for the mail server's answer.")
        }
        (.., NOTICES | STATEMENTS) if let Some(next) = of_a_notice => next,
        (_, State::Sending | State::Unanswered | State::Pending, _) => {
            let rail = row.rail.map_or("its rail", |rail| rail.in_words());
            format!("{it} waits for an answer through {rail}. Owed asks for it {when}.")
        }
        (_, State::Retrying, _) => format!("{it} failed{cause}. It is tried again {when}."),
        (_, State::Waiting, REFUNDS | CREDITS) if when == "now" => {
            format!("{it} is issued once it is known what was collected.")
        }
        (.., ARRIVALS) => return format!("{it} {}.", registry::list(ARRIVALS).next),
        (.., BANK_FILES) => return format!("{it} {}. See Bank files.", registry::list(BANK_FILES).next),
        (.., list) => format!("{it} {} {when}.", registry::list(list).next),
    };
    match row.list.to_string().parse::<Automation>() {
        Ok(automation) if context.settings.paused.contains(&automation) => {
            format!("{next} But the {automation} automation is paused.")
        }
        _ => next,
    }
}

/// `The 2027-01 premium of 85.00 EUR`, `The lapse warning`. A policy can have several rows open at once.
fn name_of(row: &RowView) -> String {
    let period = row.period.map(|period| format!("{period} ")).unwrap_or_default();
    let amount = match row.amount_cents {
        0 => String::new(),
        cents => format!(" of {}", Money::new(cents, row.currency)),
    };
    if Topic::of(&row.subject) == Some(Topic::LapseWarning) {
        return "The letter about the arrears".into();
    } else if let Some(topic) = Topic::of(&row.subject) {
        return format!("The {}", topic.in_words());
    } else if let Some(claim) = Payout::claim_id(&row.subject) {
        return format!("The claim {claim}{amount}");
    }
    match row.list {
        ARRIVALS if row.period.is_none() => format!("The difference{amount}"),
        PREMIUMS | ARRIVALS => format!("The {period}premium{amount}"),
        STATEMENTS => format!("The run of the statements for {}", row.subject.name()),
        RUNS => format!("The {period}run"),
        COOLING_OFF => "The cooling-off window".into(),
        PAYOUTS if ["refund-", "credit-"].iter().any(|start| row.subject.name().starts_with(start)) => {
            format!("The refund{amount}")
        }
        list => format!("The {}{amount}", registry::list(list).kind.replace('_', " ")),
    }
}
