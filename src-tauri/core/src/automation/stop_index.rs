//! Finds the stops of a payment method without a read, since every request asks.
//!
//! A method's id is personal data and so in no tag. Each process works this index out from the stops' records, and
//! catches up once for each batch.

use crate::{
    domain::{
        error::Result,
        event::Event,
        ids::{Position, Tag},
        payment_method::{MethodKey, Payer, Stop, StopEvent},
        record::{Record, RecordId},
    },
    store::{Map, Store},
};
use std::sync::Arc;

#[derive(Clone, Debug, Default)]
pub(super) struct StopIndex {
    /// It holds every stop up to here.
    pub as_of: Position,
    latest: Position,
    stops: Arc<Map<MethodKey, Vec<Tag>>>,
}

impl StopIndex {
    pub fn get(&self, key: MethodKey) -> &[Tag] {
        self.stops.get(&key).map_or(&[], Vec::as_slice)
    }

    /// A stop whose holder has been erased is left out, as its method is no longer known.
    pub fn add<'a>(
        &mut self,
        events: &[Event],
        as_of: Position,
        record: impl Fn(RecordId) -> Option<&'a Record>,
    ) -> Result<()> {
        for event in events {
            if let Some(StopEvent::PaymentMethodStopped { policy, account, rail, reason, .. }) =
                event.get()?
                && let Some(person) = record(*account).and_then(|record| record.person.as_deref())
            {
                for key in (Payer { policy, person, rail: *rail }).keys(reason.stops()) {
                    Arc::make_mut(&mut self.stops).entry(key).or_default().push(event.subject.clone());
                }
            }
            self.latest = event.position;
        }
        self.as_of = as_of;
        Ok(())
    }

    pub async fn catch_up(&mut self, store: &Store) -> Result<()> {
        let new = store.tagged_after(&Stop::register(), self.latest).await?;
        let accounts = new.events.iter().filter_map(|event| match event.get() {
            Ok(Some(StopEvent::PaymentMethodStopped { account, .. })) => Some(*account),
            _ => None,
        });
        let records = match new.events.is_empty() {
            true => Map::default(),
            false => store.records(accounts.collect()).await?,
        };
        self.add(&new.events, new.as_of, |id| records.get(&id)?.as_ref().ok())
    }
}
