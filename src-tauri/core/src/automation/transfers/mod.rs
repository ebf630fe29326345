//! Collecting and paying out are one mechanism: request, send, answer, wait, retry, escalate. A [`Flow`] adds what
//! is particular to one direction.

mod answer;
mod calls;
mod gap;
mod health;
mod mandate;
mod pulses;
mod report;
mod request;
mod row;
#[cfg(test)]
mod scenarios;
mod sender;
mod survey;
mod trace;
mod waits;

pub use answer::RecordAnswer;
pub use health::RailHealth;
pub use mandate::{all_debits, others_on, previous_debits};
pub use pulses::RailPulses;
pub use report::{RecordPaymentResult, Recorded, record_report};
pub use request::{Call, RequestRefusal, RequestTransfer, order_for};
pub use row::{queue, transfer_row};
pub use sender::Sender;
pub use trace::may_have_been_sent;
pub use waits::{answer_window, fault_wait, retry_at};

use super::{Clerk, Facts};
use crate::domain::{
    error::Result,
    event::Event,
    ids::Tag,
    reason::Reason,
    record::RecordId,
    settings::Automation,
    transfer::{Attempt, Direction, Transfer},
};

pub enum Clearance {
    /// It may be sent, from or to the account in this record.
    Go(RecordId),
    /// It may not, and these events say why.
    Instead(Vec<Event>),
}

#[async_trait::async_trait]
pub trait Flow: Send + Sync {
    fn direction(&self) -> Direction;

    fn automation(&self) -> Automation;

    /// Asked before each request.
    fn clear(&self, facts: &Facts, transfer: &Transfer) -> Result<Clearance>;

    /// By which later clearances find a request. Those of a run have none.
    fn request_tags(&self, _facts: &Facts, _account: RecordId) -> Result<Vec<Tag>> {
        Ok(Vec::new())
    }

    /// What else follows when a transfer of any direction has failed or come back. It is shown as it will be then.
    fn after_setback(&self, facts: &Facts, transfer: &Transfer) -> Result<Vec<Event>>;

    /// What follows when a rail says that trying again cannot help. The transfer is shown as it will be then.
    fn after_final_answer(&self, _: &Facts, _: &Transfer, _: &Attempt, _: &Reason) -> Result<Vec<Event>> {
        Ok(Vec::new())
    }

    /// Done once by each process, before it sends anything.
    async fn get_ready(&self, _: &Clerk) -> Result<()> {
        Ok(())
    }
}

/// One for each direction.
pub type Flows = &'static [&'static dyn Flow];
