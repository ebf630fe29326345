//! `owed audit` and `owed events`

use crate::{
    call::Call,
    output::{progress, table, time},
};
use owed_core::{
    engine::{Date, Result, Zone},
    views::audit_log::{AuditFilter, AuditPage},
};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Audit {
    /// Only what this login did
    #[arg(long, value_name = "NAME")]
    person: Option<String>,
    /// From this day on, such as 2027-01-01
    #[arg(long, value_name = "DATE")]
    from: Option<Date>,
    /// Up to and including this day
    #[arg(long, value_name = "DATE")]
    to: Option<Date>,
    /// The most acts to print, newest first, up to 500. A file gets them all
    #[arg(long, default_value_t = 50)]
    limit: usize,
    /// Write to this .xlsx or .csv file
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
}

impl Audit {
    pub async fn run(self, call: &Call) -> Result<()> {
        let (office, filter) =
            (call.office().await?, AuditFilter { person: self.person, from: self.from, to: self.to });
        let Some(path) = self.export else {
            let zone = office.zone().await?;
            return call
                .answer(&office.audit_log(&filter, None, self.limit).await?, |page| in_words(page, zone));
        };
        let count = office.export_audit_log(&filter, &path, &progress("Writing")).await?;
        call.done(format!("{count} entries were written to {}.", path.display()))
    }
}

fn in_words(page: &AuditPage, zone: Zone) -> String {
    let mut rows = Vec::new();
    for deed in &page.deeds {
        let mut row = |id: &str, what: String| {
            rows.push(vec![time(zone, deed.at), deed.actor.clone(), id.into(), what])
        };
        for entry in &deed.entries {
            row(
                &entry.id,
                entry.note.iter().fold(entry.text.clone(), |text, note| format!("{text} \"{note}\"")),
            );
        }
        if deed.more > 0 {
            row("", format!("And {} more in the same commit.", deed.more));
        }
    }
    let more = if page.next.is_some() {
        "\nThere is more. Narrow the dates, or write it all with --export."
    } else {
        ""
    };
    if rows.is_empty() {
        "Nobody did anything that matches.".into()
    } else {
        table(&["when", "who", "id", "what"], rows) + more
    }
}

#[derive(clap::Args)]
pub struct Events {
    /// Write to this file instead of standard output
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
}

impl Events {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        let Some(path) = self.export else {
            return office.print_events(std::io::stdout(), &|_, _| ()).await.map(drop);
        };
        let count = office.export_events(&path, &progress("Writing")).await?;
        call.done(format!("{count} events were written to {}.", path.display()))
    }
}
