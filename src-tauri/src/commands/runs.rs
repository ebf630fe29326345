//! The schedule and its runs.

use crate::{desk::Desk, live::progress};
use owed_core::{
    domain::{calendar::Period, error::Result},
    office::RunPreview,
    slices::overview::RunsView,
};
use tauri::{AppHandle, State};

#[tauri::command]
#[specta::specta]
pub async fn runs(desk: State<'_, Desk>) -> Result<RunsView> {
    desk.office()?.runs().await
}

#[tauri::command]
#[specta::specta]
pub async fn preview_run(app: AppHandle, desk: State<'_, Desk>, period: Period) -> Result<RunPreview> {
    desk.office()?.preview_run(period, &progress(&app)).await
}
