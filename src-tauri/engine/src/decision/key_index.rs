//! Finds subjects by a key that is personal data, and so may be in no tag, without a read for each decision.
//!
//! Each process works this index out from records, and catches up once for each batch.

use crate::{
    Erasable, Event, Map, Position, RecordId, Result, Tag,
    store::{Loaded, Store},
};
use std::sync::Arc;

/// Describes the events that the index covers. There should be few of them.
pub struct KeyedEvents {
    /// Every indexed event carries this tag.
    pub register: Tag,
    /// The record that an event's keys come from.
    pub record: fn(&Event) -> Option<RecordId>,
    pub keys: fn(&Event, &Arc<dyn Erasable>) -> Vec<u64>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct KeyIndex {
    /// The index is complete up to this position.
    pub as_of: Position,
    latest: Position,
    failovers: u64,
    subjects: Arc<Map<u64, Vec<Tag>>>,
}

impl KeyIndex {
    pub fn get(&self, key: u64) -> &[Tag] {
        self.subjects.get(&key).map_or(&[], Vec::as_slice)
    }

    /// An event whose record has been erased is left out.
    pub fn add<'a>(
        &mut self,
        keyed: &KeyedEvents,
        new: &Loaded,
        record: impl Fn(RecordId) -> Option<&'a Arc<dyn Erasable>>,
    ) {
        for event in &new.events {
            for key in (keyed.record)(event)
                .and_then(&record)
                .map(|record| (keyed.keys)(event, record))
                .unwrap_or_default()
            {
                Arc::make_mut(&mut self.subjects).entry(key).or_default().push(event.subject.clone());
            }
            self.latest = event.position;
        }
        self.as_of = new.as_of;
    }

    pub async fn catch_up(&mut self, store: &Store) -> Result<()> {
        let (keyed, failovers) = (&store.application.keyed, store.database().failovers());
        if failovers != self.failovers {
            *self = Self { failovers, ..Self::default() };
        }
        let new = store.tagged_after(&keyed.register, self.latest).await?;
        let records = match new.events.is_empty() {
            true => Map::default(),
            false => store.records(new.events.iter().filter_map(keyed.record).collect()).await?,
        };
        self.add(keyed, &new, |id| records.get(&id)?.as_ref().ok());
        Ok(())
    }
}
