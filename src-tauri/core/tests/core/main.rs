//! The core against real databases and sockets.

mod main_job;
mod rails;
mod store;
mod support;
