//! The one file that looks upward: lower layers ask it what the application declares.

use crate::{domain::rail::RailName, payments::RailDescription};

/// Every rail, in the order in which they are preferred.
pub fn rails() -> &'static [&'static RailDescription] {
    crate::rails::ALL
}

pub fn rail(name: RailName) -> Option<&'static RailDescription> {
    rails().iter().copied().find(|rail| rail.name == name)
}
