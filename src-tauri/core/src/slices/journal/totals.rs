//! Running totals beside the journal, so that no figure of a month needs a scan of its entries.

use super::{
    accounts::LedgerAccount,
    entry::{Entry, EntryKind, TaxGroup, as_text, field, parse_rows, texts},
    periods::AccountBalance,
};
use engine::{
    Currency, Date, Map, Money, Period, Result, Tag,
    store::{
        Column,
        sql::{Connection, Value},
    },
};
use std::collections::BTreeMap;

/// What the entries of one total have in common.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DayKey {
    pub date: Date,
    pub debit: LedgerAccount,
    pub credit: LedgerAccount,
    pub kind: EntryKind,
    pub currency: Currency,
    pub tax: TaxGroup,
    /// They belong to a closed month.
    pub late: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DaySum {
    pub count: i64,
    pub cents: i64,
    pub taxed_cents: i64,
    /// Its entries lie between these numbers, among others.
    pub first_number: i64,
    pub last_number: i64,
}

impl DaySum {
    pub(super) fn add(&mut self, other: &Self) {
        self.count += other.count;
        self.cents += other.cents;
        self.taxed_cents += other.taxed_cents;
        self.first_number = self.first_number.min(other.first_number);
        self.last_number = self.last_number.max(other.last_number);
    }
}

pub type DayTotal = (DayKey, DaySum);

/// An account, a due day if there is one, a currency, and the month from whose end on a change counts.
pub(super) type AgeKey = (LedgerAccount, Option<Date>, Currency, Period);

#[derive(Default)]
pub(super) struct Totals {
    pub days: BTreeMap<DayKey, DaySum>,
    /// What stays open over a month's end: a premium, a receipt, or the rest of a policy's balance. One that is settled
    /// within its month adds up to nothing and is not stored.
    pub items: Map<(AgeKey, Tag), i64>,
}

const DAY_KEY: &str = "day, debit, credit, kind, currency, country, product, late";
const DAY_SUM: &str = "count, cents, taxed_cents, first_number, last_number";

/// The empty text stands for no day.
pub(super) fn day_text(day: Option<Date>) -> String {
    day.map(|day| day.to_string()).unwrap_or_default()
}

impl Totals {
    pub fn count(&mut self, entry: &Entry) {
        let Entry { number, date, debit, credit, kind, amount, taxed_cents, .. } = *entry;
        let (tax, late) = (entry.tax.clone(), entry.belongs_on.is_some());
        let sum =
            DaySum { count: 1, cents: amount.cents, taxed_cents, first_number: number, last_number: number };
        self.add_day(DayKey { date, debit, credit, kind, currency: amount.currency, tax, late }, sum);
    }

    pub fn add_day(&mut self, key: DayKey, sum: DaySum) {
        self.days.entry(key).and_modify(|known| known.add(&sum)).or_insert(sum);
    }

    pub fn item(
        &mut self,
        account: LedgerAccount,
        due_on: Option<Date>,
        subject: &Tag,
        day: Date,
        amount: Money,
    ) {
        let key = (account, due_on, amount.currency, Period::of(day));
        *self.items.entry((key, subject.clone())).or_default() += amount.cents;
    }

    pub fn ages(&self) -> BTreeMap<AgeKey, i64> {
        let mut ages = BTreeMap::new();
        self.items.iter().for_each(|((key, _), cents)| *ages.entry(*key).or_default() += cents);
        ages
    }

    pub async fn write(&self, connection: &mut Connection) -> Result<()> {
        self.write_days(connection).await?;
        let mut items: Vec<_> = self.items.iter().filter(|(_, cents)| **cents != 0).collect();
        items.sort_unstable();
        let subjects = items.iter().map(|((_, subject), _)| subject.as_str()).collect();
        let items = Vec::from_iter(items.iter().map(|((key, _), cents)| (*key, **cents)));
        add_up(connection, "journal_items", &items, subjects).await?;
        let ages = Vec::from_iter(self.ages().into_iter().filter(|(_, cents)| *cents != 0));
        add_up(connection, "journal_ages", &ages, vec![""; ages.len()]).await
    }

