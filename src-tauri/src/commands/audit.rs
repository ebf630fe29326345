//! What an auditor asks for: the period report, the audit log, all events and a verification.

use super::{PAGE_ROWS, desktop::file_to_write};
use crate::{host::Host, live::progress};
use owed_core::{
    engine::{Error, Period, Position, Result, Tag},
    views::{
        audit_log::{AuditFilter, AuditPage},
        report::{PeriodReport, ReportChoice, ReportRows},
        timeline::Entry,
        verify::Verification,
    },
};
use std::collections::BTreeMap;
use tauri::{AppHandle, State};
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
pub async fn report_rows(
    host: State<'_, Host>,
    choice: ReportChoice,
    after: Option<Tag>,
) -> Result<ReportRows> {
    host.office()?.report_rows(choice, after, PAGE_ROWS).await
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

#[tauri::command]
#[specta::specta]
pub async fn export_report_rows(
    app: AppHandle,
    host: State<'_, Host>,
    choice: ReportChoice,
    path: String,
    replace: bool,
) -> Result<u64> {
    host.office()?.export_report_rows(choice, &file_to_write(&path, replace)?, &progress(&app)).await
}

#[tauri::command]
#[specta::specta]
pub async fn audit_log(
    host: State<'_, Host>,
    filter: AuditFilter,
    before: Option<Position>,
) -> Result<AuditPage> {
    host.office()?.audit_log(&filter, before, PAGE_ROWS).await
}

#[tauri::command]
#[specta::specta]
pub async fn audit_people(host: State<'_, Host>) -> Result<Vec<String>> {
    host.office()?.audit_people().await
}

/// A page of a large commit's events, after one position and through another.
#[tauri::command]
#[specta::specta]
pub async fn audit_entries(host: State<'_, Host>, after: Position, through: Position) -> Result<Vec<Entry>> {
    host.office()?.audit_entries(after, through.min(after.saturating_add(PAGE_ROWS as i64))).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_audit_log(
    app: AppHandle,
    host: State<'_, Host>,
    filter: AuditFilter,
    path: String,
    replace: bool,
) -> Result<u64> {
    host.office()?.export_audit_log(&filter, &file_to_write(&path, replace)?, &progress(&app)).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_events(
    app: AppHandle,
    host: State<'_, Host>,
    path: String,
    replace: bool,
) -> Result<u64> {
    host.office()?.export_events(&file_to_write(&path, replace)?, &progress(&app)).await
}

#[tauri::command]
#[specta::specta]
pub async fn verify(app: AppHandle, host: State<'_, Host>, noted: Option<String>) -> Result<Verification> {
    host.office()?.verify(noted.as_deref(), &progress(&app)).await
}

#[tauri::command]
#[specta::specta]
pub async fn rebuild(app: AppHandle, host: State<'_, Host>) -> Result<()> {
    host.office()?.rebuild(&progress(&app)).await
}

/// Gives the files that were deleted.
#[tauri::command]
#[specta::specta]
pub async fn delete_copies(host: State<'_, Host>, confirmed: bool) -> Result<Vec<std::path::PathBuf>> {
    host.office()?.delete_copies(confirmed).await
}
