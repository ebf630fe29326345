//! What a person does with a receipt.

use super::{
    RECEIPTS,
    ReceiptRefusal::*,
    UNDONE,
    payers::remembered,
    placing::{allocated, left_to_a_person, paid_back, taken_off},
};
use crate::{
    domain::{EventRecords, KnownRail, Record, declared_rails},
    payments::{
        GapDoubts, LostActsFacts, Stage, TransferEvent, TransferFacts,
        receipt::{Destination, Receipt, ReceiptEvent},
    },
    slice::{Act, ActionKind, Ask, Bulk, Decide, Operation, ReasonRule},
    slices::account::Account,
};
use engine::{Decision, Event, Facts, Family, RailName, Result};

const fn action(name: &'static str, label: &'static str, bulk: Bulk, decide: Decide) -> ActionKind {
    ActionKind {
        not_meant: &["NothingToPlace", "NothingToUndo"],
        wrong_answers: &["UnknownId", "PolicyCannotTakeIt"],
        reason: ReasonRule::Optional,
        ..ActionKind::new(name, label, Operation::WorkCases, bulk, decide)
    }
}

pub const ACTIONS: &[ActionKind] = &[
    ActionKind {
        explains: "It pays the policy's oldest debt first. What is left over is a credit.",
        asks: &[Ask::Policy],
        key: Some("l"),
        ..action("allocate", "Allocate", Bulk::Never, allocate)
    },
    ActionKind {
        explains: "This much goes to this policy, and the rest stays here.",
        asks: &[Ask::Policy, Ask::Amount],
        verb: Some("Allocate this part"),
        key: Some("t"),
        stays: true,
        button: Some(0),
        ..action("split", "Split", Bulk::Never, allocate)
    },
    ActionKind {
        explains: "It is no premium, and is booked as other business.",
        asks: &[Ask::Always],
        key: Some("o"),
        button: Some(1),
        ..action("other-business", "Other business", Bulk::Lists(&[RECEIPTS]), |facts, act| {
            place(facts, act, free_to_place(facts, act)?, Destination::OtherBusiness)
        })
    },
    ActionKind {
        explains: "It is what a provider collected for you, which was in transit until now.",
        asks: &[Ask::Provider, Ask::Always],
        key: Some("v"),
        ..action("provider-payout", "Provider's payout", Bulk::Lists(&[RECEIPTS]), provider_payout)
    },
    ActionKind {
        explains: "All that is left, or this much, is paid to the account that sent it. On a team, a second supervisor approves.",
        asks: &[Ask::OptionalAmount],
        operation: Operation::PayBack,
        reason: ReasonRule::Required,
        key: Some("b"),
        danger: true,
        button: Some(2),
        ..action("send-back", "Send back", Bulk::Never, |facts, act| {
            let receipt = waiting(facts, act)?;
            Decision::record(paid_back(facts, &receipt, part(&receipt, act)?, Record::note(act.reason)?)?)
        })
    },
    ActionKind {
        explains: "The receipt is unmatched again, and what it paid is owed again. A pay-back is called off unless it has left.",
        reason: ReasonRule::Required,
        key: Some("u"),
        stays: true,
        button: Some(3),
        ..action("undo", "Undo", Bulk::Never, undo)
    },
];

/// The rails that collect into an account of their own, and pay that out later.
pub fn providers() -> impl Iterator<Item = RailName> {
    declared_rails().filter(|rail| !rail.goes_by_file() && !rail.is_paid_by_transfer())
}

fn waiting(facts: &Facts, act: &Act) -> Result<Receipt> {
    Ok(Receipt::fold(&facts.stream(act.subject)?)?.filter(|it| it.left().cents > 0).ok_or(NothingToPlace)?)
}

/// A restore puts a receipt that was paid back on the desk again, although its money may have left.
fn free_to_place(facts: &Facts, act: &Act) -> Result<Receipt> {
    let receipt = waiting(facts, act)?;
    let is_held = !facts.lost_acts_of(&receipt.stand_in_policy()?)?.is_empty();
    if is_held { Err(PayBackLostInRestore.into()) } else { Ok(receipt) }
}

