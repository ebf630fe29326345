//! The built `owed`, from outside: real processes, both databases and providers on real sockets.

mod account;
mod audit;
mod bank;
mod book;
mod bordereaux;
mod cases;
mod contract;
#[cfg(unix)]
mod crashes;
mod demo;
mod evidence;
mod failover;
#[cfg(unix)]
mod feeds;
#[cfg(target_os = "linux")]
mod health;
mod journal;
mod letters;
#[cfg(target_os = "linux")]
mod limits;
mod metrics;
mod notices;
mod rails;
mod releases;
mod screening;
mod servers;
mod support;
mod team;
