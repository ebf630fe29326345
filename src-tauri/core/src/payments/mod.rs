//! Moving money: transfers in both directions, payment methods, and what a rail must do.

pub mod bank;
mod causes;
mod description;
mod discrepancy;
mod facts;
mod high_water;
mod mail;
pub mod methods;
mod other_rails;
mod payees;
mod rail;
pub mod receipt;
mod receiver;
mod restore;
mod sending;
mod transfer;

pub use causes::CAUSES;
pub use description::RailDescription;
pub use discrepancy::{DISCREPANCIES, DiscrepancyEvent, discrepancy_row};
pub use facts::{Routing, TransferFacts, default_rail, set_back};
pub use high_water::{Entries, HighWater, HighWaterMarks, Logbooks, LostActsFacts};
pub use mail::{Bounce, Bounces, Delivery, Mail, Mailer};
pub use other_rails::OtherRailDoubts;
pub use payees::{LIMIT_PERIOD, account_key, payee_tag};
pub use rail::*;
pub use receiver::Receiver;
pub use restore::*;
pub use sending::*;
pub use transfer::*;
