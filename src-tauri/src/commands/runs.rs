use crate::{host::Host, live::progress};
use owed_core::{
    engine::{Period, Result},
    slices::runs::RunPreview,
    views::overview::RunsView,
};
use tauri::{AppHandle, State};

#[tauri::command]
#[specta::specta]
pub async fn runs(host: State<'_, Host>) -> Result<RunsView> {
    host.office()?.runs().await
}

#[tauri::command]
#[specta::specta]
pub async fn preview_run(app: AppHandle, host: State<'_, Host>, period: Period) -> Result<RunPreview> {
    host.office()?.preview_run(period, &progress(&app)).await
}
