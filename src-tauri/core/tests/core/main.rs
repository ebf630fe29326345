//! The core against real databases and sockets.

mod account;
mod articles;
mod audit_log;
mod backups;
mod bank_acceptance;
mod bank_files;
mod book;
mod bordereaux;
mod claims;
mod confirm;
mod console;
mod erasure;
mod journal;
mod layers;
mod main_job;
mod notices;
mod payment_methods;
mod rails;
mod receipts;
mod recovery;
mod report;
mod screening;
mod store;
mod support;
mod team;
mod verify;
