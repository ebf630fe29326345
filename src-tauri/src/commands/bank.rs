use super::{PAGE_ROWS, desktop::file_to_write};
use crate::host::Host;
use owed_core::{
    engine::{Position, Result, Tag},
    slices::bank_files::{BankFileView, BankImportView, BankImported, BankPage, Folders},
};
use std::path::{Path, PathBuf};
use tauri::State;

#[tauri::command]
#[specta::specta]
pub async fn bank_folders(host: State<'_, Host>) -> Result<Folders> {
    host.office()?.bank_folders().await
}

#[tauri::command]
#[specta::specta]
pub async fn bank_files(host: State<'_, Host>, before: Option<Position>) -> Result<BankPage<BankFileView>> {
    host.office()?.bank_files(before, PAGE_ROWS).await
}

#[tauri::command]
#[specta::specta]
pub async fn bank_imports(
    host: State<'_, Host>,
    before: Option<Position>,
) -> Result<BankPage<BankImportView>> {
    host.office()?.bank_imports(before, PAGE_ROWS).await
}

#[tauri::command]
#[specta::specta]
pub async fn import_bank_file(host: State<'_, Host>, path: String) -> Result<BankImported> {
    host.office()?.import_bank_file(Path::new(path.trim())).await
}

#[tauri::command]
#[specta::specta]
pub async fn save_bank_file(
    host: State<'_, Host>,
    file: Tag,
    path: String,
    replace: bool,
    since: Position,
) -> Result<PathBuf> {
    host.office()?.unless_changed(&file, since).save_bank_file(&file, &file_to_write(&path, replace)?).await
}
