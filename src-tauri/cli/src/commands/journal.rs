use super::cases::named;
use crate::{
    call::Call,
    output::{self, progress, table},
};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use owed_core::{
    engine::{Currency, Error, Invalid, Period, Result},
    slice::Office,
    slices::journal::{EntryFilter, EntryKind, JournalExport, JournalFormat, JournalRow, LedgerAccount},
};
use std::{
    io::{self, BufWriter, Stdout, Write},
    path::PathBuf,
};

#[derive(clap::Args)]
pub struct Journal {
    /// Such as 2027-01
    period: Period,
    /// Go on to the end of this period
    #[arg(long, value_name = "PERIOD")]
    through: Option<Period>,
    /// Sum each day's entries that have the same accounts and kind
    #[arg(long)]
    by_day: bool,
    /// Only entries on this account, by Owed's name for it, such as receivable or transit:sepa
    #[arg(long)]
    account: Option<LedgerAccount>,
    /// Only entries of this kind
    #[arg(long, value_parser = PossibleValuesParser::new(EntryKind::NAMES).try_map(|name| named::<EntryKind>(&name)))]
    kind: Option<EntryKind>,
    /// Only entries in this currency
    #[arg(long)]
    currency: Option<Currency>,
    /// Only entries that belong to a closed period
    #[arg(long)]
    late: bool,
    /// The most rows to print. JSON and files have them all
    #[arg(long, default_value_t = 100)]
    limit: usize,
    /// Write to this .xlsx or .csv file
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Write that file as a DATEV booking batch. DATEV wants its name to start with EXTF_ and end in .csv
    #[arg(long, requires = "export")]
    datev: bool,
}

impl Journal {
    pub async fn run(self, call: &Call) -> Result<()> {
        let Self { period, by_day, account, kind, currency, late, limit, .. } = self;
        let last = self.through.unwrap_or(period);
        if last < period {
            return Err(Invalid::InvalidText(format!("--through {last} comes before {period}")).into());
        }
        let filter = EntryFilter { account, kind, currency, late, ..EntryFilter::months(period, last) };
        let format = if self.datev { JournalFormat::Datev } else { JournalFormat::Table };
        let (office, export) = (call.office().await?, JournalExport { filter, by_day, format });
        if let Some(path) = self.export {
            let count = office.export_journal(&export, &path, &progress("Writing")).await?;
            return call.done(format!("{count} rows were written to {}.", path.display()));
        } else if call.json {
            return print_json(office, &export).await;
        }
        let keep = |(rows, limit): &mut (Vec<JournalRow>, usize), row: &JournalRow| {
            rows.extend((rows.len() < *limit).then(|| row.clone()));
            Ok(())
        };
        let ((rows, _), count) =
            office.write_journal(&export, (Vec::new(), limit), keep, &progress("Reading")).await?;
        output::print(&in_words(&rows, count))
    }
}

/// A month of a large book has millions of entries, so the array is never held whole.
async fn print_json(office: &Office, export: &JournalExport) -> Result<()> {
    let print = |(out, before): &mut (BufWriter<Stdout>, &str), row: &JournalRow| {
        let json = serde_json::to_string(row).expect("a row is plain data");
        write!(out, "{}\n  {json}", std::mem::replace(before, ",")).map_err(unprinted)
    };
    let ((mut out, _), count) =
        office.write_journal(export, (BufWriter::new(io::stdout()), "["), print, &|_, _| ()).await?;
    output::written(writeln!(out, "{}", if count == 0 { "[]" } else { "\n]" }).and_then(|()| out.flush()))
}

fn unprinted(cause: io::Error) -> Error {
    let is_closed = cause.kind() == io::ErrorKind::BrokenPipe;
    Error::unavailable(if is_closed { "OutputClosed" } else { "OutputUnavailable" }, cause)
}

fn in_words(rows: &[JournalRow], count: u64) -> String {
    let cells = |row: &JournalRow| {
        let (number, date, amount) = (row.number.to_string(), row.date.to_string(), row.amount().to_string());
        vec![
            number,
            date,
            row.debit.clone(),
            row.credit.clone(),
            amount,
            row.policy.clone().unwrap_or_default(),
            row.text.clone(),
        ]
    };
    let headers = [">number", "date", "debit", "credit", ">amount", "policy", "text"];
    match count - rows.len() as u64 {
        _ if count == 0 => "There are no such entries.".into(),
        0 => table(&headers, rows.iter().map(cells)),
        more => format!(
            "{}\nThere are {more} more. Raise --limit, or write them all with --export.",
            table(&headers, rows.iter().map(cells))
        ),
    }
}
