//! The desktop app from outside: the real window on a real store, driven through WebDriver.

#![cfg(target_os = "linux")]

mod account;
mod audit;
mod bindings;
mod book;
mod bordereaux;
mod cases;
mod claims;
mod confirm;
mod connecting;
mod contact;
mod days;
mod desktop;
mod evidence;
mod feeds;
mod first_start;
mod hands;
mod harness;
mod month_end;
mod notices;
mod policies;
mod reading;
mod receipts;
mod recovery;
mod screening;
mod team;
