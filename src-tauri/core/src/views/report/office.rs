//! The period report, the rows behind its figures, and both as files.

use super::{
    PeriodReport, ReportRow, ReportRows,
    items::Items,
    lines::{Line, Section},
    view::View,
};
use crate::{
    sheets::{TableWriter, Value},
    slice::{Office, Operation, Progress},
    views::report,
};
use engine::{Money, Period, Position, Result, Tag, off_thread};
use serde::Deserialize;
use std::path::Path;

const FIGURE_HEADERS: [&str; 8] =
    ["period", "section", "line", "meaning", "part_of_total", "count", "amount", "currency"];
const ROW_HEADERS: [&str; 9] =
    ["period", "section", "line", "id", "policy_id", "holder", "amount", "currency", "cause"];

/// Which rows of a report.
#[derive(Clone, Copy, Debug, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ReportChoice {
    pub period: Period,
    /// The report's `head_position`, so that the rows are those that it counted. The present, if not given.
    pub as_of: Option<Position>,
    /// Every section, if not given. A page is of one section, and then of the premiums.
    #[specta(type = Option<String>)]
    pub section: Option<Section>,
    #[specta(type = Option<String>)]
    pub line: Option<Line>,
}

impl Office {
    pub async fn report(&self, period: Period) -> Result<PeriodReport> {
        self.allow(Operation::SeeReports)?;
        report::report(&self.executor, period).await
    }

    /// It reads the period in order of id until the page is full, so a rare line of a large book takes seconds.
    pub async fn report_rows(
        &self,
        choice: ReportChoice,
        after: Option<Tag>,
        limit: usize,
    ) -> Result<ReportRows> {
        let section = choice.section.unwrap_or(Section::Premiums);
        report::rows(&self.report_view(choice).await?, section, choice.line, after, limit).await
    }

    /// Writes the figures as they stand now.
    pub async fn export_report(&self, period: Period, path: &Path) -> Result<PeriodReport> {
        let report = self.report(period).await?;
        self.write_report(&report, path).await.map(|()| report)
    }

    /// Writes the figures of a report that was made earlier, as xlsx if the name ends so, and otherwise as CSV.
    pub async fn write_report(&self, report: &PeriodReport, path: &Path) -> Result<()> {
        self.allow(Operation::SeeReports)?;
        let period = report.period;
        let mut table = TableWriter::create(path, &format!("Report {period}"), &FIGURE_HEADERS)?;
        let mut figure =
            |section: &str, line: &str, meaning: &str, part: bool, count: Option<i64>, totals: &[Money]| {
                // A figure in several currencies takes a row for each, and only the first holds its count.
                (0..totals.len().max(1)).try_for_each(|index| {
                    let (amount, part) = (totals.get(index).copied(), if part { "yes" } else { "no" });
                    let words =
                        [period.to_string().into(), section.into(), line.into(), meaning.into(), part.into()];
                    let numbers = [count.filter(|_| index == 0).into(), amount.into(), currency(amount)];
                    table.row(&words.into_iter().chain(numbers).collect::<Vec<Value>>())
                })
            };
        for section in &report.sections {
            let (name, total) = (section.section.to_string(), &section.total);
            figure(&name, "total", section.total_label, false, Some(total.count), &total.totals)?;
            for line in &section.lines {
                figure(&name, &line.line.to_string(), line.label, line.due, Some(line.count), &line.totals)?;
            }
        }
        figure("store", "policies", "Policies", false, Some(report.policies), &[])?;
        figure("store", "balanced", if report.balanced { "yes" } else { "NO" }, false, None, &[])?;
        figure("store", "as_of", &report.at.to_rfc3339(), false, None, &[])?;
        figure("store", "head_digest", &report.head_digest, false, None, &[])?;
        off_thread(|| table.finish()).await
    }

    /// Writes the rows behind the figures, and gives their count.
    pub async fn export_report_rows(
        &self,
        choice: ReportChoice,
        path: &Path,
        progress: Progress<'_>,
    ) -> Result<u64> {
        let (view, period) = (self.report_view(choice).await?, choice.period);
        let (mut table, mut written) =
            (TableWriter::create(path, &format!("Rows {period}"), &ROW_HEADERS)?, 0);
        for section in choice.section.map_or_else(Section::all, |only| vec![only]) {
            let mut items = Items::of(&view, section, choice.line, None).await?;
            while let Some(page) = items.next().await? {
                let rows = report::named(&self.executor, page).await?;
                written += rows.len() as u64;
                table = off_thread(move || {
                    rows.into_iter()
                        .try_for_each(|row| table.row(&cells(period, section, row)))
                        .map(|()| table)
                })
                .await?;
                progress(written, None);
            }
        }
        off_thread(|| table.finish()).await.map(|()| written)
    }

    async fn report_view(&self, choice: ReportChoice) -> Result<View> {
        self.allow(Operation::SeeReports)?;
        let head = self.store().head().await?.position;
        View::at(&self.executor, choice.period, choice.as_of.map_or(head, |position| position.min(head)))
            .await
    }
}

fn currency(amount: Option<Money>) -> Value<'static> {
    amount.map(|amount| amount.currency.to_string()).into()
}

fn cells(period: Period, section: Section, row: ReportRow) -> [Value<'static>; ROW_HEADERS.len()] {
    [
        period.to_string().into(),
        section.to_string().into(),
        row.line.to_string().into(),
        row.id.into(),
        row.policy.map(|policy| policy.to_string()).into(),
        row.holder.into(),
        row.amount.into(),
        currency(row.amount),
        row.cause.into(),
    ]
}
