//! The last line of every story: what happens next, and who does it.

use crate::{
    automation::Context,
    domain::{calendar::time_in_words, settings::Automation},
    slices::lists::RowView,
    store::{Lane, List, State},
};

pub fn what_comes_next(context: &Context, row: &RowView) -> String {
    let in_words = |at| time_in_words(context.settings.zone, at);
    let when = match row.next_at {
        Some(at) if at > context.now => format!("on {}", in_words(at)),
        _ => "now".into(),
    };
    let next = match (row.lane, row.state, row.list) {
        (Lane::Closed, ..) => return "Nothing more is due.".into(),
        (_, State::AwaitingApproval, _) => return "A second supervisor approves or declines it.".into(),
        (Lane::Attention, ..) => {
            let who = row.assignee.as_deref().unwrap_or("a person");
            let snoozed = row.snoozed_until.map(|until| format!(" It is snoozed until {}.", in_words(until)));
            return format!("Nothing happens until {who} acts.{}", snoozed.unwrap_or_default());
        }
        (_, State::Held, _) => return "Nothing is collected until the policy's hold is released.".into(),
        (_, State::JoinedLate, _) => return "An admin decides whether to bill it.".into(),
        (_, State::Billing, _) => return "The run is billing its policies.".into(),
        (_, State::Sending, List::Notices) => "Owed waits for the mail server's answer.".into(),
        (_, State::Waiting, List::Notices) => {
            format!("If the premium is still unpaid, a person decides on the lapse {when}.")
        }
        (_, State::Sending | State::Unanswered | State::Pending, _) => {
            format!("Owed waits for the rail's answer, and asks for it {when}.")
        }
        (_, State::Retrying, _) => format!("The next attempt is due {when}."),
        (_, State::Waiting, List::Refunds) if when == "now" => {
            "The refund is issued once it is known what was collected.".into()
        }
        (.., List::Runs) => format!("The run is due to start {when}."),
        (.., List::Arrivals) => return "It is about to be billed.".into(),
        (.., List::Premiums) => format!("It is due to be collected {when}."),
        (.., List::CoolingOff) => format!("The cooling-off window closes {when}."),
        (.., List::Refunds) => format!("The refund is due to be issued {when}."),
        (.., List::BankFiles) => return "It waits to be handed to the bank. See Bank files.".into(),
        (.., List::Inbox) => format!("It is due to be taken in {when}."),
        _ => format!("It is due to be sent {when}."),
    };
    match row.list.to_string().parse::<Automation>() {
        Ok(automation) if context.settings.paused.contains(&automation) => {
            format!("{next} But the {automation} automation is paused.")
        }
        _ => next,
    }
}
