//! Reaching PostgreSQL: the address, verified TLS beyond this machine, and following the server that takes writes.

mod address;
mod link;
mod server;
mod session;
mod tls;

pub use address::{Address, database_name, host_name, parameter, parse_url};
pub use link::Link;
pub use server::Server;

/// The pool size. Each server process has its own cache of pages and plans, so a larger pool slows a run.
pub(super) const CONNECTIONS: u32 = 5;
