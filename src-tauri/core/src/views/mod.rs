//! What is read across all slices: lists, timelines, health, reports and verification. Nothing here records an event.

pub mod audit_log;
pub mod case;
pub mod dashboard;
pub mod feeds;
pub mod figure;
pub mod health;
pub mod lists;
pub mod metrics;
pub mod overview;
pub mod policy_page;
pub mod report;
pub mod run_preview;
pub mod search;
pub mod timeline;
pub mod verify;
