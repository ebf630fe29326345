//! One workbook for the auditor: a month's figures and every row behind them, all as of one moment.

use super::{
    MonthEnd,
    figures::{MonthFigures, RollForward, SumRows, Summed},
    items::{ITEM_HEADERS, write_items},
};
use crate::{
    domain::CREDITOR_NAME,
    sheets::{TableWriter, Value},
    slice::{Office, Progress},
    slices::journal::{Chart, ENTRY_HEADERS, EntryFilter, JournalExport, JournalFormat, LedgerAccount},
};
use engine::{Money, Period, Result, Settings, month_in_words, off_thread, time_in_words};
use std::path::Path;

const LINE_HEADERS: [&str; 6] = ["account", "title", "line", "entries", "amount", "currency"];

struct Sheets<'a> {
    table: TableWriter,
    settings: &'a Settings,
}

impl Sheets<'_> {
    fn cover(&mut self, month: &MonthEnd, head: &str) -> Result<()> {
        let closed = month.closed.as_ref().map_or("No. Its figures can still change".into(), |closed| {
            format!("On {} by {}", time_in_words(self.settings.zone, closed.at), closed.by)
        });
        let about = [
            ("Insurer", self.settings.text(&CREDITOR_NAME).to_string()),
            ("Month", month_in_words(month.period)),
            ("Closed", closed),
            ("Signs", "Above zero is a debit, and below zero a credit".into()),
            ("The store's digest", head.into()),
        ];
        let opening = month.figures.first().map(|it| ("Opening balances", it.opening_source.clone()));
        let checks = month.checklist.iter().map(|it| (it.title, it.obstacle.clone().unwrap_or("Yes".into())));
        about
            .into_iter()
            .chain(opening)
            .chain(checks)
            .try_for_each(|(what, it)| self.table.row(&[what.into(), it.into()]))
    }

    fn line(&mut self, of: &RollForward, label: &str, count: Option<i64>, amount: Money) -> Result<()> {
        let account = Chart(self.settings).name(of.account).into();
        let currency = amount.currency.to_string().into();
        self.table.row(&[
            account,
            of.title.as_str().into(),
            label.into(),
            count.into(),
            amount.into(),
            currency,
        ])
    }

    fn sums<'s>(
        &mut self,
        figures: &MonthFigures,
        of: &RollForward,
        sums: impl IntoIterator<Item = &'s Summed>,
    ) -> Result<()> {
        sums.into_iter()
            .try_for_each(|it| self.line(of, &it.label, it.count, Money::new(it.cents, figures.currency)))
    }

    fn roll_forward(&mut self, figures: &MonthFigures, of: &RollForward) -> Result<()> {
        self.sums(figures, of, [&of.opening].into_iter().chain(&of.lines).chain([&of.closing]))
    }

    fn figures(&mut self, all: &[MonthFigures]) -> Result<()> {
        self.table.next_table("Receivables", &LINE_HEADERS)?;
        all.iter().try_for_each(|it| self.roll_forward(it, &it.receivables))?;
        self.table.next_table("Debt by age", &LINE_HEADERS)?;
        all.iter().try_for_each(|it| {
            self.sums(it, &it.receivables, it.debt.iter().chain([&it.rest, &it.receivables.closing]))
        })?;
        self.table.next_table("Bank", &LINE_HEADERS)?;
        for it in all {
            self.roll_forward(it, &it.bank)?;
            if let Some(check) = &it.bank_check {
                let money = |cents| Money::new(cents, it.currency);
                self.line(
                    &it.bank,
                    &format!("The bank's {}", check.statement),
                    None,
                    money(check.stated_cents),
                )?;
                self.line(&it.bank, "Unexplained", None, money(check.unexplained_cents))?;
            }
        }
        self.table.next_table("In transit", &LINE_HEADERS)?;
        all.iter().try_for_each(|it| it.transit.iter().try_for_each(|rail| self.roll_forward(it, rail)))?;
        self.table.next_table("Other accounts", &LINE_HEADERS)?;
        all.iter()
            .try_for_each(|it| it.others.iter().try_for_each(|account| self.roll_forward(it, account)))?;
        self.table.next_table("Tax", &["country", "product", "premium", "tax", "currency"])?;
        for (currency, line) in all.iter().flat_map(|it| it.tax.iter().map(|line| (it.currency, line))) {
            let [premium, tax] =
                [line.premium_cents, line.tax.cents].map(|it| Value::from(Money::new(it, currency)));
            let (country, product) = (line.country.as_deref().into(), line.product.as_deref().into());
            self.table.row(&[country, product, premium, tax, currency.code().into()])?;
        }
        Ok(())
    }
}

impl Office {
    pub async fn export_month_end(
        &self,
        period: Period,
        path: &Path,
        progress: Progress<'_>,
    ) -> Result<MonthEnd> {
        let (seen, mut journal) = self.see_whole_month(period, progress).await?;
        let (month, settings) = (seen.month, self.executor.context().await?.settings);
        let table =
            TableWriter::create(path, "Month end", &["about the month", "what the store says of it"])?;
        let mut sheets = Sheets { table, settings: &settings };
        sheets.cover(&month, &self.store().head().await?.digest)?;
        sheets.figures(&month.figures)?;
        let mut table = sheets.table;
        for (title, account) in [
            ("Open receivables", LedgerAccount::Receivable),
            ("Unmatched receipts", LedgerAccount::Unmatched),
        ] {
            table.next_table(title, &ITEM_HEADERS)?;
            let accounts = month.figures.iter().flat_map(|it| it.others.iter().chain([&it.receivables]));
            for own in Vec::from_iter(accounts.filter(|it| it.account == account)) {
                if let SumRows::Items { filter } = &own.closing.rows {
                    table = write_items(&mut journal, filter, table, progress).await?.0;
                }
            }
        }
        for (title, by_day) in [("Journal by day", true), ("Journal", false)] {
            table.next_table(title, &ENTRY_HEADERS)?;
            let export = JournalExport {
                filter: EntryFilter::months(period, period),
                by_day,
                format: JournalFormat::Table,
            };
            table = journal
                .write(&export, &settings, table, |table, row| table.row(&row.cells()), progress)
                .await?
                .0;
        }
        off_thread(|| table.finish()).await.map(|()| month)
    }
}
