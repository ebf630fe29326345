//! The core against real databases and sockets.

mod book;
mod claims;
mod console;
mod main_job;
mod rails;
mod store;
mod support;
mod team;
mod verify;
