//! A month's figures. Each carries the choice of rows that add up to it.

use super::statements::Stated;
use crate::{
    domain::KnownRestores,
    slices::journal::{AccountBalance, DayTotal, EntryFilter, EntryKind, ItemFilter, LedgerAccount},
};
use chrono::TimeDelta;
use engine::{Currency, Date, Money, Period, Settings, Tag, day_in_words};
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// Days since a premium was due, or a receipt was booked, at the month's end.
const AGES: [(&str, i64, i64); 5] = [
    ("Up to 30 days", 0, 30),
    ("31 to 60 days", 31, 60),
    ("61 to 90 days", 61, 90),
    ("91 to 180 days", 91, 180),
    ("Over 180 days", 181, 100_000),
];

#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(tag = "of", rename_all = "camelCase")]
pub enum SumRows {
    Entries { filter: EntryFilter },
    Items { filter: ItemFilter },
}

#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Summed {
    pub label: String,
    pub cents: i64,
    /// How many entries, where it is a sum of the month's.
    pub count: Option<i64>,
    pub rows: SumRows,
}

/// The opening balance and the lines add up to the closing one. Above zero is a debit.
#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct RollForward {
    pub account: LedgerAccount,
    pub title: String,
    pub opening: Summed,
    pub lines: Vec<Summed>,
    pub closing: Summed,
}

/// The bank's last statement up to the month's end, beside the journal's balance of that day.
#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct BankCheck {
    pub statement: String,
    pub import: Tag,
    pub on: Date,
    pub stated_cents: i64,
    pub unexplained_cents: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct TaxLine {
    pub country: Option<String>,
    pub product: Option<String>,
    /// With the tax in it, and less credits.
    pub premium_cents: i64,
    pub tax: Summed,
}

#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct MonthFigures {
    pub currency: Currency,
    pub receivables: RollForward,
    /// Where the opening balances come from.
    pub opening_source: String,
    /// Unpaid premiums by age.
    pub debt: Vec<Summed>,
    /// Charges, credits and refunds that are in no premium. With the debt it adds up to the closing receivables.
    pub rest: Summed,
    pub bank: RollForward,
    pub bank_check: Option<BankCheck>,
    /// By age, leaving out ages that have none.
    pub unmatched: Vec<Summed>,
    pub transit: Vec<RollForward>,
    pub tax: Vec<TaxLine>,
    /// Every other account that has a balance or an entry.
    pub others: Vec<RollForward>,
    /// Booked in this month because their own was closed. Its amount is what they add to the receivables.
    pub late: Summed,
}

/// All that was read for a month.
pub(super) struct Books {
    pub period: Period,
    pub first_month: Option<Period>,
    pub opening: Vec<AccountBalance>,
    pub closing: Vec<AccountBalance>,
    pub days: Vec<DayTotal>,
    pub debts: Vec<(Option<Date>, Money)>,
    pub unmatched: Vec<(Option<Date>, Money)>,
    pub stated: Vec<Stated>,
}

impl Books {
    pub fn figures(&self, settings: &Settings) -> Vec<MonthFigures> {
        let carried = self.opening.iter().map(|it| (it.amount.currency, it.account));
        let moved =
            self.days.iter().flat_map(|(key, _)| [(key.currency, key.debit), (key.currency, key.credit)]);
        let mut accounts: BTreeMap<Currency, BTreeSet<LedgerAccount>> = BTreeMap::new();
        carried
            .chain(moved)
            .for_each(|(currency, account)| _ = accounts.entry(currency).or_default().insert(account));
        self.stated.iter().for_each(|stated| _ = accounts.entry(stated.currency).or_default());
        let figures = |(currency, accounts)| InCurrency { books: self, currency }.figures(accounts, settings);
        accounts.into_iter().map(figures).collect()
    }
}

struct InCurrency<'a> {
    books: &'a Books,
    currency: Currency,
}

