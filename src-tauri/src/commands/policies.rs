//! A policy's page, and the book as a whole.

use super::desktop::file_to_write;
use crate::{host::Host, live::progress};
use owed_core::{
    domain::PolicyId,
    engine::{Error, Position, Result},
    office::PolicyPage,
    sheets::{ImportOptions, Layout, ReadOptions},
    slices::{
        erasure::Erased,
        policies::{ImportReport, LatestImport, PolicyCounts, PolicyFilter, PolicyOrder, PolicyRows},
    },
};
use std::path::Path;
use tauri::{AppHandle, State};

#[tauri::command]
#[specta::specta]
pub async fn policy_page(host: State<'_, Host>, id: PolicyId) -> Result<PolicyPage> {
    host.office()?.policy_page(&id).await
}

#[tauri::command]
#[specta::specta]
pub async fn book_layout(host: State<'_, Host>, path: String, options: ReadOptions) -> Result<Layout> {
    host.office()?.book_layout(Path::new(path.trim()), &options).await
}

#[tauri::command]
#[specta::specta]
pub async fn import_policies(
    app: AppHandle,
    host: State<'_, Host>,
    path: String,
    options: ImportOptions,
) -> Result<ImportReport> {
    host.office()?.import_policies(Path::new(path.trim()), &options, &progress(&app)).await
}

#[tauri::command]
#[specta::specta]
pub async fn latest_import(host: State<'_, Host>) -> Result<Option<LatestImport>> {
    host.office()?.latest_import().await
}

#[tauri::command]
#[specta::specta]
pub async fn list_policies(
    host: State<'_, Host>,
    filter: PolicyFilter,
    order: PolicyOrder,
    after: Option<String>,
    limit: u32,
) -> Result<PolicyRows> {
    host.office()?.list_policies(&filter, order, after.as_deref(), limit as usize).await
}

#[tauri::command]
#[specta::specta]
pub async fn count_policies(host: State<'_, Host>, filter: PolicyFilter) -> Result<PolicyCounts> {
    host.office()?.count_policies(&filter).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_policies(
    app: AppHandle,
    host: State<'_, Host>,
    filter: PolicyFilter,
    order: PolicyOrder,
    path: String,
    replace: bool,
) -> Result<u64> {
    host.office()?.export_matching(&filter, order, &file_to_write(&path, replace)?, &progress(&app)).await
}

#[tauri::command]
#[specta::specta]
pub async fn erasure_obstacle(host: State<'_, Host>, id: PolicyId) -> Result<Option<Error>> {
    host.office()?.erasure_obstacle(&id).await
}

#[tauri::command]
#[specta::specta]
pub async fn erase(host: State<'_, Host>, id: PolicyId, confirmed: bool, since: Position) -> Result<Erased> {
    host.office()?.unless_changed(&id.tag(), since).erase(&[id], confirmed).await
}
