//! Reading the journal and its totals, as they were at one moment.

use super::{
    accounts::LedgerAccount,
    entry::{Entry, EntryKind, as_text, field, parse_rows},
    keeping::Cursor,
    periods::AccountBalance,
    totals::{DayKey, DayTotal, balances, day_text, read_days},
};
use engine::{
    Currency, Date, Money, Period, Result, Tag,
    store::{
        Store,
        sql::{Connection, Value},
    },
};
use serde::{Deserialize, Serialize};

/// A choice of entries, which is always a choice of whole daily totals. A field that is `None` matches all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct EntryFilter {
    pub from: Option<Date>,
    pub to: Date,
    /// On either side.
    pub account: Option<LedgerAccount>,
    pub kind: Option<EntryKind>,
    pub currency: Option<Currency>,
    /// Of tax entries. The empty text chooses those that have none.
    pub country: Option<String>,
    pub product: Option<String>,
    /// Only those that belong to a closed month.
    pub late: bool,
}

impl EntryFilter {
    pub fn months(first: Period, last: Period) -> Self {
        let (account, kind, currency, country, product, late) = Default::default();
        Self { from: Some(first.day(1)), to: last.day(31), account, kind, currency, country, product, late }
    }

    pub fn matches(&self, key: &DayKey) -> bool {
        (self.from <= Some(key.date) && key.date <= self.to)
            && self.account.is_none_or(|account| key.debit == account || key.credit == account)
            && self.kind.is_none_or(|kind| kind == key.kind)
            && self.currency.is_none_or(|currency| currency == key.currency)
            && self.country.as_ref().is_none_or(|country| *country == key.tax.country)
            && self.product.as_ref().is_none_or(|product| *product == key.tax.product)
            && (key.late || !self.late)
    }

    /// The same in SQL, with its values from `$3` on.
    fn condition(&self) -> (String, Vec<String>) {
        let conditions = [
            ("day >= $", self.from.map(|day| day.to_string())),
            ("day <= $", Some(self.to.to_string())),
            ("$ IN (debit, credit)", self.account.map(String::from)),
            ("kind = $", self.kind.map(|kind| <&str>::from(kind).into())),
            ("currency = $", self.currency.map(|currency| currency.to_string())),
            ("country = $", self.country.clone()),
            ("product = $", self.product.clone()),
            ("belongs_on <> $", self.late.then(String::new)),
        ];
        let given = conditions.into_iter().filter_map(|(sql, value)| Some((sql, value?)));
        let (sql, values): (Vec<_>, _) =
            given.zip(3..).map(|((sql, value), nth)| (sql.replace('$', &format!("${nth}")), value)).unzip();
        (sql.join(" AND "), values)
    }
}

/// What was open at the end of a month.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ItemFilter {
    pub account: LedgerAccount,
    pub period: Period,
    pub currency: Currency,
    /// Items with no due day come before all others. They are left out if this is given, and alone if `due_to` is not.
    pub due_from: Option<Date>,
    pub due_to: Option<Date>,
}

impl ItemFilter {
    pub fn matches(&self, due_on: Option<Date>) -> bool {
        (self.due_from..=self.due_to).contains(&due_on)
    }
}

/// An unpaid premium, an unmatched receipt, or with no due day, the rest of a policy's balance.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub due_on: Option<Date>,
    pub subject: Tag,
    pub amount: Money,
}

pub struct Journal {
    pub(super) connection: Connection,
    pub cursor: Cursor,
}

impl Journal {
    pub async fn open(store: &Store) -> Result<Self> {
        let mut connection = store.database().snapshot().await?;
        Ok(Self { cursor: Cursor::read(&mut connection).await?, connection })
    }

    pub async fn days(&mut self, filter: &EntryFilter) -> Result<Vec<DayTotal>> {
        let mut days = read_days(&mut self.connection, filter.from, filter.to).await?;
        days.retain(|(key, _)| filter.matches(key));
        Ok(days)
    }

    pub async fn first_month(&mut self) -> Result<Option<Period>> {
        Ok(self
            .connection
            .fetch_text("SELECT min(day) FROM journal_days", &[])
            .await?
            .parse()
            .ok()
            .map(Period::of))
    }

