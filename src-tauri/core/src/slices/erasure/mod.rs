//! Erasing a policyholder's personal data, once nothing is open and no payment can come back. Events hold none, so
//! totals, timelines and digests stay as they are.

mod mentions;
mod receipts;

pub use mentions::Identifiers;

use super::inbox::InboxEvent;
use crate::{
    domain::{
        KnownRail, Policy, PolicyEvent, PolicyFacts, PolicyId, PolicyStatus, Record, RedactionEvent,
        SubjectIds,
    },
    payments::{Outcome, Transfer, TransferEvent, bank::bank_file},
    slice::{Office, Operation, STORE_FILE, Slice},
    slices::inbox::INBOX,
};
use chrono::Days;
use engine::{
    Command, Date, Decision, Error, Events, Facts, Family, Invalid, Position, RecordId, Refusal, Result,
    Stream, Tag, day_in_words, store::Lane,
};
use mentions::Mentions;
use serde::Serialize;
use std::path::PathBuf;

pub static SLICE: Slice = Slice { events: &[Events::of::<RedactionEvent>()], ..Slice::NOTHING };

#[derive(Debug, thiserror::Error, strum::IntoStaticStr)]
pub enum ErasureRefusal {
    #[error(
        "the policy is in force{0}. Its holder can be erased once it has ended, lapsed or been cancelled"
    )]
    PolicyInForce(String),
    #[error("{0} is still open. Its holder can be erased once that is closed")]
    SomethingStillOpen(String),
    #[error("{id} can still come back until {until}. Its holder can be erased after that day")]
    ReturnWindowOpen { id: String, until: String },
    #[error("{0} is on a policy, and is erased with that policy's holder")]
    ReceiptOnAPolicy(String),
}

impl Refusal for ErasureRefusal {}

/// Where a policyholder's data lies.
#[derive(Debug, Default)]
pub struct DataLocations {
    /// Records that are about nobody else: the person, notes and messages.
    pub own: Vec<RecordId>,
    /// Bank files of ours that hold a payment of theirs, and the references of those payments.
    pub bank_files: Vec<Shared>,
    pub references: Vec<String>,
    pub identifiers: Identifiers,
    /// Those who sent its receipts, as the bank wrote them.
    pub payers: Identifiers,
}

/// A record that is about other people too, as it was first stored.
#[derive(Debug)]
pub struct Shared {
    pub subject: Tag,
    pub record: RecordId,
}

pub struct ErasePolicyholder<'a> {
    pub policy: &'a PolicyId,
    /// The records of outside text that was matched to nothing, and is theirs.
    pub mentions: &'a [RecordId],
}

impl Command for ErasePolicyholder<'_> {
    type Outcome = DataLocations;

    fn decide(&self, facts: &Facts) -> Result<Decision<DataLocations>> {
        let mut found = data_locations(facts, self.policy)?;
        found.own.extend(self.mentions);
        let erased = PolicyEvent::PolicyholderErased { records: found.own.clone() };
        Decision::with([erased.on(&self.policy.tag())], found)
    }
}

/// Stores what is left of a shared record without one person. Gives the earlier versions, which are to be deleted.
pub struct Redact<'a> {
    pub shared: &'a Shared,
    pub without: &'a (dyn Fn(&str) -> String + Sync),
}

impl Command for Redact<'_> {
    type Outcome = Vec<RecordId>;

    fn decide(&self, facts: &Facts) -> Result<Decision<Vec<RecordId>>> {
        let (mut earlier, mut record) = (Vec::new(), self.shared.record);
        for member in facts.stream(&self.shared.subject)?.of::<RedactionEvent>() {
            earlier.push(std::mem::replace(&mut record, member?.0.position));
        }
        let text = facts.record(record)?.and_then(|record| record.raw.as_deref());
        let left = text.map(self.without).filter(|left| Some(left.as_str()) != text);
        earlier.extend(left.is_some().then_some(record));
        let redacted = RedactionEvent::RecordRedacted { record }.on(&self.shared.subject);
        Decision::with(left.map(|left| redacted.with(Record::raw(left))), earlier)
    }
}

/// All of a policy's subjects, or why its holder cannot be erased yet.
fn streams_if_erasable<'a>(facts: &Facts<'a>, id: &PolicyId) -> Result<Vec<Stream<'a>>> {
    let (policy, collections, others) = (facts.policy(id), facts.collections_of(id), facts.concerning(id));
    let (policy, receipts) = (policy?, receipts::of_policy(facts, id)?);
    let streams = [vec![facts.stream(&id.tag())?], collections?, others?, receipts].concat();
    out_of_force(&policy, facts.today())?;
    let mut last_window: Option<(Date, &Tag)> = None;
    for stream in &streams {
        if facts.row(&stream.tag)?.is_some_and(|row| row.lane != Lane::Closed) {
            let what = match stream.tag.kind() {
                "policy" if policy.cancellation.is_some() => "its refund".into(),
                "policy" => format!(
                    "its cooling-off window, until {},",
                    day_in_words(policy.terms.last_cooling_off_day())
                ),
                _ => stream.tag.id(),
            };
            return Err(ErasureRefusal::SomethingStillOpen(what).into());
        }
        for attempt in Transfer::fold(stream)?.iter().flat_map(|transfer| &transfer.attempts) {
            let moved_at = match attempt.outcome {
                Outcome::Paid { at, .. } => at,
                outcome if outcome.is_open() => attempt.at,
                _ => continue,
            };
            let until =
                facts.settings.day(moved_at) + Days::new(attempt.rail.terms().return_window_days as u64);
            last_window = last_window.max(Some((until, &stream.tag)));
        }
    }
    match last_window.filter(|(until, _)| *until >= facts.today()) {
        Some((until, subject)) => {
            Err(ErasureRefusal::ReturnWindowOpen { id: subject.id(), until: day_in_words(until) }.into())
        }
        None => Ok(streams),
    }
}

