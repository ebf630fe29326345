//! The one way to keep a transfer from being sent: a hold, a stopped method, an approval.

use crate::{
    domain::PolicyFacts,
    payments::transfer::{Direction, Transfer},
};
use engine::{Event, Facts, RecordId, Result};

/// Asked before each request, and again for a payment in a bank file that has not left.
pub struct Veto {
    pub direction: Direction,
    /// Gets the record of the account to be used. `None` allows the request. `Some` holds it back and records these
    /// events; if they are empty, the transfer stays due and is checked again.
    pub objects: fn(&Facts, &Transfer, RecordId) -> Result<Objection>,
}

/// The events that say why a transfer is held back, if it is.
pub type Objection = Option<Vec<Event>>;

pub enum Clearance {
    /// It may be sent, from or to the account in this record.
    Go(RecordId),
    Instead(Vec<Event>),
}

/// The first veto that objects decides, in the order in which slices are registered.
pub fn clear(facts: &Facts, transfer: &Transfer) -> Result<Clearance> {
    let account = account(facts, transfer)?;
    for veto in crate::registry::vetoes().iter().filter(|veto| veto.direction == transfer.direction) {
        if let Some(events) = (veto.objects)(facts, transfer, account)? {
            return Ok(Clearance::Instead(events));
        }
    }
    Ok(Clearance::Go(account))
}

/// A payout has an account of its own, and a premium that of its policy.
pub(super) fn account(facts: &Facts, transfer: &Transfer) -> Result<RecordId> {
    transfer.account.map_or_else(|| Ok(facts.policy(&transfer.policy)?.record), Ok)
}
