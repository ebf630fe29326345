use super::cases::named;
use crate::{
    call::Call,
    output::{progress, table, time},
};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use owed_core::{
    engine::{Error, Period, Result, Tally, Zone},
    views::report::{Line, PeriodReport, ReportChoice, ReportRows, ReportSection, RunStage, Section},
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Report {
    /// Such as 2027-01
    period: Period,
    /// Show the rows behind the figures
    #[arg(long)]
    rows: bool,
    /// Only the rows of this section [default: premiums, or in a file all]
    #[arg(long, value_parser = PossibleValuesParser::new(Section::all().iter().map(Section::to_string)).try_map(|name| named::<Section>(&name)))]
    section: Option<Section>,
    /// Only the rows of this line, such as written_off
    #[arg(long, hide_possible_values = true, value_parser = PossibleValuesParser::new(Line::names()).try_map(|name| named::<Line>(&name)))]
    line: Option<Line>,
    /// The most rows to print. A file gets them all
    #[arg(long, default_value_t = 100)]
    limit: usize,
    /// Write to this .xlsx or .csv file
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
}

impl Report {
    pub async fn run(self, call: &Call) -> Result<()> {
        let Self { period, section, line, .. } = self;
        let (office, choice) = (call.office().await?, ReportChoice { period, as_of: None, section, line });
        let report = match (self.rows || section.is_some() || line.is_some(), self.export) {
            (true, None) => {
                return call.answer(&office.report_rows(choice, None, self.limit).await?, rows_in_words);
            }
            (true, Some(path)) => {
                let count = office.export_report_rows(choice, &path, &progress("Writing")).await?;
                return call.done(format!("{count} rows were written to {}.", path.display()));
            }
            (false, Some(path)) => office.export_report(period, &path).await?,
            (false, None) => office.report(period).await?,
        };
        let zone = office.zone().await?;
        call.answer(&report, |report| in_words(report, zone))?;
        let unbalanced =
            || Error::broken("ReportUnbalanced", "the lines do not add up. `owed verify` says why");
        report.balanced.then_some(()).ok_or_else(unbalanced)
    }
}

fn in_words(report: &PeriodReport, zone: Zone) -> String {
    let run = match report.run {
        RunStage::NotScheduled => "No run is scheduled for it",
        RunStage::NotStarted => "Its run has not started",
        RunStage::Billing => "Its run is still billing",
        RunStage::Billed => "Its run has billed all its policies",
    };
    let shown = report.sections.iter().filter(|it| it.section == Section::Premiums || !it.lines.is_empty());
    let mut parts = vec![format!("{} as of {} ({zone}). {run}.", report.period, time(zone, report.at))];
    parts.extend(
        shown.map(|section| format!("{}\n{}", section.title, section_table(section, report.policies))),
    );
    parts.push(format!("Head digest: {} (event {})", report.head_digest, report.head_position));
    parts.join("\n\n")
}

fn section_table(section: &ReportSection, policies: i64) -> String {
    let row = |label: &str, tally: Tally| {
        vec![
            label.into(),
            tally.count.to_string(),
            if tally.totals.is_empty() { String::new() } else { tally.amounts() },
        ]
    };
    let lines = |due: bool| {
        let lines = section.lines.iter().filter(move |line| line.due == due);
        lines.map(|line| row(line.label, Tally { count: line.count, totals: line.totals.clone() }))
    };
    let total = row(&format!("= {}", section.total_label), section.total.clone());
    let all = (section.section == Section::Premiums)
        .then(|| row("= Policies", Tally { count: policies, totals: Vec::new() }));
    table(&["", ">count", ">total"], lines(true).chain([total]).chain(lines(false)).chain(all))
}

fn rows_in_words(page: &ReportRows) -> String {
    let rows = page.rows.iter().map(|row| {
        let amount = row.amount.map(|amount| amount.to_string());
        let cells = [
            Some(row.id.clone()),
            row.holder.clone(),
            Some(row.line.in_words().into()),
            amount,
            row.cause.clone(),
        ];
        cells.map(Option::unwrap_or_default).into()
    });
    let more = if page.next.is_some() {
        "\nThere are more. Raise --limit, or write them all with --export."
    } else {
        ""
    };
    match page.rows.is_empty() {
        true => "There are no such rows.".into(),
        false => table(&["id", "holder", "line", ">amount", "cause"], rows) + more,
    }
}
