//! Scratch databases and stand-in providers. Nothing here depends on the core, so that a fake cannot share its
//! mistakes.

pub mod bank;
pub mod cable;
pub mod cluster;
pub mod gateway;
pub mod listener;
pub mod mail;
pub mod mailbox;
pub mod postgres;
mod server;
#[cfg(target_os = "linux")]
pub mod session;
pub mod stripe;
pub mod webhook;
