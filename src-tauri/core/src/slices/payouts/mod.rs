//! Payouts to send: the risky ones wait for a second person.

mod approval;
#[cfg(test)]
mod scenarios;

pub use approval::askers;

use crate::{
    domain::{Fix, Holder::NotTold, Known, Stops},
    payments::{Direction, PAYING_OUT, PAYOUTS, Veto, transfer_row},
    slice::{AutomationKind, Slice, SubjectKind, SubjectWords, TodoList},
};
use approval::APPROVAL_ABOVE;

pub static SLICE: Slice = Slice {
    subjects: &[SubjectKind {
        kind: "payout",
        words: SubjectWords {
            finer: &[
                ("payout:claim", "Claim payout"),
                ("payout:credit", "Credit refund"),
                ("payout:receipt", "Pay-back"),
            ],
            ..SubjectWords::named("The payout")
        },
        row: transfer_row,
        closed_by_hand: &[],
    }],
    lists: &[TodoList {
        list: PAYOUTS,
        kind: "payout",
        short_title: "Payouts",
        title: "Payouts to send",
        one: "Payout",
        clear: "No payout is waiting to be sent.",
        sidebar: Some((2, "y")),
        next: "is due to be sent",
    }],
    automation: Some(AutomationKind { name: PAYING_OUT, paused_by_a_restore: true }),
    processors: |office| office.senders(Direction::PayOut),
    vetoes: &[Veto { direction: Direction::PayOut, objects: approval::veto }],
    causes: CAUSES,
    settings: &[APPROVAL_ABOVE],
    ..Slice::NOTHING
};

#[rustfmt::skip]
const CAUSES: &[Known] = &[
    ("approval_changed_account", "Payout to a changed account", "A person typed or changed this account. Check it with the customer, then approve or decline.", Fix::Approve, NotTold, Stops::Nothing),
    ("approval_large_amount", "Large payout", "With it, this account gets more than the limit for 30 days. Check amount and account, then approve or decline.", Fix::Approve, NotTold, Stops::Nothing),
    ("approval_own_account", "Payout and account from one person", "Whoever asked for this payout also imported its account. Check both, then approve or decline.", Fix::Approve, NotTold, Stops::Nothing),
    ("approval_fed_account", "Payout to an account that came by a feed", "Owed cannot tell who put this account into the policy system. Check it with the customer, then approve or decline.", Fix::Approve, NotTold, Stops::Nothing),
    ("approval_receipt", "Pay-back of a receipt", "Check amount and account against the bank's own statement, then approve or decline.", Fix::Approve, NotTold, Stops::Nothing),
    ("approval_corrected_claim", "Corrected claim", "Check payee, account and amount, then approve or decline.", Fix::Approve, NotTold, Stops::Nothing),
    ("approval_late_notice", "Refund of a back-dated cancellation", "Check when the notice was received, then approve or decline.", Fix::Approve, NotTold, Stops::Nothing),
    ("approval_declined", "A supervisor declined", "Read the supervisor's reason, then correct and retry, or close the case.", Fix::CorrectAccount, NotTold, Stops::Nothing),
];
