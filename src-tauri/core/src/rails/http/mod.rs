//! What the HTTP rails share.

pub mod address;
pub mod batch;
pub mod client;
pub mod signature;

use super::{gateway::Gateway, stripe::Stripe};
use crate::{
    automation::rail::Rail,
    domain::{error::Result, settings::Settings},
    machine::Machine,
};
use std::sync::Arc;

/// The HTTP rails that this machine is configured for. It calls none of them, but may wait for the keychain.
pub fn connect(machine: &Machine, settings: &Settings) -> Result<Vec<Arc<dyn Rail>>> {
    let mut rails: Vec<Arc<dyn Rail>> = Vec::new();
    if settings.demo {
        return Ok(rails);
    }
    if let Some(gateway) = Gateway::configured(machine, settings)? {
        rails.push(Arc::new(gateway));
    }
    if let Some(stripe) = Stripe::configured(machine, settings)? {
        rails.push(Arc::new(stripe));
    }
    Ok(rails)
}
