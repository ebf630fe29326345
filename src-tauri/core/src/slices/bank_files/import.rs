//! Store, then match. A file is read to its end before anything is stored, so a broken one changes nothing.

use super::folders::{digest_of, name_of};
use crate::{
    domain::{CREDITOR_IBAN, Record, SettingsEvent},
    payments::bank::{self, book::Statement, findings::Sifted, ids::Mark},
    slices::inbox::INBOX,
};
use chrono_tz::Tz;
use engine::{
    BY_WORKER, BY_WORKER_OR_ADMIN, Decision, Event, Executor, Facts, Family, Instant, Kind, Result, Settings,
    Stream, Tag, deadline, off_thread,
    store::{Queue, Row, State},
};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::path::Path;

pub(super) const IMPORTS: Queue = Queue::named("bank-imports");

/// A part is stored in one commit and matched in one batch.
const FINDINGS_PER_PART: usize = 4000;

pub(super) fn subject(key: &str) -> Tag {
    Tag::new("bankimport", key)
}

pub(super) fn part_subject(import: &Tag, index: usize) -> Tag {
    Tag::new("bankpart", &format!("{}-{index}", import.name()))
}

pub(super) fn lines_subject(import: &Tag, index: usize) -> Tag {
    Tag::new("bankpart", &format!("{}-lines-{index}", import.name()))
}

/// Carried by the first event of every import.
pub fn register() -> Tag {
    Tag::from("bank:imports")
}

/// What an import did. Payments count one by one, also where the bank booked them as a sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct ImportCounts {
    pub paid: i64,
    pub rejected: i64,
    pub returned: i64,
    /// Payments of which it said nothing new.
    pub already_known: i64,
    pub files_accepted: i64,
    pub cases_opened: i64,
    /// Transfers that were placed without a person, and those that wait for one.
    #[serde(default)]
    pub receipts_matched: i64,
    #[serde(default)]
    pub receipts_unmatched: i64,
    pub not_ours: i64,
    /// Entries that are pending or for information.
    pub not_booked: i64,
    /// Members of a zip that are no bank files.
    pub files_skipped: i64,
}

impl ImportCounts {
    /// `2 paid, 1 returned, 14 not ours`
    pub fn in_words(&self) -> String {
        let counts = [
            (self.paid, "paid"),
            (self.rejected, "rejected"),
            (self.returned, "returned"),
            (
                self.receipts_matched,
                if self.receipts_matched == 1 { "receipt matched" } else { "receipts matched" },
            ),
            (
                self.receipts_unmatched,
                if self.receipts_unmatched == 1 { "receipt unmatched" } else { "receipts unmatched" },
            ),
            (self.already_known, "already known"),
            (self.files_accepted, if self.files_accepted == 1 { "file accepted" } else { "files accepted" }),
            (self.cases_opened, if self.cases_opened == 1 { "case opened" } else { "cases opened" }),
            (self.not_ours, "not ours"),
            (self.not_booked, "not booked"),
            (self.files_skipped, "skipped in the zip"),
        ];
        let said: Vec<String> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, what)| format!("{count} {what}"))
            .collect();
        if said.is_empty() { "nothing new".into() } else { said.join(", ") }
    }
}

#[derive(Debug, Serialize, Deserialize, strum::VariantNames)]
#[serde(rename_all_fields = "camelCase")]
pub enum BankImportEvent {
    /// Its record holds some of what a file says about us. It counts only once its import is received.
    BankImportPartStored {},
    /// Its record holds the file's name.
    BankImportReceived {
        at: Instant,
        message_types: Vec<String>,
        parts: usize,
        counts: ImportCounts,
        #[serde(default)]
        line_parts: usize,
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        statements: Vec<Statement>,
    },
    BankImportMatched {
        counts: ImportCounts,
    },
    /// Of a file in the inbox folder. Its record holds the refusal, which names the file.
    BankImportRefused {
        at: Instant,
        code: String,
    },
}

