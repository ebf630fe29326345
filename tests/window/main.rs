//! The desktop app from outside: the real window on a real store, driven through WebDriver.

#![cfg(target_os = "linux")]

mod bindings;
mod cases;
mod contact;
mod days;
mod desktop;
mod harness;
