//! Desktop notifications: one for a burst of new cases, and one for each run that is overdue.

use crate::window::notify;
use owed_core::{slice::Office, views::dashboard::Dashboard};
use std::time::Duration;
use tauri::AppHandle;

const LOOK_EVERY: Duration = Duration::from_secs(5);
/// A burst that never ends is announced after five minutes all the same.
const BURST_LOOKS_MAX: u32 = 60;
/// The processor starts a due run within two looks, so only one that waits longer is news.
const OVERDUE_LOOKS: u32 = 4;

#[derive(Default)]
struct News {
    cases: Option<i64>,
    new_cases: i64,
    burst_looks: u32,
    overdue_runs: i64,
    overdue_looks: u32,
}

pub async fn announce(app: &AppHandle, office: &Office) {
    let mut news = News::default();
    loop {
        if let Ok(dashboard) = office.dashboard(0).await {
            for (title, body) in [news.of_cases(&dashboard), news.of_runs(&dashboard)].into_iter().flatten() {
                notify(app, &title, body);
            }
        }
        tokio::time::sleep(LOOK_EVERY).await;
    }
}

impl News {
    fn of_cases(&mut self, dashboard: &Dashboard) -> Option<(String, &'static str)> {
        let count = dashboard.needs_attention.count;
        let grown = (count - self.cases.replace(count).unwrap_or(count)).max(0);
        self.new_cases = (self.new_cases + grown).min(count);
        self.burst_looks = if self.new_cases > 0 { self.burst_looks + 1 } else { 0 };
        if grown > 0 && self.burst_looks < BURST_LOOKS_MAX {
            return None;
        }
        self.burst_looks = 0;
        let title = match std::mem::take(&mut self.new_cases) {
            0 => return None,
            1 => "A new case needs attention".into(),
            many => format!("{many} new cases need attention"),
        };
        Some((title, "Open the case desk in Owed."))
    }

    fn of_runs(&mut self, dashboard: &Dashboard) -> Option<(String, &'static str)> {
        let overdue = dashboard.runs_not_started.overdue;
        self.overdue_looks =
            if overdue > self.overdue_runs { 1 } else { self.overdue_looks.saturating_add(1) };
        self.overdue_runs = overdue;
        let title = match overdue {
            1 => "A collection run is overdue".into(),
            many => format!("{many} collection runs are overdue"),
        };
        let is_news = overdue > 0 && self.overdue_looks == OVERDUE_LOOKS;
        is_news.then_some((title, "Nothing is billed until an admin starts it in Owed."))
    }
}
