//! The overview, the health and the runs, which everyone may see.

use super::{Figures, runs::RunsView};
use crate::{
    payments::HighWaterMarks,
    slice::{Office, Operation},
    slices::clock::commits_ahead,
    views::{
        figure::{Buckets, CauseGroup},
        health::{self, Health, Signs},
        overview,
    },
};
use engine::{Facts, Result, WorkerStatus, store::Filter};
use serde::Serialize;

#[derive(Clone, Debug, Serialize, specta::Type)]
pub struct Overview {
    pub figures: Figures,
    pub health: Health,
}

impl Office {
    pub async fn overview(&self) -> Result<Overview> {
        self.with_signs(|facts, signs| {
            Ok(Overview {
                figures: overview::figures(facts, signs.buckets)?,
                health: health::health(facts, signs)?,
            })
        })
        .await
    }

    pub async fn health(&self) -> Result<Health> {
        self.with_signs(health::health).await
    }

    pub async fn runs(&self) -> Result<RunsView> {
        self.with_signs(|facts, signs| overview::runs(facts, signs.buckets)).await
    }

    /// The rows that match, grouped by their cause.
    pub async fn causes(&self, filter: &Filter) -> Result<Vec<CauseGroup>> {
        self.with_signs(|_, signs| Ok(signs.buckets.by_cause(filter))).await
    }

    async fn with_signs<T: Send>(
        &self,
        look: impl Fn(&Facts, Signs) -> Result<T> + Send + Sync,
    ) -> Result<T> {
        self.allow(Operation::See)?;
        let store = self.store();
        let (totals, heartbeats, store_status) =
            tokio::try_join!(store.totals(), store.heartbeats(), store.store_status())?;
        // A mark that cannot be read stops the senders, which say so themselves.
        let gone_back = self.executor.has_gone_back().await.unwrap_or_default();
        let rails_problem = self.rails_problem.as_ref();
        let latest_workers = WorkerStatus::latest(&heartbeats, store_status.now);
        let failure_to_write = self.executor.failure_to_write();
        let ahead = commits_ahead(store, self.executor.context().await?.now).await?;
        let signs = |now| Signs {
            buckets: Buckets { totals: &totals, now },
            heartbeats: &heartbeats,
            real_now: store_status.now,
            rails_problem,
            gone_back,
            latest_workers: &latest_workers,
            failure_to_write: failure_to_write.as_ref(),
            recorded_ahead: ahead.as_ref().map(|commits| commits.latest),
        };
        self.executor.view(|facts| look(facts, signs(facts.now))).await
    }
}
