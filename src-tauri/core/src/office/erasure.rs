//! Erasing a policyholder, and saying truthfully what remains.

use super::{Office, Operation};
use crate::{
    automation::Facts,
    domain::{
        error::{Error, Invalid, Result},
        ids::{PolicyId, Tag},
        record::RecordId,
    },
    rails::sepa::redact,
    slices::erasure::{self, ErasePolicyholder, ErasureRefusal},
    store::{Lane, List},
};
use serde::Serialize;

/// The kinds of subject that hold outside text which may have been matched to no payment.
const OUTSIDE_TEXT: [&str; 3] = ["message", "bankcase", "bankpart"];

#[derive(Clone, Debug, Default, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Erased {
    pub policies: Vec<PolicyId>,
    pub records_deleted: i64,
    pub bank_files_redacted: i64,
    /// Where copies may still be, a sentence each.
    pub remains: Vec<String>,
}

impl Office {
    /// Why a policy's holder cannot be erased yet, and until when.
    pub async fn erasure_obstacle(&self, policy: &PolicyId) -> Result<Option<Error>> {
        self.allow(Operation::See)?;
        match self.unmatched_records(policy).await {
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
            let unmatched = self.unmatched_records(policy).await?;
            let mut found = self.clerk.execute(ErasePolicyholder(policy)).await?;
            found.own.extend(unmatched);
            let redact = |xml: &str| redact::without_payments(xml, &found.references);
            erased.records_deleted +=
                self.store().erase(&found.own, &found.bank_files, &redact).await? as i64;
            erased.bank_files_redacted += found.bank_files.len() as i64;
        }
        let scrubbed = self.store().scrub().await?;
        Ok(Erased { remains: self.copies_elsewhere(scrubbed)?, ..erased })
    }

    /// The records of messages and bank entries that name the holder. Once the name is gone they can no longer be
    /// found, so one that somebody still has to work on is a reason to wait.
    async fn unmatched_records(&self, policy: &PolicyId) -> Result<Vec<RecordId>> {
        let telling = self.clerk.view(|facts| erasure::whereabouts(facts, policy)).await?.telling;
        let mut subjects: Vec<Tag> = Vec::new();
        for kind in OUTSIDE_TEXT.iter().filter(|_| !telling.is_empty()) {
            subjects.extend(self.store().subjects_mentioning(kind, &telling).await?);
        }
        let totals = self.store().totals().await?;
        let importing =
            totals.iter().any(|total| (total.shelf.list, total.shelf.lane) == (List::Inbox, Lane::Open));
        let records = |facts: &Facts| {
            let streams = facts.streams(subjects.iter().cloned())?;
            for stream in &streams {
                // A part of an import has no row, and is needed until the import is matched.
                if facts.row(&stream.tag)?.map_or(importing, |row| row.lane != Lane::Closed) {
                    let what = format!("{}, which has the holder's name or account in it,", stream.tag.id());
                    return Err(ErasureRefusal::SomethingStillOpen(what).into());
                }
            }
            Ok(streams.iter().flat_map(|stream| &stream.events).map(|event| event.position).collect())
        };
        self.clerk.view(records).await
    }

    fn copies_elsewhere(&self, scrubbed: bool) -> Result<Vec<String>> {
        let (team, backups) = (self.store().is_team(), self.store().backups()?);
        let in_the_store = (!scrubbed).then_some(match team {
            true => "The deleted rows stay in PostgreSQL's files until the store's owner runs: VACUUM (FULL, ANALYZE) records, record_terms",
            false => "Another program was reading the store, so the old pages are still in its files. Erase again once it has finished.",
        });
        let in_backups = match backups.first().and_then(|newest| newest.path.parent()) {
            _ if team => Some(
                "The server's write-ahead log, replicas and backups hold it until they are recycled.".into(),
            ),
            Some(folder) => Some(format!(
                "The backups in {} ({}) hold it until newer ones replace them, or you delete them. Restoring one brings it back.",
                folder.display(),
                backups.len()
            )),
            None => None,
        };
        let outside = "Owed cannot reach exports, copies of the store, files in the bank folders, mail that was sent, or what \
                       the bank and providers keep. Other policies of the same person are erased on their own.";
        Ok([in_the_store.map(Into::into), in_backups, Some(outside.into())].into_iter().flatten().collect())
    }
}
