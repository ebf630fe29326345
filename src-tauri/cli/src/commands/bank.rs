use crate::{call::Call, output};
use owed_core::{
    domain::SubjectIds,
    engine::{Error, Result, Tag},
    payments::bank::bank_file,
    rails::sepa::read::{
        read_path,
        rows::{Row, rows},
    },
    slice::Office,
    slices::bank_files::BankImported,
};
use std::{
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

#[derive(clap::Subcommand)]
pub enum Bank {
    /// Take in pain.002, camt.052, camt.053 and camt.054 files, or zips of them
    Import {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Print what a file says. It needs no store
    Read { file: PathBuf },
    /// List the files written for the bank, newest first
    Files {
        #[arg(long, default_value_t = 100)]
        limit: usize,
    },
    /// List what each import did, newest first
    Imports {
        #[arg(long, default_value_t = 100)]
        limit: usize,
    },
    /// Save a file to upload it by hand. It then never goes to the outbox
    Save {
        id: String,
        /// A folder or a file name
        #[arg(default_value = ".")]
        to: PathBuf,
    },
    /// Mark a saved file as uploaded to the bank
    Uploaded { id: String },
    /// Withdraw a file that has not left. Its payments are open again
    Withdraw {
        id: String,
        /// Why. It goes on the timeline
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
}

impl Bank {
    pub async fn run(self, call: &Call) -> Result<()> {
        match self {
            Self::Read { file } => read(&file, call.json),
            Self::Import { files } => import(call, &files).await,
            Self::Files { limit } => list_files(call, call.office().await?, limit).await,
            Self::Imports { limit } => list_imports(call, call.office().await?, limit).await,
            Self::Save { id, to } => {
                let (office, file) = (call.office().await?, subject(&id));
                let path = office.save_bank_file(&file, &to).await?;
                let next = match office.bank_file(&file).await?.at_bank {
                    true => "The bank has this file already, so do not upload it again.".into(),
                    false => format!("Upload it once, then run: owed bank uploaded {id}"),
                };
                call.answer(&serde_json::json!({ "path": path.to_string_lossy() }), |_| {
                    format!("Saved as {}. {next}", path.display())
                })
            }
            Self::Uploaded { id } => {
                call.office().await?.mark_bank_file_uploaded(&subject(&id)).await?;
                call.done("The file is marked as uploaded.")
            }
            Self::Withdraw { id, reason } => {
                let (office, file) = (call.office().await?, subject(&id));
                call.confirming(async |confirmed| office.withdraw_bank_file(&file, &reason, confirmed).await)
                    .await?;
                call.done("The file is withdrawn, and its payments are open again.")
            }
        }
    }
}

/// The dashboard shows a file's id with its kind in front.
fn subject(id: &str) -> Tag {
    Tag::from_id(id).filter(|tag| tag.kind() == bank_file::KIND).unwrap_or_else(|| bank_file::subject(id))
}

/// Each file passes or fails alone.
async fn import(call: &Call, files: &[PathBuf]) -> Result<()> {
    let (office, progress) = (call.office().await?, output::Progress::new("Importing"));
    let (mut done, mut failure): (Vec<BankImported>, Option<Error>) = Default::default();
    for file in files {
        match (office.import_bank_file(file).await, &mut failure) {
            (Ok(imported), _) => done.push(imported),
            (Err(error), Some(first)) => first.message += &format!("\n{error}"),
            (Err(error), None) => failure = Some(error),
        }
    }
    drop(progress);
    let line = |BankImported { repeated, import }: &BankImported| {
        let before = if *repeated { "imported before, when it gave " } else { "" };
        output::printable(&format!("{}: {before}{}.\n", import.name, import.summary))
    };
    if !done.is_empty() {
        call.answer(&done, |done| done.iter().map(line).collect())?;
    }
    failure.map_or(Ok(()), Err)
}

async fn list_files(call: &Call, office: &Office, limit: usize) -> Result<()> {
    call.answer(&office.bank_files(None, limit).await?, |page| {
        let rows = page.items.iter().map(|file| {
            let kind = if file.payouts { "payouts" } else { "debits" };
            let state = output::words(file.state) + if file.overdue { ", overdue" } else { "" };
            vec![
                file.id.clone(),
                kind.into(),
                file.settles_on.to_string(),
                file.count.to_string(),
                file.total.to_string(),
                state,
            ]
        });
        match page.count {
            0 => "No file has been written for the bank yet.".into(),
            _ => output::table(&["id", "kind", "for", ">count", ">total", "state"], rows),
        }
    })
}

async fn list_imports(call: &Call, office: &Office, limit: usize) -> Result<()> {
    let zone = office.session().await?.time_zone.parse().unwrap_or_default();
    call.answer(&office.bank_imports(None, limit).await?, |page| {
        let rows = page.items.iter().map(|import| {
            vec![
                output::time(zone, import.at),
                import.name.clone(),
                output::words(import.outcome),
                import.summary.clone(),
            ]
        });
        match page.count {
            0 => "No file from the bank has been imported yet.".into(),
            _ => output::table(&["at", "file", "state", "what it did"], rows),
        }
    })
}

/// A statement can have millions of rows, so they are streamed. A first pass keeps a broken file from printing any.
fn read(file: &Path, json: bool) -> Result<()> {
    read_path(file, &mut |_, _| {})?;
    let mut out = BufWriter::new(std::io::stdout().lock());
    let head = ["level", "position", "status", "reason", "amount", "", "end-to-end id", "batch id"];
    let mut written = write!(out, "{}", if json { "[".into() } else { columns(head).to_uppercase() });
    let mut separator = "\n";
    read_path(file, &mut |origin, item| {
        rows(origin, item, &mut |row| {
            let text =
                if json { serde_json::to_string(&row).expect("a row is plain data") } else { line(&row) };
            if written.is_ok() {
                written = write!(out, "{separator}{text}");
            }
            separator = if json { ",\n" } else { "\n" };
        })
    })?;
    output::written(
        written.and_then(|()| writeln!(out, "{}", if json { "\n]" } else { "" })).and_then(|()| out.flush()),
    )
}

fn line(row: &Row) -> String {
    let amount = format!("{} {}", row.amount, row.currency);
    let batch = if row.level == "group" { row.original_message_id } else { row.batch_id };
    columns([
        row.level,
        &row.position,
        row.status,
        row.reason_code,
        &amount,
        row.credit_debit,
        row.end_to_end_id,
        batch,
    ])
}

fn columns([level, position, status, reason, amount, direction, id, batch]: [&str; 8]) -> String {
    let line =
        format!("{level:6} {position:9} {status:7} {reason:7} {amount:>17} {direction:5} {id:36} {batch}");
    output::printable(&line.trim_end().replace('\n', " "))
}
