//! What the bank itself says that the account held.

use crate::{
    payments::bank::book::{self, Balance, BookEvent, Statement},
    slices::journal::{AccountBalance, LedgerAccount},
};
use chrono::Days;
use engine::{Currency, Date, Facts, Money, Period, Position, Result, Tag, add_business_days};
use std::collections::BTreeMap;

/// The closing balance of the last statement up to a month's end, added up over the accounts in one currency. One that
/// runs over the end counts without what it books afterwards.
pub(super) struct Stated {
    pub currency: Currency,
    pub on: Date,
    pub cents: i64,
    /// The latest of those statements, and the import that showed it.
    pub name: String,
    pub import: Tag,
    /// A statement goes up to the month's last business day, or beyond.
    pub reaches_the_end: bool,
    /// What the journal has for that day.
    pub booked_cents: i64,
}

impl Stated {
    /// By the statements that were recorded up to a position.
    pub fn of(facts: &Facts, period: Period, through: Position) -> Result<Vec<Self>> {
        let mut known = Vec::new();
        for member in facts.tagged(&book::statements())?.of() {
            if let (event, BookEvent::BankStatementRecorded { statement, import }) = member?
                && event.position <= through
            {
                known.extend(statement.closing.map(|closing| (closing, statement, import)));
            }
        }
        // A report during the day gives way to that day's statement.
        let order = |statement: &Statement| (statement.is_final, statement.number);
        known.sort_by_key(|(closing, statement, _)| (closing.on, order(statement)));
        let last_day = period.day(31);
        let last_business_day = add_business_days(last_day + Days::new(1), -1);
        let mut by_account = BTreeMap::new();
        for &(closing, statement, import) in &known {
            let key = (statement.currency, &statement.account);
            let begins_in_time = [statement.first_day, statement.opening.map(|it| it.on)]
                .into_iter()
                .flatten()
                .any(|day| day <= last_day);
            let lacks_the_end = by_account
                .get(&key)
                .is_none_or(|(last, ..): &(Balance, _, _, _)| last.on < last_business_day);
            if closing.on <= last_day {
                by_account.insert(key, (closing, statement, import, ""));
            } else if begins_in_time && lacks_the_end {
                let cents =
                    closing.amount.cents - moved_between(facts, statement, (last_day, closing.on), through)?;
                let at_the_end = Balance { on: last_day, amount: Money { cents, ..closing.amount } };
                by_account.insert(key, (at_the_end, statement, import, ", at the month's end"));
            }
        }
        let (mut latest, mut stated) = (Vec::from_iter(by_account.into_values()), Vec::<Self>::new());
        latest.sort_by_key(|(closing, statement, ..)| (statement.currency, closing.on));
        for (closing, statement, import, remark) in latest {
            let currency = statement.currency;
            let others = stated.pop_if(|other| other.currency == currency).map_or(0, |other| other.cents);
            stated.push(Self {
                currency,
                on: closing.on,
                cents: others + closing.amount.cents,
                name: statement.in_words() + remark,
                import: import.clone(),
                reaches_the_end: known
                    .iter()
                    .any(|(it, of, _)| of.currency == currency && it.on >= last_business_day),
                booked_cents: 0,
            });
        }
        Ok(stated)
    }

    pub fn compare_with(&mut self, balances: &[AccountBalance]) {
        let own = balances
            .iter()
            .find(|it| (it.account, it.amount.currency) == (LedgerAccount::Bank, self.currency));
        self.booked_cents = own.map_or(0, |balance| balance.amount.cents);
    }
}

/// What an account moved by after one day, up to and including another. It is read from the events up to a position,
/// since the journal of those days can still change when this month is closed.
fn moved_between(
    facts: &Facts,
    of: &Statement,
    (after, last): (Date, Date),
    through: Position,
) -> Result<i64> {
    let mut cents = 0;
    for member in facts.stream(&book::account_subject(&of.account, of.currency))?.of() {
        if let (
            event,
            BookEvent::BankDayMoved { on, amount } | BookEvent::BankBalanceAdjusted { on, amount, .. },
        ) = member?
            && event.position <= through
            && (after < *on && *on <= last)
        {
            cents += amount.cents;
        }
    }
    Ok(cents)
}
