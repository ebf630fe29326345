//! The policy account. A policy's dated terms say what is owed and its events say what has been billed. Every change
//! records the difference, so that each day of cover is billed once at its own rate, paid outside, waived or listed.

mod comparison;
mod credit;
mod dating;
mod events;
mod export;
mod ledger;
mod listing;
mod postings;
#[cfg(test)]
mod properties;
mod reaction;
mod receipts;
#[cfg(test)]
mod scenarios;
mod standing;
mod statement;
mod upgrade;

pub use comparison::{Effect, compare};
pub use dating::change_premium;
pub use events::{ArrivalEvent, CreditEvent, CreditWait, Difference, DifferenceEvent};
pub use ledger::{Account, CREDIT_PAYOUT, NextPremium, assumes_takeover, next_premium};
pub use postings::{FileSums, Occasion, Posting, Postings};
pub use receipts::{paid_by_a_credit, shortfall_of_a_credit};
pub use standing::{Standing, standing};
pub use statement::{LineKind, Statement, StatementLine, view};
pub use upgrade::{open_accounts, was_before_accounts};

use crate::{
    domain::{AccountEvent, PolicyId},
    payments::{Direction, Veto},
    slice::{Office, Operation, Slice},
};

use engine::{Date, Events, Reaction, Result, Setting, Shape};

use upgrade::AccountsEvent;

pub const PASS_ON_RETURN_FEES: Setting = Setting::new(
    "pass-on-return-fees",
    "off",
    Shape::Switch,
    "Charge the holder the bank's fee when a premium comes back",
);

pub static SLICE: Slice = Slice {
    events: &[
        Events::of::<AccountEvent>(),
        Events::of::<ArrivalEvent>(),
        Events::of::<DifferenceEvent>(),
        Events::of::<CreditEvent>(),
        Events::of::<AccountsEvent>(),
    ],
    reactions: &[
        Reaction { is_on: |settings| settings.is_on(&PASS_ON_RETURN_FEES), follow: reaction::pass_on_fees },
        Reaction::always(reaction::after_any_change),
    ],
    vetoes: &[Veto { direction: Direction::Collect, objects: reaction::veto }],
    settings: &[PASS_ON_RETURN_FEES],
    ..Slice::NOTHING
};

impl Office {
    /// A policy's account as it stands, or as it stood at the end of a day.
    pub async fn account(&self, policy: &PolicyId, as_of: Option<Date>) -> Result<Statement> {
        self.allow(Operation::See)?;
        self.executor.view(|facts| view(facts, policy, as_of)).await
    }
}
