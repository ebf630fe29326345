//! What an auditor asks for: the period report, the audit log, all events and a verification.

use super::{PAGE_ROWS, desktop::file_to_write};
use crate::{desk::Desk, live::progress};
use owed_core::{
    domain::{
        calendar::Period,
        error::{Error, Result},
        ids::{Position, Tag},
    },
    office::ReportChoice,
    slices::{
        audit_log::{AuditFilter, AuditPage},
        report::{PeriodReport, ReportRows},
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
pub async fn report(desk: State<'_, Desk>, period: Period) -> Result<PeriodReport> {
    let report = desk.office()?.report(period).await?;
    SHOWN.lock().await.insert(period, report.clone());
    Ok(report)
}

#[tauri::command]
#[specta::specta]
pub async fn report_rows(
    desk: State<'_, Desk>,
    choice: ReportChoice,
    after: Option<Tag>,
) -> Result<ReportRows> {
    desk.office()?.report_rows(choice, after, PAGE_ROWS).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_report(
    desk: State<'_, Desk>,
    period: Period,
    digest: String,
    path: String,
    replace: bool,
) -> Result<()> {
    let shown = SHOWN.lock().await.get(&period).filter(|report| report.head_digest == digest).cloned();
    let shown = shown.ok_or_else(|| Error::unavailable("ReportGone", "open the report again"))?;
    desk.office()?.write_report(&shown, &file_to_write(&path, replace)?).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_report_rows(
    app: AppHandle,
    desk: State<'_, Desk>,
    choice: ReportChoice,
    path: String,
    replace: bool,
) -> Result<u64> {
    desk.office()?.export_report_rows(choice, &file_to_write(&path, replace)?, &progress(&app)).await
}

#[tauri::command]
#[specta::specta]
pub async fn audit_log(
    desk: State<'_, Desk>,
    filter: AuditFilter,
    before: Option<Position>,
) -> Result<AuditPage> {
    desk.office()?.audit_log(&filter, before, PAGE_ROWS).await
}

#[tauri::command]
#[specta::specta]
pub async fn audit_people(desk: State<'_, Desk>) -> Result<Vec<String>> {
    desk.office()?.audit_people().await
}

/// A page of a large deed's events, after one position and through another.
#[tauri::command]
#[specta::specta]
pub async fn audit_entries(desk: State<'_, Desk>, after: Position, through: Position) -> Result<Vec<Entry>> {
    desk.office()?.audit_entries(after, through.min(after.saturating_add(PAGE_ROWS as i64))).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_audit_log(
    app: AppHandle,
    desk: State<'_, Desk>,
    filter: AuditFilter,
    path: String,
    replace: bool,
) -> Result<u64> {
    desk.office()?.export_audit_log(&filter, &file_to_write(&path, replace)?, &progress(&app)).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_events(
    app: AppHandle,
    desk: State<'_, Desk>,
    path: String,
    replace: bool,
) -> Result<u64> {
    desk.office()?.export_events(&file_to_write(&path, replace)?, &progress(&app)).await
}

#[tauri::command]
#[specta::specta]
pub async fn verify(app: AppHandle, desk: State<'_, Desk>, noted: Option<String>) -> Result<Verification> {
    desk.office()?.verify(noted.as_deref(), &progress(&app)).await
}

#[tauri::command]
#[specta::specta]
pub async fn rebuild(app: AppHandle, desk: State<'_, Desk>) -> Result<()> {
    desk.office()?.rebuild(&progress(&app)).await
}

/// Gives the files that were deleted.
#[tauri::command]
#[specta::specta]
pub async fn delete_copies(desk: State<'_, Desk>, confirmed: bool) -> Result<Vec<std::path::PathBuf>> {
    desk.office()?.delete_copies(confirmed).await
}
