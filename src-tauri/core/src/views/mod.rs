//! What is read across all slices: lists, timelines, health, reports and verification. Nothing here records an event.

pub mod audit_log;
pub mod case_desk;
pub mod dashboard;
pub mod health;
pub mod lists;
pub mod overview;
pub mod policy_page;
pub mod report;
pub mod search;
pub mod timeline;
pub mod verify;
