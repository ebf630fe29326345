//! Money that comes in by itself. A receipt is matched to a policy where only one reading is possible, and otherwise
//! waits for a person, who allocates it, splits it, sends it back or calls it other business.

mod actions;
mod evidence;

mod likely;
mod matching;
mod payers;
mod placing;
#[cfg(test)]
mod scenarios;
mod text;

pub use actions::{ACTIONS, providers};
pub use likely::{LikelyPolicy, likely_policies};
pub use matching::match_receipts;
pub use placing::paid_back;
pub use text::likely_number;

use crate::{
    domain::{Fix, Holder::NotTold, Known, Stops, SubjectIds},
    payments::{
        bank::book::received_in,
        receipt::{KIND, Receipt, ReceiptEvent},
    },
    slice::{ListReport, Office, Operation, Particulars, Slice, SubjectKind, SubjectWords, TodoList},
};
use chrono::NaiveTime;
use engine::{
    Cache, Currency, Date, Events, Facts, Invalid, List, Money, Reaction, Reason, Refusal, Result, Stream,
    Tag, day_in_words, deadline,
    store::{Filter, Row, Sort, State},
};
use serde::Serialize;
use std::sync::Arc;

pub const RECEIPTS: List = List::new("receipts");

pub static SLICE: Slice = Slice {
    events: &[Events::of::<ReceiptEvent>()],
    subjects: &[SubjectKind {
        kind: KIND,
        words: SubjectWords::nameless("The receipt"),
        row,
        closed_by_hand: &[],
    }],
    lists: &[TodoList {
        list: RECEIPTS,
        kind: "receipt",
        short_title: "Receipts",
        title: "Unmatched receipts",
        one: "Receipt",
        clear: "Every receipt has its place.",
        sidebar: None,
        next: "is due to be matched",
    }],
    processors: |_| vec![Arc::new(matching::Matcher)],
    reactions: &[Reaction::always(placing::follow)],
    actions: ACTIONS,
    causes: CAUSES,
    // `verify` adds up each receipt as well.
    duties: &[("ReceiptLeftToAPerson", &["ReceiptPlaced", "BankMovementBooked"])],
    report: Some(ListReport {
        list: RECEIPTS,
        title: "Receipts that the bank booked in the period",
        total_label: "Received",
        tag: received_in,
        lines: &[
            (State::Paid, "allocated", "On a policy, at least in part"),
            (State::Done, "placed_otherwise", "A provider's payout, other business or paid back"),
        ],
    }),
    particulars: Some(particulars),
    ..Slice::NOTHING
};

/// Until a receipt is placed, its payer may be debited or warned for what they have paid.
const HOURS_TO_PLACE: i64 = 3 * 24;

const NO_POLICY: &str = "receipt_no_policy";
const SEVERAL_POLICIES: &str = "receipt_several_policies";
const DOUBTFUL: &str = "receipt_doubtful";
const POLICY_CLOSED: &str = "receipt_policy_closed";
const PERHAPS_COUNTED: &str = "receipt_perhaps_counted";
const OF_A_CANCELLED_POLICY: &str = "receipt_to_pay_back";
const UNDONE: &str = "receipt_undone";
const PLACED_TWICE: &str = "receipt_placed_twice";
const ALLOCATE: Fix = Fix::Action("allocate");

#[rustfmt::skip]
const CAUSES: &[Known] = &[
    (NO_POLICY, "It names no policy", "Find its policy and allocate it. Otherwise send it back, or mark it as a provider's payout or other business.", ALLOCATE, NotTold, Stops::Nothing),
    (SEVERAL_POLICIES, "It fits several policies", "Allocate it to one of them, or split it.", ALLOCATE, NotTold, Stops::Nothing),
    (DOUBTFUL, "Its text and its payer do not agree", "The number may be mistyped, or no policy number at all. Check the policy, then allocate it.", ALLOCATE, NotTold, Stops::Nothing),
    (POLICY_CLOSED, "Its policy cannot take it", "The policy is cancelled, erased or in another currency. Send it back, or allocate it to another policy.", ALLOCATE, NotTold, Stops::Nothing),
    (PERHAPS_COUNTED, "It may have been counted already", "A premium of this amount was settled elsewhere, or it was booked before Owed had the policy. If this is that payment, mark it as other business. If not, allocate it.", ALLOCATE, NotTold, Stops::Nothing),
    (OF_A_CANCELLED_POLICY, "Its policy was cancelled in cooling-off", "The holder is owed this money. Have a supervisor send it back.", Fix::Action("send-back"), NotTold, Stops::Nothing),
    (UNDONE, "It was taken off its place", "Allocate it, send it back or mark it as other business.", ALLOCATE, NotTold, Stops::Nothing),
    (PLACED_TWICE, "A sum that was placed has been broken down since", "Its parts are receipts of their own now, so it counts twice. Undo it.", Fix::Action("undo"), NotTold, Stops::Nothing),
];

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum ReceiptRefusal {
    #[error("this is not a receipt of which anything is left to place")]
    NothingToPlace,
    #[error("this is not a receipt that has been placed, or all of it has been paid back")]
    NothingToUndo,
    #[error("only {0} of this receipt is left")]
    MoreThanIsLeft(Money),
    #[error("say which policy it is for")]
    PolicyRequired,
    #[error("{0}")]
    PolicyCannotTakeIt(String),
    #[error("say whose payout it is: {0}")]
    NotAProvider(String),
    #[error("the bank does not say who sent this, so its payer cannot be remembered")]
    PayerUnknown,
    #[error(
        "a restore lost a pay-back of this receipt, which may have left; see to the case about that first"
    )]
    PayBackLostInRestore,
}

