//! The overview, the health of the whole and the runs, which everyone may see.

use super::{Office, Operation};
use crate::{
    automation::Facts,
    domain::error::Result,
    slices::{
        health::{self, Health, Signs},
        lists::Filter,
        overview::{self, CauseGroup, Figures, RunsView, Shelves},
    },
};
use serde::Serialize;

#[derive(Clone, Debug, Serialize, specta::Type)]
pub struct Overview {
    pub figures: Figures,
    pub health: Health,
}

impl Office {
    pub async fn overview(&self) -> Result<Overview> {
        self.survey(|facts, signs| {
            Ok(Overview {
                figures: overview::figures(facts, signs.shelves)?,
                health: health::health(facts, signs)?,
            })
        })
        .await
    }

    pub async fn health(&self) -> Result<Health> {
        self.survey(health::health).await
    }

    pub async fn runs(&self) -> Result<RunsView> {
        self.survey(|facts, signs| overview::runs(facts, signs.shelves)).await
    }

    /// The rows that match, grouped by their cause.
    pub async fn causes(&self, filter: &Filter) -> Result<Vec<CauseGroup>> {
        self.survey(|_, signs| Ok(signs.shelves.by_cause(filter))).await
    }

    async fn survey<T: Send>(&self, look: impl Fn(&Facts, Signs) -> Result<T> + Send + Sync) -> Result<T> {
        self.allow(Operation::See)?;
        let store = self.store();
        let (totals, pulses, outlook) = tokio::try_join!(store.totals(), store.pulses(), store.outlook())?;
        // A mark that cannot be read stops the senders, which say so themselves.
        let gone_back = self.clerk.has_gone_back().await.unwrap_or_default();
        let rails_problem = self.rails_problem.as_ref();
        let signs = |now| Signs {
            shelves: Shelves { totals: &totals, now },
            pulses: &pulses,
            real_now: outlook.now,
            rails_problem,
            gone_back,
        };
        self.clerk.view(|facts| look(facts, signs(facts.now))).await
    }
}
