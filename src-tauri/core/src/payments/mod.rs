//! Moving money: transfers in both directions, payment methods, and what a rail must do.

pub mod bank;
mod causes;
mod description;
mod discrepancy;
mod facts;
mod high_water;
mod mail;
pub mod methods;
mod payees;
mod rail;
mod restore;
mod sending;
mod transfer;

pub use causes::CAUSES;
pub use description::RailDescription;
pub use discrepancy::{DISCREPANCIES, DiscrepancyEvent, discrepancy_row};
pub use facts::{Routing, TransferFacts, default_rail, set_back};
pub use high_water::{HighWater, HighWaterMarks, Logbooks, LostActsFacts};
pub use mail::{Delivery, Mail, Mailer};
pub use payees::{LIMIT_PERIOD, account_key, payee_tag};
pub use rail::{
    About, Answer, Fetched, Lease, Message, MessageRefusal, Moment, Order, Pace, Preparation, Rail, Trace,
    Translation,
};
pub use restore::{
    LostDeed, MAILED_BEFORE_RESTORE, NotedFile, NotedPayment, PAYING_ACCOUNT_UNKNOWN, RestoreDoubts,
    SENT_BEFORE_RESTORE,
};
pub use sending::{
    COLLECTING, Call, Clearance, GapDoubts, PAYING_OUT, PAYOUTS, PREMIUMS, RailHealth, RailHeartbeats,
    RecordAnswer, RecordPaymentResult, Recorded, RequestTransfer, Sender, Veto, answer_window, clear,
    may_have_been_sent, order_for, record_report, retry_at, transfer_row,
};
pub use transfer::{
    Amendment, Attempt, Direction, Outcome, Payout, Premium, Stage, Transfer, TransferEvent, Withdrawal,
};
