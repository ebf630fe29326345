//! Backups, restoring one, and resuming a store that has gone back in time.

use crate::{desk::Desk, live::progress};
use owed_core::{
    domain::{error::Result, ids::Position, settings::Settings},
    office::{Office, Operation, Restored},
    slices::recovery::{Gap, Recovery},
    store::Backup,
};
use std::path::{Path, PathBuf};
use tauri::{AppHandle, State};

#[tauri::command]
#[specta::specta]
pub async fn backups(desk: State<'_, Desk>) -> Result<Vec<Backup>> {
    desk.office()?.backups()
}

#[tauri::command]
#[specta::specta]
pub async fn back_up(desk: State<'_, Desk>, to: Option<String>) -> Result<PathBuf> {
    desk.office()?.back_up(to.as_deref().map(str::trim).map(Path::new)).await
}

/// Also where the store is too damaged to open. Work goes on until the person has confirmed.
#[tauri::command]
#[specta::specta]
pub async fn restore(
    app: AppHandle,
    desk: State<'_, Desk>,
    backup: String,
    confirmed: bool,
) -> Result<Restored> {
    let options = match desk.office() {
        Ok(office) => office.allow(Operation::Configure).map(|()| office.options().clone())?,
        Err(_) => desk.options()?,
    };
    let progress = progress(&app);
    let restoring = Office::restore(options, Path::new(backup.trim()), confirmed, &progress);
    if confirmed { desk.while_closed(restoring).await } else { restoring.await }
}

#[tauri::command]
#[specta::specta]
pub async fn recovery(desk: State<'_, Desk>) -> Result<Option<Recovery>> {
    desk.office()?.recovery().await
}

#[tauri::command]
#[specta::specta]
pub async fn gap(desk: State<'_, Desk>) -> Result<Gap> {
    desk.office()?.gap().await
}

#[tauri::command]
#[specta::specta]
pub async fn declare_restored(desk: State<'_, Desk>, since: Position) -> Result<()> {
    desk.office()?.unless_changed(&Settings::subject(), since).declare_restored().await
}

#[tauri::command]
#[specta::specta]
pub async fn resume_after_restore(
    desk: State<'_, Desk>,
    bank_files_went_out: Option<bool>,
    reason: String,
    confirmed: bool,
) -> Result<()> {
    desk.office()?.resume_after_restore(bank_files_went_out, &reason, confirmed).await
}