    /// The numbers after which, and up to which, all that match lie.
    pub async fn numbers(&mut self, filter: &EntryFilter) -> Result<(i64, i64)> {
        let days = self.days(filter).await?;
        let sums = || days.iter().map(|(_, sum)| sum);
        let first = sums().map(|sum| sum.first_number - 1).min();
        Ok(first.zip(sums().map(|sum| sum.last_number).max()).unwrap_or_default())
    }

    pub async fn entries(
        &mut self,
        filter: &EntryFilter,
        numbers: (i64, i64),
        limit: usize,
    ) -> Result<Vec<Entry>> {
        let (condition, texts) = filter.condition();
        let values = [Value::Int(numbers.0), Value::Int(numbers.1)]
            .into_iter()
            .chain(texts.iter().map(|it| Value::Text(it)));
        let condition = format!("number > $1 AND number <= $2 AND {condition}");
        Entry::read(&mut self.connection, &condition, &Vec::from_iter(values), limit).await
    }

    /// At the end of a day. Entries that belong to closed months count up to `late_through`.
    pub async fn balances(&mut self, day: Date, late_through: Date) -> Result<Vec<AccountBalance>> {
        let sql = format!(
            "SELECT {} FROM (SELECT debit, credit, currency, sum(cents) AS cents FROM journal_days \
             WHERE day <= $2 AND (day <= $1 OR late = 1) GROUP BY debit, credit, currency) AS sums",
            as_text("debit, credit, cents, currency")
        );
        let (day, late_through) = (day.to_string(), day.max(late_through).to_string());
        let text = self.connection.fetch_text(&sql, &[Value::Text(&day), Value::Text(&late_through)]).await?;
        parse_rows(&text, |row| Some((field(row)?, field(row)?, Money::new(field(row)?, field(row)?))))
            .map(balances)
    }

    /// What was open on an account at the end of a month, by due day.
    pub async fn ages(
        &mut self,
        account: LedgerAccount,
        period: Period,
    ) -> Result<Vec<(Option<Date>, Money)>> {
        let sql = format!(
            "SELECT {} FROM (SELECT due_on, currency, sum(cents) AS cents FROM journal_ages \
             WHERE account = $1 AND period <= $2 GROUP BY due_on, currency) AS sums WHERE cents <> 0",
            as_text("due_on, cents, currency")
        );
        let (account, period) = (account.to_string(), period.to_string());
        let text = self.connection.fetch_text(&sql, &[Value::Text(&account), Value::Text(&period)]).await?;
        parse_rows(&text, |row| Some((field(row), Money::new(field(row)?, field(row)?))))
    }

    /// In order of due day and subject, after the item that has these two.
    pub async fn items(
        &mut self,
        filter: &ItemFilter,
        after: Option<&(Option<Date>, Tag)>,
        limit: usize,
    ) -> Result<Vec<Item>> {
        let sql = format!(
            "SELECT {} FROM (SELECT due_on, subject, sum(cents) AS cents FROM journal_items \
             WHERE account = $1 AND (due_on, subject) > ($2, $3) AND due_on <= $4 AND currency = $5 AND period <= $6 \
             GROUP BY due_on, subject HAVING sum(cents) <> 0 ORDER BY due_on, subject LIMIT {limit}) AS page",
            as_text("due_on, subject, cents")
        );
        let (due_from, subject) =
            after.map_or((filter.due_from, ""), |(day, subject)| (*day, subject.as_str()));
        let texts = [
            filter.account.to_string(),
            day_text(due_from),
            subject.into(),
            day_text(filter.due_to),
            filter.currency.to_string(),
            filter.period.to_string(),
        ];
        let text = self.connection.fetch_text(&sql, &texts.each_ref().map(|it| Value::Text(it))).await?;
        let mut items = parse_rows(&text, |row| {
            let (due_on, subject) = (field(row), row.next()?.into());
            Some(Item { due_on, subject, amount: Money::new(field(row)?, filter.currency) })
        })?;
        items.sort_by(|one, other| (one.due_on, &one.subject).cmp(&(other.due_on, &other.subject)));
        Ok(items)
    }
}
