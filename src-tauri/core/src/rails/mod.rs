//! The adapters to the outside world. A provider's own terms and codes stay inside its folder.

pub mod alerts;
pub mod gateway;
mod http;
pub mod mail;
pub mod policy_system;
pub mod rehearsal;
pub mod sepa;
pub mod stripe;
pub mod transfer;

use crate::{
    domain::InRehearsals,
    machine::Machine,
    payments::{Rail, RailDescription},
};
use engine::{Result, Settings};
use std::sync::Arc;

/// Where several could take a payment that names none, the first is preferred.
#[rustfmt::skip]
pub(crate) static ALL: &[&RailDescription] = &[
    &gateway::RAIL,
    &sepa::RAIL,
    &stripe::RAIL,
    &rehearsal::RAIL,
    &transfer::RAIL,
];

/// The rails that this machine can reach for this store.
pub fn connect(machine: &Machine, settings: &Settings) -> Result<Vec<Arc<dyn Rail>>> {
    let allowed = ALL.iter().filter(|rail| !settings.demo || rail.in_rehearsals != InRehearsals::IfSetUp);
    allowed.filter_map(|rail| (rail.connect)(machine, settings).transpose()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::domain::KnownRail;
    use crate::domain::rail_named;
    use engine::RailName;

    #[test]
    fn a_typed_name_is_a_declared_rail_in_any_letter_case() {
        for rail in ALL {
            assert_eq!(rail_named(&rail.name.as_str().to_uppercase()), Ok(rail.name));
        }
        assert_eq!(rail_named("bacs").unwrap_err(), "must be gateway, sepa, stripe, transfer");
    }

    #[test]
    fn nothing_is_sent_again_or_taken_as_unsent_on_a_stored_rail_that_is_not_declared() {
        let terms = serde_json::from_str::<RailName>(r#""bacs""#).unwrap().terms();
        assert!(!terms.resend_is_safe && !terms.can_be_asked && !terms.prepares && !terms.only_refunds);
    }

    /// The events of bank files name no rail, so a second one would have to add that first.
    #[test]
    fn one_rail_goes_by_file() {
        assert_eq!(ALL.iter().filter(|rail| rail.files.is_some()).count(), 1);
    }
}
