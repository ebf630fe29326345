//! Collecting and paying out are one mechanism: request, send, answer, wait, retry, escalate. A slice holds a transfer
//! back with a [`Veto`].

mod answer;
mod calls;
mod direct;
mod health;
mod reconciliation;
mod report;
mod request;
mod row;
#[cfg(test)]
mod scenarios;
mod sender;
mod trace;
mod veto;
mod waits;

pub use answer::RecordAnswer;
pub use direct::Direct;
pub use health::{RailHealth, RailHeartbeats};
pub use report::{RecordPaymentResult, Recorded, record_report};
pub use request::{Call, RequestTransfer, order_for};
pub use row::{COLLECTING, PAYING_OUT, PAYOUTS, PREMIUMS, transfer_row};
pub use sender::Sender;
pub use trace::{GapDoubts, may_have_been_sent};
pub use veto::{Clearance, Veto, clear};
pub use waits::{answer_window, retry_at};
