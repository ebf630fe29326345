//! A record is as it was stored, or is gone because an erasure says so.

use super::{Breach, Finding, Halt};
use crate::domain::{PolicyEvent, RedactionEvent};
use engine::{
    Event, RecordId, Result, Tag,
    store::{RecordState, Seal, Snapshot},
};
use std::collections::BTreeMap;

/// Records by their ids, each with the subject to name in a finding.
#[derive(Default)]
pub(super) struct Records {
    deleted: BTreeMap<RecordId, Tag>,
    erased: BTreeMap<RecordId, Tag>,
}

fn finding(record: RecordId, subject: &Tag, breach: Breach, what: &str) -> Finding {
    Finding {
        position: Some(record),
        ..Finding::about(subject, breach, &format!("{what} (record {record})"))
    }
}

impl Records {
    /// Sees the log a page at a time, with the seals of the same positions.
    pub fn in_order(&mut self, events: &[Event], seals: &[Seal]) -> Result<(), Finding> {
        for seal in seals.iter().filter(|seal| seal.state != RecordState::Intact) {
            let Ok(found) = events.binary_search_by_key(&seal.record, |event| event.position) else {
                continue;
            };
            let subject = &events[found].subject;
            if seal.state == RecordState::Edited {
                let what = "has a name, account or text that was edited outside Owed";
                return Err(finding(seal.record, subject, Breach::RecordEdited, what));
            }
            self.deleted.insert(seal.record, subject.clone());
        }
        for event in events
            .iter()
            .filter(|event| matches!(&*event.name, "PolicyholderErased" | "RecordRedacted" | "RecordsErased"))
        {
            let erased = match (event.get(), event.get()) {
                (Ok(Some(PolicyEvent::PolicyholderErased { records })), _)
                | (_, Ok(Some(RedactionEvent::RecordsErased { records }))) => &records[..],
                (_, Ok(Some(RedactionEvent::RecordRedacted { record }))) => std::slice::from_ref(record),
                _ => continue,
            };
            self.erased.extend(erased.iter().map(|&record| (record, event.subject.clone())));
        }
        Ok(())
    }

    /// Once the whole log has been seen.
    pub async fn all_explained(&self, snapshot: &mut Snapshot) -> Result<(), Halt> {
        if let Some((&record, subject)) =
            self.deleted.iter().find(|(record, _)| !self.erased.contains_key(record))
        {
            let what = "has lost a record, and nobody erased it";
            return Err(finding(record, subject, Breach::RecordMissing, what).into());
        }
        let gone = snapshot.records_missing(self.erased.keys().copied().collect()).await?;
        match self.erased.iter().find(|(record, _)| !gone.contains(record)) {
            Some((&record, subject)) => {
                let what = "still has a record that was to be erased";
                Err(finding(record, subject, Breach::ErasureUnfinished, what).into())
            }
            None => Ok(()),
        }
    }
}
