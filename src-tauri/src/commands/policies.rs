//! A policy's page, and the book as a whole.

use super::desktop::file_to_write;
use crate::{desk::Desk, live::progress};
use owed_core::{
    domain::{
        error::{Error, Result},
        ids::{PolicyId, Position},
    },
    office::{Erased, PolicyPage},
    sheets::{Layout, ReadOptions},
    slices::policies::{ImportOptions, ImportReport, LatestImport, PolicyCounts, PolicyFilter, PolicyRows},
    store::PolicyOrder,
};
use std::path::Path;
use tauri::{AppHandle, State};

#[tauri::command]
#[specta::specta]
pub async fn policy_page(desk: State<'_, Desk>, id: PolicyId) -> Result<PolicyPage> {
    desk.office()?.policy_page(&id).await
}

#[tauri::command]
#[specta::specta]
pub async fn book_layout(desk: State<'_, Desk>, path: String, options: ReadOptions) -> Result<Layout> {
    desk.office()?.book_layout(Path::new(path.trim()), &options).await
}

#[tauri::command]
#[specta::specta]
pub async fn import_policies(
    app: AppHandle,
    desk: State<'_, Desk>,
    path: String,
    options: ImportOptions,
) -> Result<ImportReport> {
    desk.office()?.import_policies(Path::new(path.trim()), &options, &progress(&app)).await
}

#[tauri::command]
#[specta::specta]
pub async fn latest_import(desk: State<'_, Desk>) -> Result<Option<LatestImport>> {
    desk.office()?.latest_import().await
}

#[tauri::command]
#[specta::specta]
pub async fn list_policies(
    desk: State<'_, Desk>,
    filter: PolicyFilter,
    order: PolicyOrder,
    after: Option<String>,
    limit: u32,
) -> Result<PolicyRows> {
    desk.office()?.list_policies(&filter, order, after.as_deref(), limit as usize).await
}

#[tauri::command]
#[specta::specta]
pub async fn count_policies(desk: State<'_, Desk>, filter: PolicyFilter) -> Result<PolicyCounts> {
    desk.office()?.count_policies(&filter).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_policies(
    app: AppHandle,
    desk: State<'_, Desk>,
    filter: PolicyFilter,
    order: PolicyOrder,
    path: String,
    replace: bool,
) -> Result<u64> {
    desk.office()?.export_matching(&filter, order, &file_to_write(&path, replace)?, &progress(&app)).await
}

#[tauri::command]
#[specta::specta]
pub async fn erasure_obstacle(desk: State<'_, Desk>, id: PolicyId) -> Result<Option<Error>> {
    desk.office()?.erasure_obstacle(&id).await
}

#[tauri::command]
#[specta::specta]
pub async fn erase(desk: State<'_, Desk>, id: PolicyId, confirmed: bool, since: Position) -> Result<Erased> {
    desk.office()?.unless_changed(&id.tag(), since).erase(&[id], confirmed).await
}
