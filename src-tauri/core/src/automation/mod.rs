//! What all automations share.

pub mod rail;
