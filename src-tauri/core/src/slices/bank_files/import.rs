//! Store, then match. A file is read to its end before anything is stored, so a broken one changes nothing.

use super::{
    bank_import::{BankImportEvent, ImportCounts},
    folders::{digest_of, name_of},
};
use crate::{
    domain::{CREDITOR_IBAN, Record, SettingsEvent},
    payments::bank::{self, findings::Sifted, ids::Mark},
    slices::inbox::INBOX,
};
use engine::{
    Decision, Event, Executor, Facts, Family, Result, Settings, Stream, Tag, deadline, off_thread,
    store::{Queue, Row, State},
};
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
    for (index, findings) in parts.clone().enumerate() {
        let text = serde_json::to_string(findings).expect("findings are plain data");
        let stored = BankImportEvent::BankImportPartStored {}.on(&part_subject(&subject, index));
        record_once(executor, stored.with(Record::raw(text))).await?;
    }
    let (at, message_types) = (executor.context().await?.now, sifted.message_types.clone());
    let received = BankImportEvent::BankImportReceived { at, message_types, parts: parts.len(), counts };
    let new = record_once(executor, received.on(&subject).with(Record::raw(name_of(path)))).await?;
    Ok((subject, new))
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
