//! What the bank itself says that the account held.

use crate::{
    payments::bank::book::{self, BookEvent, Statement},
    slices::journal::{AccountBalance, LedgerAccount},
};
use chrono::Days;
use engine::{Currency, Date, Facts, Period, Position, Result, Tag, add_business_days};
use std::collections::BTreeMap;

/// The closing balance of the last statement up to a month's end, added up over the accounts in one currency.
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
        let (last_day, mut by_account) = (period.day(31), BTreeMap::new());
        for latest in known.iter().filter(|(closing, ..)| closing.on <= last_day) {
            by_account.insert((latest.1.currency, &latest.1.account), latest);
        }
        let (last_business_day, mut stated) =
            (add_business_days(last_day + Days::new(1), -1), Vec::<Self>::new());
        let mut latest = Vec::from_iter(by_account.into_values());
        latest.sort_by_key(|(closing, statement, _)| (statement.currency, closing.on));
        for &(closing, statement, import) in latest {
            let currency = statement.currency;
            let others = stated.pop_if(|other| other.currency == currency).map_or(0, |other| other.cents);
            stated.push(Self {
                currency,
                on: closing.on,
                cents: others + closing.amount.cents,
                name: statement.in_words(),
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