impl InCurrency<'_> {
    fn figures(&self, accounts: BTreeSet<LedgerAccount>, settings: &Settings) -> MonthFigures {
        use LedgerAccount::*;
        let Self { books, currency } = *self;
        let (transit, others) = (accounts.into_iter().filter(|it| !matches!(it, Receivable | Bank)))
            .map(|account| self.roll_forward(account))
            .partition(|it| matches!(it.account, Transit(_)));
        let check = |stated: &Stated| BankCheck {
            statement: stated.name.clone(),
            import: stated.import.clone(),
            on: stated.on,
            stated_cents: stated.cents,
            unexplained_cents: stated.cents - stated.booked_cents,
        };
        let mut unmatched = self.by_age(Unmatched, &books.unmatched);
        unmatched.retain(|age| age.cents != 0);
        let rest = self.items(Receivable, books.period, None, None);
        MonthFigures {
            currency,
            receivables: self.roll_forward(Receivable),
            opening_source: self.opening_source(settings),
            debt: self.by_age(Receivable, &books.debts),
            rest: self.of_items("Charges, credits and refunds in no premium", rest, &books.debts),
            bank: self.roll_forward(Bank),
            bank_check: books.stated.iter().find(|it| it.currency == currency).map(check),
            unmatched,
            transit,
            tax: self.tax(),
            others,
            late: self.of_entries(
                "Belongs to a closed month",
                Receivable,
                EntryFilter { late: true, ..self.month() },
            ),
        }
    }

    fn opening_source(&self, settings: &Settings) -> String {
        let (period, eve) = (self.books.period, day_in_words(self.books.period.plus(-1).day(31)));
        let older = if settings.began_without_accounts() {
            ", among them those that Owed 0.1.0 recorded"
        } else {
            ""
        };
        match self.books.first_month.filter(|first| *first < period) {
            Some(_) => format!("The opening balances are the sum of the store's events up to {eve}{older}."),
            None => {
                "Nothing was booked before this month. Owed takes over no balance from another system.".into()
            }
        }
    }

    fn month(&self) -> EntryFilter {
        EntryFilter {
            currency: Some(self.currency),
            ..EntryFilter::months(self.books.period, self.books.period)
        }
    }

    /// What the chosen entries add to an account.
    fn of_entries(&self, label: &str, account: LedgerAccount, filter: EntryFilter) -> Summed {
        let (mut cents, mut count) = (0, 0);
        for (key, sum) in self.books.days.iter().filter(|(key, _)| filter.matches(key)) {
            cents += sum.cents * (i64::from(key.debit == account) - i64::from(key.credit == account));
            count += sum.count;
        }
        Summed { label: label.into(), cents, count: Some(count), rows: SumRows::Entries { filter } }
    }

    fn items(
        &self,
        account: LedgerAccount,
        period: Period,
        due_from: Option<Date>,
        due_to: Option<Date>,
    ) -> ItemFilter {
        ItemFilter { account, period, currency: self.currency, due_from, due_to }
    }

    fn of_items(&self, label: &str, filter: ItemFilter, open: &[(Option<Date>, Money)]) -> Summed {
        let chosen = open
            .iter()
            .filter(|(due_on, amount)| amount.currency == self.currency && filter.matches(*due_on));
        let cents = chosen.map(|(_, amount)| amount.cents).sum();
        Summed { label: label.into(), cents, count: None, rows: SumRows::Items { filter } }
    }

    fn by_age(&self, account: LedgerAccount, open: &[(Option<Date>, Money)]) -> Vec<Summed> {
        let period = self.books.period;
        let back = |days| Some(period.day(31) - TimeDelta::days(days));
        let age = |(label, least, most)| {
            self.of_items(label, self.items(account, period, back(most), back(least)), open)
        };
        AGES.map(age).into()
    }

    fn roll_forward(&self, account: LedgerAccount) -> RollForward {
        let (period, own) = (self.books.period, EntryFilter { account: Some(account), ..self.month() });
        let balance = |label: &str, balances: &[AccountBalance], period: Period| {
            let found =
                balances.iter().find(|it| (it.account, it.amount.currency) == (account, self.currency));
            let rows = match account {
                LedgerAccount::Receivable | LedgerAccount::Unmatched => {
                    SumRows::Items { filter: self.items(account, period, None, Some(period.day(31))) }
                }
                _ => {
                    SumRows::Entries { filter: EntryFilter { from: None, to: period.day(31), ..own.clone() } }
                }
            };
            Summed { label: label.into(), cents: found.map_or(0, |it| it.amount.cents), count: None, rows }
        };
        let kinds = BTreeSet::from_iter(
            self.books.days.iter().filter(|(key, _)| own.matches(key)).map(|(key, _)| key.kind),
        );
        let line = |kind: EntryKind| {
            self.of_entries(kind.in_words(), account, EntryFilter { kind: Some(kind), ..own.clone() })
        };
        RollForward {
            account,
            title: account.in_words(),
            opening: balance("Opening balance", &self.books.opening, period.plus(-1)),
            lines: kinds.into_iter().map(line).collect(),
            closing: balance("Closing balance", &self.books.closing, period),
        }
    }

    fn tax(&self) -> Vec<TaxLine> {
        let all =
            EntryFilter { kind: Some(EntryKind::Tax), account: Some(LedgerAccount::Tax), ..self.month() };
        let mut groups = BTreeMap::<_, (i64, i64, i64)>::new();
        for (key, sum) in self.books.days.iter().filter(|(key, _)| all.matches(key)) {
            let (count, cents, premium) = groups.entry((&key.tax.country, &key.tax.product)).or_default();
            *cents += if key.credit == LedgerAccount::Tax { sum.cents } else { -sum.cents };
            (*count, *premium) = (*count + sum.count, *premium + sum.taxed_cents);
        }
        let line = |((country, product), (count, cents, premium_cents)): ((&String, &String), _)| {
            let filter =
                EntryFilter { country: Some(country.clone()), product: Some(product.clone()), ..all.clone() };
            let [country, product] =
                [country, product].map(|it| Some(it.clone()).filter(|it| !it.is_empty()));
            let label = format!(
                "{}, {}",
                country.as_deref().unwrap_or("No country"),
                product.as_deref().unwrap_or("no product")
            );
            let tax = Summed { label, cents, count: Some(count), rows: SumRows::Entries { filter } };
            TaxLine { country, product, premium_cents, tax }
        };
        groups.into_iter().map(line).collect()
    }
}
