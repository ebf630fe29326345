use crate::{
    call::Call,
    output::{progress, table, time},
};
use owed_core::{
    engine::{Money, Period, Result, Zone, month_in_words},
    slices::month_end::{self, MonthFigures, RollForward, Summed},
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct MonthEnd {
    /// Such as 2027-01
    period: Period,
    /// Write the figures and every row behind them to this .xlsx workbook
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
}

impl MonthEnd {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        if let Some(path) = self.export {
            office.export_month_end(self.period, &path, &progress("Writing")).await?;
            return call.done(format!("The workbook was written to {}.", path.display()));
        }
        let (month, zone) =
            (office.whole_month_end(self.period, &progress("Booking")).await?, office.zone().await?);
        call.answer(&month, |month| in_words(month, zone))
    }
}

#[derive(clap::Args)]
pub struct Close {
    /// Such as 2027-01. Earlier periods that are still open close with it
    period: Period,
}

impl Close {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        office.keep_journal(&progress("Booking")).await?;
        let month =
            call.confirming(async |confirmed| office.close_month(self.period, None, confirmed).await).await?;
        let zone = office.zone().await?;
        call.answer(&month, |month| {
            let earlier = month
                .closes_from
                .map(|first| format!("\n\nThe months from {} on closed with it.", month_in_words(first)));
            in_words(month, zone) + &earlier.unwrap_or_default()
        })
    }
}

fn in_words(month: &month_end::MonthEnd, zone: Zone) -> String {
    let name = month_in_words(month.period);
    let mut parts = vec![match &month.closed {
        Some(closed) => format!("{name} was closed on {} by {}.", time(zone, closed.at), closed.by),
        None => format!("{name} is open, so its figures can still change."),
    }];
    let checks = month.checklist.iter().map(|it| {
        let answer = if it.obstacle.is_some() { "NO" } else { "yes" };
        vec![it.title.into(), answer.into(), it.obstacle.clone().unwrap_or_default()]
    });
    parts.extend((!month.checklist.is_empty()).then(|| table(&["before closing", "", ""], checks)));
    parts.extend(month.figures.iter().flat_map(sections));
    parts.push(
        month
            .figures
            .first()
            .map_or("Nothing is booked up to its end.".into(), |it| it.opening_source.clone()),
    );
    parts.join("\n\n")
}

fn sections(figures: &MonthFigures) -> Vec<String> {
    let row = |label: &str, count: Option<i64>, cents| {
        let count = count.map(|count| count.to_string()).unwrap_or_default();
        vec![label.into(), count, Money::new(cents, figures.currency).to_string()]
    };
    let sum = |it: &Summed| row(&it.label, it.count, it.cents);
    let rolled = |it: &RollForward| {
        Vec::from_iter([&it.opening].into_iter().chain(&it.lines).chain([&it.closing]).map(sum))
    };
    let mut bank = rolled(&figures.bank);
    if let Some(check) = &figures.bank_check {
        bank.push(row(&format!("The bank's {}", check.statement), None, check.stated_cents));
        bank.push(row("Unexplained", None, check.unexplained_cents));
    }
    let mut sections = vec![
        ("Receivables", rolled(&figures.receivables)),
        ("Debt by age", figures.debt.iter().chain([&figures.rest]).map(sum).collect()),
        ("Bank account", bank),
        ("Unmatched receipts", figures.unmatched.iter().map(sum).collect()),
    ];
    sections.extend(figures.transit.iter().map(|rail| (rail.title.as_str(), rolled(rail))));
    sections.push(("Tax", figures.tax.iter().map(|line| sum(&line.tax)).collect()));
    sections
        .push(("Booked late", Vec::from_iter((figures.late.count > Some(0)).then(|| sum(&figures.late)))));
    sections.retain(|(_, rows)| !rows.is_empty());
    sections.into_iter().map(|(title, rows)| table(&[title, ">entries", ">amount"], rows)).collect()
}
