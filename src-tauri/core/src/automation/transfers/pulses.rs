//! The names of the pulses that workers keep for a rail.

use crate::domain::{rail::RailName, settings::Automation};
use std::fmt::Display;

impl RailPulses for RailName {}

pub trait RailPulses: Display + Sized {
    /// The pulse by which a worker tells a team that it can reach this rail.
    fn offered_pulse(self) -> String {
        format!("rail/{self}")
    }

    /// The pulse that says when this rail last answered.
    fn worked_pulse(self) -> String {
        format!("rail-worked/{self}")
    }

    /// The pulse whose detail is the reason code while this rail is down for an automation, and empty otherwise.
    fn outage_pulse(self, automation: Automation) -> String {
        format!("rail-outage/{self}/{automation}")
    }

    /// The pulse that says for which restore this rail has been asked about everything.
    fn surveyed_pulse(self, automation: Automation) -> String {
        format!("rail-surveyed/{self}/{automation}")
    }
}
