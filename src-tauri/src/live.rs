//! Tells the window when to look again, and how far a long job has got.

use crate::{news, window::logged};
use owed_core::{engine::Error, slice::Office};
use serde::Serialize;
use std::{sync::Mutex, time::Duration};
use tauri::AppHandle;
use tauri_specta::Event;
use tokio::time::{Instant, sleep, timeout};

/// The least time between two updates, so that a run's commits leave the window free for its user.
const PASS_GAP: Duration = Duration::from_millis(400);
/// How often commits by others are looked for.
const POLL: Duration = Duration::from_secs(1);
/// How often to refresh when nothing is committed, since time alone makes rows late and processors stale.
const QUIET: Duration = Duration::from_secs(15);
/// A database that takes longer than this to answer counts as lost.
const SILENCE: Duration = Duration::from_secs(8);

#[derive(Clone, PartialEq, Serialize, specta::Type, Event)]
pub struct StoreChanged {
    /// Why the database cannot be reached, while it cannot.
    lost: Option<Error>,
}

pub async fn follow(app: &AppHandle, office: &Office) {
    tokio::join!(changes(app, office), news::announce(app, office));
}

async fn changes(app: &AppHandle, office: &Office) {
    let mut commits = office.commits();
    let mut told: Option<(Instant, StoreChanged)> = None;
    loop {
        let silent = |_| Err(Error::unavailable("DatabaseSilent", "the database does not answer"));
        let looked = timeout(SILENCE, office.look_for_commits()).await.unwrap_or_else(silent);
        let change = StoreChanged { lost: looked.err() };
        let committed = timeout(Duration::ZERO, commits.changed()).await.is_ok();
        if committed || told.as_ref().is_none_or(|(at, last)| *last != change || at.elapsed() >= QUIET) {
            logged(change.emit(app));
            told = Some((Instant::now(), change));
            sleep(PASS_GAP).await;
        }
        _ = timeout(POLL, commits.clone().changed()).await;
    }
}

#[derive(Clone, Serialize, specta::Type, Event)]
pub struct JobProgressed {
    done: u64,
    total: Option<u64>,
}

pub fn progress(app: &AppHandle) -> impl Fn(u64, Option<u64>) + Sync {
    let told = Mutex::new(Instant::now());
    move |done, total| {
        let mut told = told.lock().expect("nothing panics under this lock");
        if told.elapsed() >= PASS_GAP / 2 {
            *told = Instant::now();
            logged(JobProgressed { done, total }.emit(app));
        }
    }
}
