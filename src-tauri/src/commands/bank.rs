//! Files to and from the bank.

use super::{PAGE_ROWS, desktop::file_to_write};
use crate::desk::Desk;
use owed_core::{
    domain::{
        error::Result,
        ids::{Position, Tag},
    },
    office::BankImported,
    slices::bank_files::{BankFileView, BankImportView, BankPage, Folders},
};
use std::path::{Path, PathBuf};
use tauri::State;

#[tauri::command]
#[specta::specta]
pub async fn bank_folders(desk: State<'_, Desk>) -> Result<Folders> {
    desk.office()?.bank_folders().await
}

#[tauri::command]
#[specta::specta]
pub async fn bank_files(desk: State<'_, Desk>, before: Option<Position>) -> Result<BankPage<BankFileView>> {
    desk.office()?.bank_files(before, PAGE_ROWS).await
}

#[tauri::command]
#[specta::specta]
pub async fn bank_imports(
    desk: State<'_, Desk>,
    before: Option<Position>,
) -> Result<BankPage<BankImportView>> {
    desk.office()?.bank_imports(before, PAGE_ROWS).await
}

#[tauri::command]
#[specta::specta]
pub async fn import_bank_file(desk: State<'_, Desk>, path: String) -> Result<BankImported> {
    desk.office()?.import_bank_file(Path::new(path.trim())).await
}

#[tauri::command]
#[specta::specta]
pub async fn save_bank_file(
    desk: State<'_, Desk>,
    file: Tag,
    path: String,
    replace: bool,
    since: Position,
) -> Result<PathBuf> {
    desk.office()?.unless_changed(&file, since).save_bank_file(&file, &file_to_write(&path, replace)?).await
}
