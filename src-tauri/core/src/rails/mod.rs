//! The outside world. Its vocabulary stops here.

pub mod alerts;
pub mod gateway;
mod http;
pub mod mail;
pub mod rehearsal;
pub mod sepa;
pub mod stripe;

pub use http::connect;

use crate::{
    automation::rail::Rail,
    domain::{account::Person, money::Money, rail::RailName, reason::Reason, transfer::Direction},
};

/// A rail's objection to a premium, also on a machine that cannot reach that rail.
pub fn objection_to_collecting(rail: RailName, person: &Person, amount: Money) -> Option<Reason> {
    match rail {
        RailName::Sepa => sepa::Sepa.objection(Direction::Collect, person, amount),
        RailName::Stripe => stripe::objection(Direction::Collect, person, amount),
        RailName::Gateway | RailName::Rehearsal => None,
    }
}
