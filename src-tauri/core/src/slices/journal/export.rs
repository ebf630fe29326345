//! The journal for people and for the general ledger: a page at a time, as a table, or as a DATEV batch.

use super::{
    accounts::Chart,
    datev::Batch,
    entry::{Entry, EntryKind},
    periods::Closings,
    reading::{EntryFilter, Journal},
    totals::DayTotal,
};
use crate::{
    domain::SubjectIds,
    sheets::{TableWriter, Value},
    slice::{Office, Operation, Progress},
};
use engine::{Currency, Date, Money, Period, Position, Result, Settings, Tag, off_thread};
use serde::{Deserialize, Serialize};
use std::path::Path;

const ENTRIES_PER_READ: usize = 16_384;

pub const ENTRY_HEADERS: [&str; 16] = [
    "number",
    "date",
    "debit",
    "credit",
    "amount",
    "currency",
    "policy",
    "text",
    "kind",
    "belongs_on",
    "subject",
    "event",
    "statement",
    "tax_country",
    "tax_product",
    "entries",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, specta::Type)]
#[serde(rename_all = "snake_case")]
pub enum JournalFormat {
    /// xlsx if the name ends so, and otherwise CSV.
    #[default]
    Table,
    Datev,
}

#[derive(Clone, Debug, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct JournalExport {
    pub filter: EntryFilter,
    /// One row for all of a day's entries that have the same accounts and kind.
    pub by_day: bool,
    pub format: JournalFormat,
}

/// An entry, or the sum of a day's, under the names of the insurer's chart.
#[derive(Clone, Debug, PartialEq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct JournalRow {
    /// A sum has the number of its first entry.
    pub number: i64,
    pub date: Date,
    pub debit: String,
    pub credit: String,
    pub amount_cents: i64,
    pub currency: Currency,
    pub policy: Option<String>,
    pub text: String,
    pub kind: EntryKind,
    /// The day to which it belongs, if that day's month was closed when it became known.
    pub belongs_on: Option<Date>,
    /// On whose timeline its event stands, and that event's position.
    pub subject: Option<Tag>,
    pub event: Option<Position>,
    /// The import of the bank's file that showed it.
    pub statement: Option<Tag>,
    pub tax_country: Option<String>,
    pub tax_product: Option<String>,
    /// How many entries it stands for.
    pub entries: i64,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
pub struct JournalPage {
    pub rows: Vec<JournalRow>,
    pub next: Option<i64>,
}

fn filled(text: String) -> Option<String> {
    (!text.is_empty()).then_some(text)
}

impl JournalRow {
    fn of(entry: Entry, chart: Chart) -> Self {
        Self {
            number: entry.number,
            date: entry.date,
            debit: chart.name(entry.debit),
            credit: chart.name(entry.credit),
            amount_cents: entry.amount.cents,
            currency: entry.amount.currency,
            policy: filled(entry.policy),
            text: entry.text,
            kind: entry.kind,
            belongs_on: entry.belongs_on,
            subject: Some(entry.subject),
            event: Some(entry.position),
            statement: entry.statement,
            tax_country: filled(entry.tax.country),
            tax_product: filled(entry.tax.product),
            entries: 1,
        }
    }

    fn of_day((key, sum): DayTotal, chart: Chart) -> Self {
        let late = if key.late { " (for a closed month)" } else { "" };
        Self {
            number: sum.first_number,
            date: key.date,
            debit: chart.name(key.debit),
            credit: chart.name(key.credit),
            amount_cents: sum.cents,
            currency: key.currency,
            policy: None,
            text: format!("{}{late}", key.kind.in_words()),
            kind: key.kind,
            belongs_on: None,
            subject: None,
            event: None,
            statement: None,
            tax_country: filled(key.tax.country),
            tax_product: filled(key.tax.product),
            entries: sum.count,
        }
    }

    pub fn amount(&self) -> Money {
        Money::new(self.amount_cents, self.currency)
    }

    /// Under [`ENTRY_HEADERS`].
    pub fn cells(&self) -> [Value<'_>; ENTRY_HEADERS.len()] {
        [
            self.number.into(),
            self.date.into(),
            self.debit.as_str().into(),
            self.credit.as_str().into(),
            self.amount().into(),
            self.currency.code().into(),
            self.policy.as_deref().into(),
            self.text.as_str().into(),
            <&str>::from(self.kind).into(),
            self.belongs_on.into(),
            self.subject.as_ref().map(Tag::id).into(),
            self.event.into(),
            self.statement.as_ref().map(Tag::id).into(),
            self.tax_country.as_deref().into(),
            self.tax_product.as_deref().into(),
            self.entries.into(),
        ]
    }
}

