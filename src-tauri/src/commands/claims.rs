use crate::{host::Host, live::progress};
use owed_core::{
    engine::Result,
    sheets::{ImportOptions, Layout, ReadOptions},
    slices::claims::ClaimsReport,
};
use std::path::Path;
use tauri::{AppHandle, State};

#[tauri::command]
#[specta::specta]
pub async fn claims_layout(host: State<'_, Host>, path: String, options: ReadOptions) -> Result<Layout> {
    host.office()?.claims_layout(Path::new(path.trim()), &options).await
}

#[tauri::command]
#[specta::specta]
pub async fn import_claims(
    app: AppHandle,
    host: State<'_, Host>,
    path: String,
    options: ImportOptions,
) -> Result<ClaimsReport> {
    host.office()?.import_claims(Path::new(path.trim()), &options, &progress(&app)).await
}
