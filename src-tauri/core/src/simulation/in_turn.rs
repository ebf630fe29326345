//! A processor that works one batch at a time, as a simulated actor has one current step. Two workers make the races.

use engine::{Automation, BatchLimits, Context, Executor, Faults, Processor, Result, Tag, store::Queue};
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

    fn limits(&self, context: &Context) -> BatchLimits {
        BatchLimits { batches_at_once: 1, ..self.0.limits(context) }
    }

    async fn work(&self, executor: &Executor, subjects: &[Tag], stop: &CancellationToken) -> Result<Faults> {
        self.0.work(executor, subjects, stop).await
    }

    async fn before_pass(&self, executor: &Executor, context: &Context) -> Result<()> {
        self.0.before_pass(executor, context).await
    }
}
