//! The built `owed`, from outside: real processes, both databases and providers on real sockets.

mod book;
mod contract;
mod support;
