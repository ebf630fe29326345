//! The names of the heartbeats that workers keep for a rail.

use easy_ext::ext;
use engine::{Automation, RailName};

#[ext(RailHeartbeats)]
pub impl RailName {
    /// The heartbeat by which a worker tells a team that it can reach this rail.
    fn offered_heartbeat(self) -> String {
        format!("rail/{self}")
    }

    /// The heartbeat that says when this rail last answered.
    fn worked_heartbeat(self) -> String {
        format!("rail-worked/{self}")
    }

    /// The heartbeat whose detail is the reason code while this rail is down for an automation, and empty otherwise.
    fn outage_heartbeat(self, automation: Automation) -> String {
        format!("rail-outage/{self}/{automation}")
    }

    /// The heartbeat that says for which restore this rail has been asked about everything.
    fn reconciled_heartbeat(self, automation: Automation) -> String {
        format!("rail-surveyed/{self}/{automation}")
    }
}
