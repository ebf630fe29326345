//! What a decision does to money, read from the rows that it changes. So it holds for any act, with no code for each.

use super::after::After;
use crate::{
    domain::{
        AccountEvent::{self, *},
        Cover, Explained, Person, PolicyFacts, PolicyId, RowOwner, SubjectIds,
    },
    payments::{PAYOUTS, PREMIUMS, Payout, Transfer},
    slices::{
        bank_files::BANK_FILES,
        notices::{NOTICES, STATEMENTS},
        premiums::is_being_waived,
        refunds::REFUNDS,
        runs::ARRIVALS,
    },
    views::case::{Step, entry_in_words},
};
use engine::{
    Money, Period, Result, Tag, Tally, month_in_words,
    store::{Lane, Row, State},
};
use serde::Serialize;
use std::collections::BTreeSet;

/// As many as fit in a dialog. The count, total and months are of them all.
pub(super) const LINES_MAX: usize = 5;

pub(super) const PAID_OUT: &str = "To be paid out";
const COLLECTED: &str = "To be collected";
const WAIVED_ONCE_TRACED: &str = "Waived, unless it was collected before the restore";
const CREDITED: &str = "Credited to the account";
pub(super) const LISTED: &str = "For an admin to bill or not";

/// The premiums or payouts to which the same thing happens, such as being collected or written off.
#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Movement {
    pub title: &'static str,
    pub total: Tally,
    /// Those of all its premiums.
    pub months: BTreeSet<Period>,
    /// The first of them.
    pub lines: Vec<MovementLine>,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct MovementLine {
    pub subject: Tag,
    /// Nobody has seen this amount on a list yet.
    pub is_new: bool,
    pub policy: Option<PolicyId>,
    pub holder: Option<String>,
    /// Such as "Premium for January 2027".
    pub what: String,
    pub cover: Option<Cover>,
    pub amount: Money,
    /// The name on the account and its masked IBAN, where the money is to move.
    pub account: Option<String>,
}

pub(super) fn movements(after: &After, lines_max: usize) -> Result<Vec<Movement>> {
    // Who has a case, and whether it is snoozed, changes nothing about the money.
    let money_side = |row: Row| Row { assignee: None, snoozed_until: None, ..row };
    let mut movements = entries(after, lines_max)?;
    for subject in after.subjects() {
        let (before, row) = (after.facts.row(subject)?.map(money_side), after.row(subject)?.map(money_side));
        let Some(row) = row.filter(|row| before.as_ref() != Some(row)) else { continue };
        let title = match title(subject, &row) {
            Some(COLLECTED) if is_being_waived(after.facts, subject, after.events)? => WAIVED_ONCE_TRACED,
            Some(title) => title,
            None => continue,
        };
        let movement = count(&mut movements, title, row.amount, row.period);
        if movement.lines.len() < lines_max {
            let is_new = before.is_none_or(|before| before.amount != row.amount);
            movement.lines.push(MovementLine { is_new, ..line(after, subject, &row)? });
        }
    }
    Ok(movements)
}

/// Charges and credits have no row until a premium or a refund takes them up.
fn entries(after: &After, lines_max: usize) -> Result<Vec<Movement>> {
    let mut movements = Vec::new();
    for event in after.events {
        let titled = match event.get::<AccountEvent>()? {
            None | Some(BalanceCarried { .. } | CreditRefunded { .. } | CreditClosed { .. }) => continue,
            Some(entry @ CoverWaived { .. }) => ("Waived for good", entry),
            Some(entry) if entry.cents() > 0 => ("Charged to the account", entry),
            Some(entry) => (CREDITED, entry),
        };
        let ((title, entry), id) = (titled, event.subject.policy());
        let Some(policy) = id.as_ref().map(|id| after.policy(id)).transpose()?.flatten() else { continue };
        let Step { what, cover, mut amount } = entry_in_words(&policy, entry);
        amount.cents *= if title == CREDITED { -1 } else { 1 };
        let movement = count(&mut movements, title, amount, None);
        if movement.lines.len() < lines_max {
            let holder = holder_of(after, id.as_ref())?.map(|person| person.holder.clone());
            let subject = event.subject.clone();
            movement.lines.push(MovementLine {
                subject,
                is_new: true,
                policy: id,
                holder,
                what,
                cover,
                amount,
                account: None,
            });
        }
    }
    Ok(movements)
}

/// Adds an amount to the movement of that title, and gives that movement.
pub(super) fn count<'a>(
    movements: &'a mut Vec<Movement>,
    title: &'static str,
    amount: Money,
    month: Option<Period>,
) -> &'a mut Movement {
    let index = movements.iter().position(|movement| movement.title == title).unwrap_or_else(|| {
        movements.push(Movement {
            title,
            total: Tally::default(),
            months: BTreeSet::new(),
            lines: Vec::new(),
        });
        movements.len() - 1
    });
    let movement = &mut movements[index];
    movement.total.add(1, amount);
    movement.months.extend(month);
    movement
}

