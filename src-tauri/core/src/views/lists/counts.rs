//! How many rows each of several filters holds, from one read of the totals.

use crate::slice::{Office, Operation};
use engine::{Result, store::Filter};
use serde::Serialize;

#[derive(Clone, Copy, Debug, Default, Serialize, specta::Type)]
pub struct Counted {
    pub all: i64,
    pub late: i64,
}

impl Office {
    pub async fn counts(&self, filters: &[Filter]) -> Result<Vec<Counted>> {
        self.allow(Operation::See)?;
        let (now, totals) = (self.executor.context().await?.now, self.store().totals().await?);
        let counted = |filter: &Filter| {
            let mut counted = Counted::default();
            for total in totals.iter().filter(|total| filter.matches(&total.bucket, now)) {
                counted.all += total.count;
                counted.late += if total.bucket.is_late(now) { total.count } else { 0 };
            }
            counted
        };
        Ok(filters.iter().map(counted).collect())
    }
}
