//! Approved claims, from a file.

use crate::{desk::Desk, live::progress};
use owed_core::{
    domain::error::Result,
    sheets::{ImportOptions, Layout, ReadOptions},
    slices::claims::ClaimsReport,
};
use std::path::Path;
use tauri::{AppHandle, State};

#[tauri::command]
#[specta::specta]
pub async fn claims_layout(desk: State<'_, Desk>, path: String, options: ReadOptions) -> Result<Layout> {
    desk.office()?.claims_layout(Path::new(path.trim()), &options).await
}

#[tauri::command]
#[specta::specta]
pub async fn import_claims(
    app: AppHandle,
    desk: State<'_, Desk>,
    path: String,
    options: ImportOptions,
) -> Result<ClaimsReport> {
    desk.office()?.import_claims(Path::new(path.trim()), &options, &progress(&app)).await
}
