//! The core against real databases and sockets.

mod articles;
mod audit_log;
mod bank_files;
mod book;
mod claims;
mod console;
mod main_job;
mod rails;
mod report;
mod store;
mod support;
mod team;
mod verify;
