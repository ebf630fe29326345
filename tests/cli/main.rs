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
#[cfg(unix)]
mod feeds;
mod journal;
mod letters;
mod notices;
mod rails;
mod releases;
mod screening;
mod support;
mod team;
