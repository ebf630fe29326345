//! Each file that went out with its count, total and state, and what each import did.

use super::{
    file,
    import::{BankImportEvent, ImportCounts},
    leave::{MarkUploaded, SaveFile, WithdrawFile},
};
use crate::{
    domain::{Cause, Explained, KnownRail, PolicyFacts, SubjectIds},
    payments::{
        Transfer, TransferEvent,
        bank::{
            DUPLICATE,
            bank_entry::{self, BankEntryEvent},
            bank_file::{self, BankFileEvent, Route},
        },
    },
};
use engine::{Command, Date, Event, Facts, Instant, Invalid, Money, Position, Result, Tag};
use serde::Serialize;

const PAGE_ROWS_MAX: usize = 1000;

/// Newest first.
#[derive(Clone, Debug, Serialize, specta::Type)]
pub struct BankPage<T> {
    /// On all pages.
    pub count: usize,
    pub items: Vec<T>,
    /// Pass it as `before` for the next page. `None` on the last.
    pub next: Option<Position>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum BankFileState {
    /// Waiting for the outbox, or to be saved.
    Written,
    InOutbox,
    /// Taken from the outbox.
    Taken,
    /// Waiting to be marked as uploaded.
    Saved,
    Uploaded,
    /// Waiting at the bank for a person to release it.
    Held,
    Accepted,
    Rejected,
    /// The bank booked a sum that does not fit.
    SumDiffers,
    Booked,
    Withdrawn,
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct BankFileView {
    pub subject: Tag,
    /// The message id, by which the bank knows it.
    pub id: String,
    pub name: String,
    pub payouts: bool,
    pub count: i64,
    pub total: Money,
    pub written_at: Instant,
    pub settles_on: Date,
    pub hand_in_by: Instant,
    pub state: BankFileState,
    /// Nobody has taken it, and the bank's cut-off has passed.
    pub overdue: bool,
    pub rejection: Option<Cause>,
    /// A copy that is saved now is for the records, and must not be uploaded.
    pub at_bank: bool,
    /// For each action, why the file does not allow it. `None` means that it does.
    pub why_not_save: Option<String>,
    pub why_not_mark_uploaded: Option<String>,
    pub why_not_withdraw: Option<String>,
}

impl BankFileView {
    pub fn of(facts: &Facts, subject: &Tag) -> Result<Self> {
        use BankFileState::*;
        let file = file(facts, subject)?;
        let rejection =
            file.rejections.iter().map(|(reason, _)| reason).min_by_key(|reason| reason.code == DUPLICATE);
        let state = match file.route {
            Route::Withdrawn => Withdrawn,
            _ if file.booked => Booked,
            _ if !file.sums.is_empty() => SumDiffers,
            _ if rejection.is_some() => Rejected,
            _ if file.held => Held,
            _ if file.accepted => Accepted,
            Route::Unsent | Route::Staged(_) => Written,
            Route::InOutbox(_) => InOutbox,
            Route::Taken => Taken,
            Route::Saved => Saved,
            Route::Uploaded => Uploaded,
        };
        Ok(Self {
            subject: subject.clone(),
            id: subject.name().into(),
            name: file.name(facts.settings.rehearsal),
            payouts: file.contents.payouts,
            count: file.contents.requests.count(),
            total: file.contents.total,
            written_at: facts.stamp(file.record)?.at,
            settles_on: file.contents.settles_on,
            hand_in_by: file.contents.hand_in_by,
            state,
            overdue: facts.row(subject)?.is_some_and(|row| row.bucket().is_late(facts.now)),
            rejection: rejection.map(|reason| reason.cause()),
            at_bank: matches!(file.route, Route::Uploaded | Route::Taken) || file.is_answered(),
            // Its payments are too many to read for a list. They are checked when it is saved.
            why_not_save: SaveFile { subject, members: &[] }
                .decide(facts)
                .err()
                .map(|refusal| refusal.message),
            why_not_mark_uploaded: MarkUploaded(subject).decide(facts).err().map(|refusal| refusal.message),
            why_not_withdraw: WithdrawFile::is_possible(facts, &file).err().map(|refusal| refusal.message),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum BankImportState {
    /// Safe in the store, and waiting for a worker.
    Stored,
    Matched,
    Refused,
}

/// What an import came to, by the most pressing thing in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, specta::Type, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum BankImportOutcome {
    Waiting,
    Refused,
    OpenedCases,
    /// Payments were rejected or came back.
    Setbacks,
    Matched,
    NothingNew,
    NothingOurs,
}

impl From<ImportCounts> for BankImportOutcome {
    fn from(counts: ImportCounts) -> Self {
        let pressing = [
            (counts.cases_opened + counts.receipts_unmatched, Self::OpenedCases),
            (counts.rejected + counts.returned, Self::Setbacks),
            (counts.paid + counts.files_accepted + counts.receipts_matched, Self::Matched),
            (counts.already_known, Self::NothingNew),
            (counts.not_ours, Self::NothingOurs),
        ];
        pressing.into_iter().find(|(count, _)| *count > 0).map_or(Self::NothingNew, |(_, outcome)| outcome)
    }
}

#[derive(Clone, Debug, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct BankImportView {
    pub subject: Tag,
    pub name: String,
    pub at: Instant,
    /// `None` for a file from the inbox folder.
    pub actor: Option<String>,
    pub message_types: Vec<String>,
    pub state: BankImportState,
    pub outcome: BankImportOutcome,
    pub counts: ImportCounts,
    /// What it did in words, or why it was refused.
    pub summary: String,
}

impl BankImportView {
    pub fn of(facts: &Facts, subject: &Tag) -> Result<Self> {
        let stream = facts.stream(subject)?;
        let first = stream.events.first().ok_or_else(|| Invalid::UnknownId(subject.id()))?.position;
        let (stamp, record) = (facts.stamp(first), facts.record(first));
        let (stamp, text) = (stamp?, record?.and_then(|record| record.raw.clone()).unwrap_or_default());
        let mut view = Self {
            subject: subject.clone(),
            name: text.clone(),
            at: stamp.at,
            actor: stamp.automation.is_none().then(|| stamp.actor.clone()),
            message_types: Vec::new(),
            state: BankImportState::Stored,
            outcome: BankImportOutcome::Waiting,
            counts: ImportCounts::default(),
            summary: "stored, and waiting for a worker to match it".into(),
        };
        for member in stream.of::<BankImportEvent>() {
            match member?.1 {
                BankImportEvent::BankImportPartStored {} => {}
                BankImportEvent::BankImportReceived { message_types, counts, .. } => {
                    (view.message_types, view.counts) = (message_types.clone(), *counts);
                }
                BankImportEvent::BankImportMatched { counts } => {
                    (view.state, view.counts, view.summary) =
                        (BankImportState::Matched, *counts, counts.in_words());
                    view.outcome = (*counts).into();
                }
                BankImportEvent::BankImportRefused { .. } => {
                    let (name, why) = text.split_once(": ").unwrap_or_default();
                    (view.state, view.name, view.summary) =
                        (BankImportState::Refused, name.into(), why.into());
                    view.outcome = BankImportOutcome::Refused;
                }
            }
        }
        Ok(view)
    }
}

/// The import that showed a payment's booking or return, if an import did.
pub fn statement_behind(facts: &Facts, event: &Event) -> Result<Option<Tag>> {
    let (number, paid) = match event.get() {
        Ok(Some(&TransferEvent::Paid { attempt, .. })) => (attempt, true),
        Ok(Some(&TransferEvent::Returned { attempt, .. })) => (attempt, false),
        _ => return Ok(None),
    };
    let transfer = Transfer::fold(&facts.stream(&event.subject)?).ok().flatten();
    let attempt = transfer.as_ref().and_then(|it| it.attempt(number)).filter(|it| it.rail.goes_by_file());
    let Some(request) = attempt.map(|attempt| attempt.request) else { return Ok(None) };
    // An entry is recorded just before what follows from it.
    let entries = facts.stream(&bank_entry::subject(request))?;
    let entry = entries.of().flatten().find(|(entry, _)| entry.position + 1 == event.position);
    if let Some((_, BankEntryEvent::BankEntryRecorded { entry, .. })) = entry {
        return Ok(Some(entry.statement.clone()));
    } else if !paid {
        return Ok(None);
    }
    let holding = bank_file::written(facts, |file| file.requests.contains(request))?;
    let Some(written) = holding.first() else { return Ok(None) };
    let statement = facts.stream(&written.subject)?.of().flatten().find_map(|(_, happened)| match happened {
        BankFileEvent::BankFileSumReported { statement, .. } => statement.clone(),
        _ => None,
    });
    Ok(statement)
}

pub(super) fn page<T>(
    facts: &Facts,
    register: &Tag,
    before: Option<Position>,
    limit: usize,
    view: fn(&Facts, &Tag) -> Result<T>,
) -> Result<BankPage<T>> {
    let all = facts.tagged(register)?.events;
    let older = &all[..all.partition_point(|event| before.is_none_or(|before| event.position < before))];
    let (rest, shown) = older.split_at(older.len().saturating_sub(limit.clamp(1, PAGE_ROWS_MAX)));
    let views: Vec<Result<T>> = shown.iter().rev().map(|event| view(facts, &event.subject)).collect();
    let next = shown.first().filter(|_| !rest.is_empty()).map(|event| event.position);
    Ok(BankPage { count: all.len(), items: views.into_iter().collect::<Result<_>>()?, next })
}
