//! A processor that works one batch at a time, since an actor can stand at only one step. Races come from the two
//! workers.

use crate::{
    automation::{Appetite, Clerk, Context, Faults, Processor},
    domain::{error::Result, ids::Tag, settings::Automation},
    store::Queue,
};
use std::sync::Arc;
use tokio_util::sync::CancellationToken;

pub(super) struct InTurn(pub Arc<dyn Processor>);

#[async_trait::async_trait]
impl Processor for InTurn {
    fn automation(&self) -> Automation {
        self.0.automation()
    }

    fn queues(&self, context: &Context) -> Vec<Queue> {
        self.0.queues(context)
    }

    fn appetite(&self, context: &Context) -> Appetite {
        Appetite { batches_at_once: 1, ..self.0.appetite(context) }
    }

    async fn work(&self, clerk: &Clerk, subjects: &[Tag], stop: &CancellationToken) -> Result<Faults> {
        self.0.work(clerk, subjects, stop).await
    }

    async fn tend(&self, clerk: &Clerk, context: &Context) -> Result<()> {
        self.0.tend(clerk, context).await
    }
}
