//! The period report, which stays here so that it can be exported as it was shown.

use super::desktop::file_to_write;
use crate::host::Host;
use owed_core::{
    engine::{Error, Period, Result},
    views::report::PeriodReport,
};
use std::collections::BTreeMap;
use tauri::State;
use tokio::sync::Mutex;

/// The latest report of each period that the window was given. Its figures cannot be worked out again once the
/// store has moved on, and an export must agree with the screen.
static SHOWN: Mutex<BTreeMap<Period, PeriodReport>> = Mutex::const_new(BTreeMap::new());

#[tauri::command]
#[specta::specta]
pub async fn report(host: State<'_, Host>, period: Period) -> Result<PeriodReport> {
    let report = host.office()?.report(period).await?;
    SHOWN.lock().await.insert(period, report.clone());
    Ok(report)
}

#[tauri::command]
#[specta::specta]
pub async fn export_report(
    host: State<'_, Host>,
    period: Period,
    digest: String,
    path: String,
    replace: bool,
) -> Result<()> {
    let shown = SHOWN.lock().await.get(&period).filter(|report| report.head_digest == digest).cloned();
    let shown = shown.ok_or_else(|| Error::unavailable("ReportGone", "open the report again"))?;
    host.office()?.write_report(&shown, &file_to_write(&path, replace)?).await
}