/// `None` for a row that is not about money of its own.
fn title(subject: &Tag, row: &Row) -> Option<&'static str> {
    Some(match (row.list, row.state) {
        _ if row.amount.cents == 0 => return None,
        (NOTICES | STATEMENTS | BANK_FILES | crate::slices::receipts::RECEIPTS, _) | (_, State::Done) => {
            return None;
        }
        (_, State::WrittenOff) => "Written off for good",
        (_, State::SettledElsewhere) => "Closed for good, as settled outside Owed",
        _ if subject.kind() == "credit" && row.state != State::AwaitingApproval => {
            "To be refunded, once a supervisor confirms it"
        }
        (PAYOUTS, State::Withdrawn) => "Never paid out",
        (_, State::Withdrawn) => "Never collected",
        (_, State::AwaitingApproval) => "Waits for a second person",
        (_, State::JoinedLate) => LISTED,
        (_, State::Held | State::Waiting) => "Stays owed, and waits",
        (_, State::Postponed) => "To be collected later",
        _ if row.lane == Lane::Attention => "Stays owed, with a person",
        (PREMIUMS | ARRIVALS, _) if row.lane == Lane::Open => COLLECTED,
        (PAYOUTS | REFUNDS, _) if row.lane == Lane::Open => PAID_OUT,
        _ => return None,
    })
}

fn line(after: &After, subject: &Tag, row: &Row) -> Result<MovementLine> {
    let transfer = after.transfer(subject)?;
    let holder = holder_of(after, row.policy().as_ref())?;
    let own_account = transfer.as_ref().and_then(|payout| payout.account);
    let payer = own_account.map_or(Ok(holder), |record| after.person(subject, record))?;
    let moves =
        matches!(title(subject, row), Some(COLLECTED | PAID_OUT)) || row.state == State::AwaitingApproval;
    Ok(MovementLine {
        subject: subject.clone(),
        is_new: false,
        policy: row.policy(),
        holder: holder.map(|person| person.holder.clone()),
        what: what(subject, row, transfer.as_ref()),
        cover: transfer.map_or_else(|| after.listed_cover(subject), |premium| Ok(premium.cover))?,
        amount: row.amount,
        account: payer.filter(|_| moves).map(account_in_words),
    })
}

/// What a cancellation will give back of a collected premium, to the account that paid it.
pub(super) fn refund_line(after: &After, premium: &Transfer, amount: Money) -> Result<MovementLine> {
    let payer = premium.payment().map(|payment| after.facts.person(payment.account)).transpose()?.flatten();
    Ok(MovementLine {
        subject: premium.subject.clone(),
        is_new: true,
        policy: Some(premium.policy.clone()),
        holder: holder_of(after, Some(&premium.policy))?.map(|person| person.holder.clone()),
        what: refund_of(&premium.subject),
        cover: None,
        amount,
        account: payer.map(account_in_words),
    })
}

fn holder_of<'a>(after: &After<'a>, policy: Option<&PolicyId>) -> Result<Option<&'a Person>> {
    let Some(policy) = policy.map(|id| after.policy(id)).transpose()?.flatten() else { return Ok(None) };
    after.person(&policy.id.tag(), policy.record)
}

fn what(subject: &Tag, row: &Row, transfer: Option<&Transfer>) -> String {
    let premium = transfer.and_then(|payout| payout.premium.as_ref());
    match (row.list, subject.period(), Payout::claim_id(subject), premium) {
        (PREMIUMS | ARRIVALS, Some(period), ..) => {
            format!("Premium for {}", month_in_words(period))
        }
        (ARRIVALS, None, ..) => "Cover that is unbilled, or billed at another price".into(),
        (_, _, Some(claim), _) => format!("Claim {claim}"),
        (.., Some(premium)) => refund_of(premium),
        (PAYOUTS, ..) if Payout::is_of_a_receipt(subject) => "Pay-back of a receipt".into(),
        (PAYOUTS, ..) => "Refund of cover paid outside Owed".into(),
        _ => row.reason.as_ref().map_or_else(|| "Refund".into(), |reason| reason.cause().title),
    }
}

fn refund_of(premium: &Tag) -> String {
    format!("Refund of the premium for {}", premium.period().map(month_in_words).unwrap_or_default())
}

fn account_in_words(person: &Person) -> String {
    match &person.iban {
        Some(iban) => format!("{}, {}", person.name_on_account(), iban.masked()),
        None => person.name_on_account().into(),
    }
}
