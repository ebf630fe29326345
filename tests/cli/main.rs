//! The built `owed`, from outside: real processes, both databases and providers on real sockets.

mod bank;
mod book;
mod contract;
mod support;
mod team;
