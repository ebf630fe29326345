//! Erasing a policyholder, and saying truthfully what remains.

use super::{ErasePolicyholder, ErasureRefusal, Redact, Shared, mentions::Mentions};
use crate::{
    domain::{PolicyId, RedactionEvent, SubjectIds},
    payments::bank,
    slice::{Office, Operation, STORE_FILE},
    slices::{erasure, inbox::INBOX},
};
use engine::{Decision, Error, Facts, Family, Invalid, Result, Tag, store::Lane};
use serde::Serialize;
use std::path::PathBuf;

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
            self.redact(&found.bank_files, &|file| {
                (bank::format().without_payments)(file, &found.references)
            })
            .await?;
            self.redact(&mentions.parts, &|part| found.telling.taken_out_of(part)).await?;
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
                format!("This erases the names, addresses and notes of {} rows for good.", events.len());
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
        let telling = self.executor.view(|facts| erasure::whereabouts(facts, policy)).await?.telling;
        let mut candidates: Vec<Tag> = Vec::new();
        for kind in Mentions::KINDS.iter().filter(|_| !telling.0.is_empty()) {
            candidates.extend(self.store().subjects_mentioning(kind, &telling.0).await?);
        }
        let totals = self.store().totals().await?;
        let importing =
            totals.iter().any(|total| (total.bucket.list, total.bucket.lane) == (INBOX, Lane::Open));
        self.executor.view(|facts| Mentions::among(facts, (policy, &telling), &candidates, importing)).await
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
        let outside = "Owed cannot reach exports, copies that you made, files in the bank folders, mail that was sent, or \
                       what the bank and providers keep. Other policies of the same person are erased on their own.";
        let all = [in_the_store, in_copies.as_deref(), on_the_server, Some(outside)];
        all.into_iter().flatten().map(Into::into).collect()
    }
}

fn listed(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ")
}