impl Refusal for ReceiptRefusal {}

fn row(stream: &Stream) -> Result<Option<Row>> {
    let Some(receipt) = Receipt::fold(stream)? else { return Ok(None) };
    // This hour is on the day of booking in nearly every time zone.
    let booked_at = receipt.booked_on.and_time(NaiveTime::MIN).and_utc() + chrono::TimeDelta::hours(11);
    let (left, late_at) = (receipt.left(), Some(deadline(receipt.since, HOURS_TO_PLACE)));
    let row = Row { amount: receipt.part(left.cents.abs()), late_at, ..Row::new(RECEIPTS, booked_at) };

    Ok(Some(match left.cents {
        0 if receipt.amount.cents == 0 => row.closed(State::Withdrawn),
        0 => Row {
            amount: receipt.amount,
            ..row.closed(if receipt.is_on_a_policy() { State::Paid } else { State::Done })
        },
        ..0 => row.with_a_person(Reason::new(PLACED_TWICE)),
        _ if receipt.awaits_matching() => Row { next: Some((matching::TO_MATCH, receipt.since)), ..row },
        _ => row.with_a_person(receipt.reason.unwrap_or(Reason::new(NO_POLICY))),
    }))
}

fn receipt(facts: &Facts, subject: &Tag) -> Result<Receipt> {
    Receipt::fold(&facts.stream(subject)?)?.ok_or_else(|| Invalid::UnknownId(subject.id()).into())
}

fn particulars(facts: &Facts, subject: &Tag) -> Result<Particulars> {
    let receipt = receipt(facts, subject)?;
    let from = receipt.remittance(facts)?;
    let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
    let mut details = vec![
        ("From account", from.payer().iban.map(|iban| iban.masked())),
        ("Booked", Some(format!("{} on {}", receipt.amount, day_in_words(receipt.booked_on)))),
    ];
    let placed = receipt.places.iter().filter(|(_, cents)| *cents != 0);
    let placed =
        Vec::from_iter(placed.map(|(to, cents)| format!("{} as {}", receipt.part(*cents), to.in_words())));
    details.push(("Placed", given(&placed.join("; "))));
    let details = details.into_iter().filter_map(|(label, text)| Some((label, text?))).collect();
    Ok(Particulars { name: given(&from.name), about: given(from.purpose()), details })
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Unmatched {
    pub id: String,
    /// What is left to place.
    pub amount_cents: i64,
    pub currency: Currency,
    pub booked_on: Date,
    pub payer: String,
    pub text: String,
    /// `None` until a worker has tried to match it.
    pub reason: Option<String>,
    pub likely: Vec<LikelyPolicy>,
}

impl Office {
    /// Those that have waited longest come first.
    pub async fn unmatched_receipts(&self, limit: usize) -> Result<Vec<Unmatched>> {
        self.allow(Operation::See)?;
        let (totals, now) = (self.store().totals().await?, self.executor.context().await?.now);
        let buckets = Filter { lists: vec![RECEIPTS], ..Filter::default() }.choose(&totals, now);
        let places = self.store().page(&buckets, Sort::default(), None, limit).await?;
        let look = |facts: &Facts, subject: &Tag| {
            let (receipt, row) = (receipt(facts, subject)?, facts.row(subject)?);
            let from = receipt.remittance(facts)?;
            Ok(Unmatched {
                id: subject.id(),
                amount_cents: receipt.left().cents,
                currency: receipt.amount.currency,
                booked_on: receipt.booked_on,
                text: from.purpose().into(),
                payer: from.name,
                reason: row.and_then(|row| row.reason).map(|reason| reason.code),
                likely: likely_policies(facts, subject)?,
            })
        };
        let mut unmatched = Vec::new();
        for places in places.chunks(1000) {
            let views = self
                .executor
                .view_each(&mut Cache::default(), places, |facts, it| look(facts, &it.subject))
                .await?;
            unmatched.extend(views.into_iter().collect::<Result<Vec<_>>>()?);
        }
        Ok(unmatched)
    }
}