/// All that is left, unless an amount is given.
fn part(receipt: &Receipt, act: &Act) -> Result<i64> {
    let left = receipt.left();
    let cents = receipt.part(act.action.amount_cents.unwrap_or(left.cents)).payable()?.cents;
    if cents > left.cents { Err(MoreThanIsLeft(left).into()) } else { Ok(cents) }
}

/// The reason goes with the first event.
fn noted(mut events: Vec<Event>, act: &Act) -> Result<Decision> {
    let first = events.remove(0).with_any_note(act.reason)?;
    Decision::record([first].into_iter().chain(events))
}

fn allocate(facts: &Facts, act: &Act) -> Result<Decision> {
    let receipt = free_to_place(facts, act)?;
    let policy = act.action.policy.as_deref().and_then(|id| id.parse().ok()).ok_or(PolicyRequired)?;
    noted(allocated(&Account::of(facts, &policy, &[])?, &receipt, part(&receipt, act)?)?, act)
}

fn provider_payout(facts: &Facts, act: &Act) -> Result<Decision> {
    let (receipt, typed) = (free_to_place(facts, act)?, act.action.provider.as_deref().unwrap_or_default());
    let offered = || providers().filter(|rail| facts.settings.rehearsal || !rail.comes_with_rehearsals());
    let rail = offered().find(|rail| rail.as_str().eq_ignore_ascii_case(typed.trim()));
    let rail =
        rail.ok_or_else(|| NotAProvider(Vec::from_iter(offered().map(|it| it.to_string())).join(" or ")))?;
    place(facts, act, receipt, Destination::Provider(rail))
}

fn place(facts: &Facts, act: &Act, receipt: Receipt, to: Destination) -> Result<Decision> {
    let mut events = vec![receipt.placed(to.clone(), receipt.left().cents)];
    if act.action.always {
        receipt.remittance(facts)?.payer_key().ok_or(PayerUnknown)?;
        events.push(ReceiptEvent::PayerRemembered { to }.on(act.subject));
    }
    noted(events, act)
}

fn undo(facts: &Facts, act: &Act) -> Result<Decision> {
    let (receipt, mut events) =
        (Receipt::fold(&facts.stream(act.subject)?)?.ok_or(NothingToUndo)?, Vec::new());
    for (to, cents) in receipt.places.iter().filter(|(_, cents)| *cents > 0).cloned() {
        match &to {
            Destination::Policy(policy) => events.extend(taken_off(facts, &receipt, policy, cents)?),
            Destination::PayBack(subject) => {
                let payout = facts.transfer(subject)?;
                let may_have_left =
                    payout.open_attempt().is_some() || facts.untraced_on(&payout, payout.route()).is_some();
                if !may_have_left && !matches!(payout.stage(), Stage::Paid | Stage::Closed(_)) {
                    let withdrawn = TransferEvent::ReceiptPayBackWithdrawn {}.on(subject);
                    events.extend([receipt.placed(to, -cents), withdrawn]);
                }
            }
            Destination::Provider(_) | Destination::OtherBusiness => {
                let (payer, remembered) = (receipt.remittance(facts)?.payer_key(), remembered(facts)?);
                let is_remembered = payer.is_some_and(|payer| remembered.get(&payer) == Some(&to));
                events.push(receipt.placed(to, -cents));
                events.extend(is_remembered.then(|| ReceiptEvent::PayerForgotten {}.on(act.subject)));
            }
        }
    }
    if events.is_empty() {
        return Err(NothingToUndo.into());
    }
    Record::note(act.reason)?;
    let waits = Receipt::fold(&facts.stream(act.subject)?.followed_by(&events))?
        .is_some_and(|it| it.left().cents != 0);
    events.extend(waits.then(|| left_to_a_person(facts, &receipt, UNDONE)));
    noted(events, act)
}
