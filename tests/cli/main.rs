//! The built `owed`, from outside: real processes, both databases and providers on real sockets.

mod audit;
mod bank;
mod book;
mod contract;
mod notices;
mod rails;
mod demo;
#[cfg(unix)]
mod crashes;
mod support;
mod team;