impl Journal {
    /// Hands the rows to `take` a part at a time, on a thread of its own, while the next part is read. It gives back
    /// what they were written to, and their count.
    pub async fn write<W: Send + 'static>(
        &mut self,
        export: &JournalExport,
        settings: &Settings,
        mut to: W,
        take: fn(&mut W, &JournalRow) -> Result<()>,
        progress: Progress<'_>,
    ) -> Result<(W, u64)> {
        let (filter, chart) = (&export.filter, Chart(settings));
        let (days, (mut after, last)) = (self.days(filter).await?, self.numbers(filter).await?);
        let all = if export.by_day {
            days.len() as u64
        } else {
            days.iter().map(|(_, sum)| sum.count as u64).sum()
        };
        let mut rows = Vec::new();
        if export.by_day {
            (rows, after) = (days.into_iter().map(|day| JournalRow::of_day(day, chart)).collect(), last);
        }
        let mut written = 0;
        while after < last || !rows.is_empty() {
            written += rows.len() as u64;
            let writing = off_thread(move || rows.iter().try_for_each(|row| take(&mut to, row)).map(|()| to));
            let (back, entries) =
                tokio::join!(writing, self.entries(filter, (after, last), ENTRIES_PER_READ));
            let entries = entries?;
            after = entries.last().map_or(last, |entry| entry.number);
            (to, rows) = (back?, entries.into_iter().map(|entry| JournalRow::of(entry, chart)).collect());
            progress(written, Some(all));
        }
        Ok((to, written))
    }
}

impl Office {
    /// The journal with all that can still change these days booked.
    pub(crate) async fn journal_through(&self, last_day: Date, progress: Progress<'_>) -> Result<Journal> {
        self.allow(Operation::SeeReports)?;
        let head = self.store().head().await?.position;
        let closed_at = self.executor.view(Closings::of).await?.closed_at(Period::of(last_day));
        self.keep_journal_through(closed_at.unwrap_or(head), progress).await?;
        Journal::open(self.store()).await
    }

    /// The entries after a number, in order.
    pub async fn journal(
        &self,
        filter: &EntryFilter,
        after: Option<i64>,
        limit: usize,
    ) -> Result<JournalPage> {
        let settings = self.executor.context().await?.settings;
        let mut journal = self.journal_through(filter.to, &|_, _| ()).await?;
        let (first, last) = journal.numbers(filter).await?;
        let entries = journal.entries(filter, (first.max(after.unwrap_or(0)), last), limit).await?;
        let next = entries.last().map(|entry| entry.number).filter(|number| *number < last);
        Ok(JournalPage {
            rows: entries.into_iter().map(|it| JournalRow::of(it, Chart(&settings))).collect(),
            next,
        })
    }

    /// Every row in order, to whatever `take` writes to.
    pub async fn write_journal<W: Send + 'static>(
        &self,
        export: &JournalExport,
        to: W,
        take: fn(&mut W, &JournalRow) -> Result<()>,
        progress: Progress<'_>,
    ) -> Result<(W, u64)> {
        let settings = self.executor.context().await?.settings;
        let mut journal = self.journal_through(export.filter.to, progress).await?;
        journal.write(export, &settings, to, take, progress).await
    }

    /// Gives the number of rows.
    pub async fn export_journal(
        &self,
        export: &JournalExport,
        path: &Path,
        progress: Progress<'_>,
    ) -> Result<u64> {
        let (context, closings) = (self.executor.context().await?, self.executor.view(Closings::of).await?);
        let (mut journal, settings) =
            (self.journal_through(export.filter.to, progress).await?, &context.settings);
        if export.format == JournalFormat::Table {
            let table = TableWriter::create(path, "Journal", &ENTRY_HEADERS)?;
            let (table, rows) = journal
                .write(export, settings, table, |table, row| table.row(&row.cells()), progress)
                .await?;
            return off_thread(|| table.finish()).await.map(|()| rows);
        }
        let is_closed = closings.closed_at(Period::of(export.filter.to)).is_some();
        let batch = Batch::create(path, export, &journal.days(&export.filter).await?, &context, is_closed)?;
        let (batch, _) = journal.write(export, settings, batch, Batch::booking, progress).await?;
        off_thread(|| batch.finish()).await
    }
}