    async fn write_days(&self, connection: &mut Connection) -> Result<()> {
        let written = |of: fn(&DayKey) -> String| Vec::from_iter(self.days.keys().map(of));
        let text = |of: fn(&DayKey) -> &str| Column::Text(self.days.keys().map(of).collect());
        let numbers = |of: fn(&DaySum) -> i64| Column::Int(self.days.values().map(of).collect());
        let (days, debits) = (written(|it| it.date.to_string()), written(|it| it.debit.to_string()));
        let credits = written(|it| it.credit.to_string());
        let columns = [
            texts(&days),
            texts(&debits),
            texts(&credits),
            text(|it| it.kind.into()),
            text(|it| it.currency.code()),
            text(|it| &it.tax.country),
            text(|it| &it.tax.product),
            Column::Int(self.days.keys().map(|it| it.late.into()).collect()),
            numbers(|it| it.count),
            numbers(|it| it.cents),
            numbers(|it| it.taxed_cents),
            numbers(|it| it.first_number),
            numbers(|it| it.last_number),
        ];
        let sql = format!(
            "INSERT INTO journal_days ({DAY_KEY}, {DAY_SUM}) {{rows}} ON CONFLICT ({DAY_KEY}) DO UPDATE SET \
             count = journal_days.count + excluded.count, cents = journal_days.cents + excluded.cents, \
             taxed_cents = journal_days.taxed_cents + excluded.taxed_cents, last_number = excluded.last_number"
        );
        connection.over_rows(&sql, &columns).await.map(drop)
    }
}

/// Adds to the rows of `journal_items` or `journal_ages`, and removes those that come to nothing.
async fn add_up(
    connection: &mut Connection,
    table: &str,
    rows: &[(AgeKey, i64)],
    subjects: Vec<&str>,
) -> Result<()> {
    const KEY: &str = "account, due_on, subject, currency, period";
    let written = |of: fn(&AgeKey) -> String| Vec::from_iter(rows.iter().map(|(key, _)| of(key)));
    let (accounts, days) = (written(|key| key.0.to_string()), written(|key| day_text(key.1)));
    let (currencies, periods) = (written(|key| key.2.to_string()), written(|key| key.3.to_string()));
    let columns = [
        Column::Int(rows.iter().map(|(_, cents)| *cents).collect()),
        texts(&accounts),
        texts(&days),
        Column::Text(subjects),
        texts(&currencies),
        texts(&periods),
    ];
    let add = format!(
        "INSERT INTO {table} (cents, {KEY}) {{rows}} ON CONFLICT ({KEY}) DO UPDATE SET cents = {table}.cents + excluded.cents"
    );
    connection.over_rows(&add, &columns).await?;
    // An index holds just these rows.
    connection.execute(&format!("DELETE FROM {table} WHERE cents = 0"), &[]).await.map(drop)
}

/// The totals of the days from one to another, in order.
pub(super) async fn read_days(
    connection: &mut Connection,
    from: Option<Date>,
    to: Date,
) -> Result<Vec<DayTotal>> {
    let sql = format!(
        "SELECT {} FROM journal_days WHERE day >= $1 AND day <= $2",
        as_text(&format!("{DAY_KEY}, {DAY_SUM}"))
    );
    let (from, to) = (day_text(from), to.to_string());
    let text = connection.fetch_text(&sql, &[Value::Text(&from), Value::Text(&to)]).await?;
    let mut days = parse_rows(&text, |row| {
        let key = DayKey {
            date: field(row)?,
            debit: field(row)?,
            credit: field(row)?,
            kind: field(row)?,
            currency: field(row)?,
            tax: TaxGroup { country: field(row)?, product: field(row)? },
            late: row.next()? == "1",
        };
        let (count, cents, taxed_cents) = (field(row)?, field(row)?, field(row)?);
        Some((key, DaySum { count, cents, taxed_cents, first_number: field(row)?, last_number: field(row)? }))
    })?;
    days.sort_by(|one, other| one.0.cmp(&other.0));
    Ok(days)
}

/// What amounts moved from one account to another add up to. Accounts that come to nothing are left out.
pub fn balances(
    moved: impl IntoIterator<Item = (LedgerAccount, LedgerAccount, Money)>,
) -> Vec<AccountBalance> {
    let mut sums: BTreeMap<_, i64> = BTreeMap::new();
    for (debit, credit, Money { cents, currency }) in moved {
        *sums.entry((currency, debit)).or_default() += cents;
        *sums.entry((currency, credit)).or_default() -= cents;
    }
    let left = sums.into_iter().filter(|(_, cents)| *cents != 0);
    left.map(|((currency, account), cents)| AccountBalance { account, amount: Money::new(cents, currency) })
        .collect()
}