impl Family for BankImportEvent {
    const KINDS: &'static [Kind] = &[
        Kind::new("BankImportPartStored", &["bankpart"], BY_WORKER_OR_ADMIN),
        Kind::new("BankImportReceived", &["bankimport"], BY_WORKER_OR_ADMIN),
        Kind::new("BankImportMatched", &["bankimport"], BY_WORKER),
        Kind::new("BankImportRefused", &["bankimport"], BY_WORKER),
    ];

    fn tags(&self, _: &Tag) -> Vec<Tag> {
        matches!(self, Self::BankImportReceived { .. } | Self::BankImportRefused { .. })
            .then(register)
            .into_iter()
            .collect()
    }

    fn sentence(&self, _: &Tag, _: Tz) -> String {
        match self {
            Self::BankImportPartStored {} => "Part of a file from the bank was stored.".into(),
            Self::BankImportReceived { message_types, .. } => {
                format!("A file from the bank was received: {}.", message_types.join(", "))
            }
            Self::BankImportMatched { counts } => format!("The file was matched: {}.", counts.in_words()),
            Self::BankImportRefused { code, .. } => format!("A file in the inbox was refused ({code})."),
        }
    }
}

pub fn import_row(stream: &Stream) -> Result<Option<Row>> {
    let mut row: Option<Row> = None;
    for member in stream.of::<BankImportEvent>() {
        row = match *member?.1 {
            BankImportEvent::BankImportReceived { at, .. } => {
                let (late_at, next) = (Some(deadline(at, 1)), Some((IMPORTS, at)));
                Some(Row { late_at, next, rail: Some(bank::format().rail), ..Row::new(INBOX, at) })
            }
            BankImportEvent::BankImportMatched { .. } => row.map(|row| row.closed(State::Done)),
            BankImportEvent::BankImportPartStored {} | BankImportEvent::BankImportRefused { .. } => row,
        };
    }
    Ok(row)
}

/// Returns come for months on an account that the insurer has since left.
fn accounts_ever_used(facts: &Facts) -> Result<Vec<String>> {
    let stream = facts.stream(&Settings::subject())?;
    let changes = stream.of::<SettingsEvent>().flatten().filter_map(|(_, happened)| match happened {
        SettingsEvent::SettingChanged { key, value } if key == CREDITOR_IBAN.key => Some(value.clone()),
        _ => None,
    });
    Ok(changes.collect())
}

/// Gives the import's subject, and whether it is new. The same bytes are one import under any name.
pub async fn receive(executor: &Executor, path: &Path) -> Result<(Tag, bool)> {
    let (mark, accounts) =
        executor.view(|facts| Ok((Mark::of(&facts.settings), accounts_ever_used(facts)?))).await?;
    let source = path.to_owned();
    let (subject, sifted) = off_thread(move || sift(&source, mark, accounts)).await?;
    let parts = sifted.findings.chunks(FINDINGS_PER_PART);
    let counts = ImportCounts {
        not_ours: sifted.not_ours,
        not_booked: sifted.not_booked,
        files_skipped: sifted.files_skipped,
        ..ImportCounts::default()
    };
    let lines = sifted.lines.chunks(FINDINGS_PER_PART);
    for (index, findings) in parts.clone().enumerate() {
        store_part(executor, part_subject(&subject, index), findings).await?;
    }
    for (index, lines) in lines.clone().enumerate() {
        store_part(executor, lines_subject(&subject, index), lines).await?;
    }
    let (at, message_types) = (executor.context().await?.now, sifted.message_types.clone());
    let received = BankImportEvent::BankImportReceived {
        at,
        message_types,
        parts: parts.len(),
        counts,
        line_parts: lines.len(),
        statements: sifted.statements.clone(),
    };
    let new = record_once(executor, received.on(&subject).with(Record::raw(name_of(path)))).await?;
    Ok((subject, new))
}

async fn store_part<T: Serialize>(executor: &Executor, part: Tag, items: &[T]) -> Result<()> {
    let text = serde_json::to_string(items).expect("what a file says is plain data");
    record_once(executor, BankImportEvent::BankImportPartStored {}.on(&part).with(Record::raw(text)))
        .await
        .map(drop)
}

/// Records an event if its subject has none yet, and says whether it did.
pub(super) async fn record_once(executor: &Executor, event: Event) -> Result<bool> {
    let record = |facts: &Facts| {
        let new = facts.stream(&event.subject)?.events.is_empty();
        Decision::with(new.then(|| event.clone()), new)
    };
    executor.execute(record).await
}

fn sift(path: &Path, mark: Mark, accounts: Vec<String>) -> Result<(Tag, Sifted)> {
    // With another account set, the same file says other things about us.
    let mut digest = Sha256::new_with_prefix(accounts.join(" "));
    let sifted = (bank::format().sift)(path, mark, accounts)?;
    digest.update(sifted.findings.len().to_be_bytes());
    Ok((subject(&digest_of(path, digest)?), sifted))
}