fn out_of_force(policy: &Policy, today: Date) -> Result<(), ErasureRefusal> {
    let until = policy.last_day().map(|last| format!(" until {}", day_in_words(last))).unwrap_or_default();
    if policy.standing(today) == PolicyStatus::InForce {
        Err(ErasureRefusal::PolicyInForce(until))
    } else {
        Ok(())
    }
}

/// Refuses while the holder cannot be erased.
pub fn data_locations(facts: &Facts, policy: &PolicyId) -> Result<DataLocations> {
    let mut found = locations_in(facts, &streams_if_erasable(facts, policy)?)?;
    // A row that the policy system has sent may hold an address, and no name to find it by.
    found.identifiers.0.push(format!(r#""policy_id":{}"#, serde_json::json!(policy)));
    Ok(found)
}

fn locations_in(facts: &Facts, streams: &[Stream]) -> Result<DataLocations> {
    let events = || streams.iter().flat_map(|stream| &stream.events);
    let records: Vec<_> = events().map(|event| facts.person(event.position)).collect();
    let translated: Vec<_> =
        streams.iter().map(|stream| facts.tagged(&InboxEvent::about_tag(&stream.tag))).collect();
    let translated = translated.into_iter().collect::<Result<Vec<Stream>>>()?;
    let messages = facts
        .streams(translated.iter().flat_map(|stream| &stream.events).map(|event| event.subject.clone()))?;

    let mut found = DataLocations::default();
    found.own.extend(
        events().chain(messages.iter().flat_map(|stream| &stream.events)).map(|event| event.position),
    );
    // A record that was edited cannot be read, and is erased all the same.
    found.identifiers = Identifiers::of(records.into_iter().filter_map(|person| person.ok().flatten()));

    found.payers = receipts::payers(facts, streams)?;
    let mut requests: Vec<Position> = Vec::new();
    for (event, happened) in streams.iter().flat_map(Stream::of::<TransferEvent>).flatten() {
        match happened {
            TransferEvent::Requested { .. } => requests.push(event.position),
            TransferEvent::Prepared { reference, .. } => found.references.push(reference.clone()),
            _ => {}
        }
    }
    for event in bank_file::written(facts, |file| requests.iter().any(|&it| file.requests.contains(it)))? {
        found.bank_files.push(Shared { subject: event.subject.clone(), record: event.position });
    }
    Ok(found)
}

#[derive(Clone, Debug, Default, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Erased {
    pub policies: Vec<PolicyId>,
    pub records_deleted: i64,
    pub bank_files_redacted: i64,
    /// The copies of the store that Owed made on this machine, and can delete.
    pub copies: Vec<PathBuf>,
    /// Where copies may still be, a sentence each.
    pub remains: Vec<String>,
}

impl Office {
    /// Why a policy's holder cannot be erased yet, and until when.
    pub async fn erasure_obstacle(&self, policy: &PolicyId) -> Result<Option<Error>> {
        self.allow(Operation::See)?;
        match self.mentions(policy).await {
            Err(error) if !error.is_refusal() => Err(error),
            judged => Ok(judged.err()),
        }
    }

    /// Nobody is erased unless all can be. The store's file is rewritten once for them all, which on a large store
    /// holds up others for some seconds. If it is cut short, doing it again finishes it.
    pub async fn erase(&self, policies: &[PolicyId], confirmed: bool) -> Result<Erased> {
        self.allow(Operation::Configure)?;
        for policy in policies {
            if let Some(obstacle) = self.erasure_obstacle(policy).await? {
                return Err(Error { message: format!("{policy}: {}", obstacle.message), ..obstacle });
            }
        }
        if !confirmed {
            let ids = policies.iter().map(PolicyId::as_str).collect::<Vec<_>>().join(", ");
            let question = format!("This erases the names, accounts, addresses and notes of {ids} for good.");
            return Err(Invalid::ConfirmationRequired(question).into());
        }
        let mut erased = Erased { policies: policies.into(), ..Erased::default() };
        for policy in policies {
            let mentions = self.mentions(policy).await?;
            let found =
                self.executor.execute(ErasePolicyholder { policy, mentions: &mentions.records }).await?;
            self.redact_copies(&found).await?;
            self.redact_copies(
                &self
                    .executor
                    .view(|facts| locations_in(facts, &facts.streams(mentions.pay_backs.clone())?))
                    .await?,
            )
            .await?;
            self.redact(&mentions.parts, &|part| found.identifiers.taken_out_of(part)).await?;
            // Last, since the holder's name is what finds the rest again if this is cut short.
            erased.records_deleted += self.store().erase(&found.own).await? as i64;
            erased.bank_files_redacted += found.bank_files.len() as i64;
        }
        self.scrubbed(erased).await
    }

    /// Erases rows that came by an intake, and so need not belong to any policy. All must be closed.
    pub async fn erase_rows(&self, subjects: &[Tag], confirmed: bool) -> Result<Erased> {
        self.allow(Operation::Configure)?;
        let erase = |facts: &Facts| {
            let (mut events, mut all) = (Vec::new(), Vec::new());
            for stream in facts.streams(subjects.iter().cloned())? {
                let row = facts
                    .row(&stream.tag)?
                    .filter(|row| crate::registry::intakes().any(|it| it.list == row.list));
                if row.ok_or_else(|| Invalid::UnknownId(stream.tag.id()))?.lane != Lane::Closed {
                    return Err(ErasureRefusal::SomethingStillOpen(stream.tag.id()).into());
                }
                let records: Vec<_> = stream.events.iter().map(|event| event.position).collect();
                all.extend_from_slice(&records);
                events.push(RedactionEvent::RecordsErased { records }.on(&stream.tag));
            }
            let question =
                format!("This erases the names, addresses and notes for good. Rows: {}.", events.len());
            if confirmed {
                Decision::with(events, all)
            } else {
                Err(Invalid::ConfirmationRequired(question).into())
            }
        };
        let records_deleted = self.store().erase(&self.executor.execute(erase).await?).await? as i64;
        self.scrubbed(Erased { records_deleted, ..Erased::default() }).await
    }

    async fn scrubbed(&self, erased: Erased) -> Result<Erased> {
        let (scrubbed, copies) =
            (self.store().scrub().await?, self.store().copies(&self.store_file()).await?);
        Ok(Erased { remains: self.what_remains(scrubbed, &copies), copies, ..erased })
    }

    /// Deletes the backups in this machine's data folder, and the file that a move to PostgreSQL left there. An
    /// embedded store is backed up anew first. Gives what was deleted.
    pub async fn delete_copies(&self, confirmed: bool) -> Result<Vec<PathBuf>> {
        self.allow(Operation::Configure)?;
        let copies = self.store().copies(&self.store_file()).await?;
        if !confirmed && !copies.is_empty() {
            let question = format!("This deletes for good: {}.", listed(&copies));
            return Err(Invalid::ConfirmationRequired(question).into());
        }
        self.store().delete_copies(&self.store_file()).await
    }

    fn store_file(&self) -> PathBuf {
        self.options.machine.data_dir().join(STORE_FILE)
    }

    /// One at a time, since a bank file can be large.
    async fn redact(&self, records: &[Shared], without: &(dyn Fn(&str) -> String + Sync)) -> Result<()> {
        for shared in records {
            self.store().erase(&self.executor.execute(Redact { shared, without }).await?).await?;
        }
        Ok(())
    }

    async fn mentions(&self, policy: &PolicyId) -> Result<Mentions> {
        let DataLocations { identifiers, payers, .. } =
            self.executor.view(|facts| data_locations(facts, policy)).await?;
        if !payers.0.is_empty() {
            self.no_import_waits().await?;
        }
        let mut candidates: Vec<Tag> = Vec::new();
        for kind in Mentions::KINDS.iter().filter(|_| !identifiers.0.is_empty()) {
            candidates.extend(self.store().subjects_mentioning(kind, &identifiers.0).await?);
        }
        let totals = self.store().totals().await?;
        let importing =
            totals.iter().any(|total| (total.bucket.list, total.bucket.lane) == (INBOX, Lane::Open));
        self.executor
            .view(|facts| Mentions::among(facts, (policy, &identifiers), &candidates, importing))
            .await
    }

    fn what_remains(&self, scrubbed: bool, copies: &[PathBuf]) -> Vec<String> {
        let team = self.store().is_team();
        let in_the_store = (!scrubbed).then_some(match team {
            true => "The deleted rows stay in PostgreSQL's files until the store's owner runs: VACUUM (FULL, ANALYZE) records, record_terms, policy_index",
            false => "Another program was reading the store, so the old pages are still in its files. Erase again once it has finished.",
        });
        let on_the_server = team.then_some(
            "The server's write-ahead log, replicas and backups hold it until they are recycled. If the store was moved \
             from another computer, delete Owed's copies there too.",
        );
        let in_copies = (!copies.is_empty()).then(|| {
            format!("Owed's own copies of the store hold it until you delete them: {}.", listed(copies))
        });
        let outside = "Owed cannot reach exports, copies that you made, files in the bank and feed folders, mail that was sent, or \
                       what the bank and providers keep. Other policies of the same person are erased on their own.";
        let all = [in_the_store, in_copies.as_deref(), on_the_server, Some(outside)];
        all.into_iter().flatten().map(Into::into).collect()
    }
}

fn listed(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ")
}
