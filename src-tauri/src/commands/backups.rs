//! Backups, restoring one, and resuming a restored store.

use crate::{host::Host, live::progress};
use owed_core::{
    engine::{Position, Result, Settings, store::Backup},
    office::Restored,
    slice::{Office, Operation},
    slices::recovery::{Gap, Recovery},
};
use std::path::{Path, PathBuf};
use tauri::{AppHandle, State};

#[tauri::command]
#[specta::specta]
pub async fn backups(host: State<'_, Host>) -> Result<Vec<Backup>> {
    host.office()?.backups()
}

#[tauri::command]
#[specta::specta]
pub async fn back_up(host: State<'_, Host>, to: Option<String>) -> Result<PathBuf> {
    host.office()?.back_up(to.as_deref().map(str::trim).map(Path::new)).await
}

/// Also where the store is too damaged to open. Work goes on until the person has confirmed.
#[tauri::command]
#[specta::specta]
pub async fn restore(
    app: AppHandle,
    host: State<'_, Host>,
    backup: String,
    confirmed: bool,
) -> Result<Restored> {
    let options = match host.office() {
        Ok(office) => office.allow(Operation::Configure).map(|()| office.options().clone())?,
        Err(_) => host.options()?,
    };
    let progress = progress(&app);
    let restoring = Office::restore(options, Path::new(backup.trim()), confirmed, &progress);
    if confirmed { host.while_closed(restoring).await } else { restoring.await }
}

#[tauri::command]
#[specta::specta]
pub async fn recovery(host: State<'_, Host>) -> Result<Option<Recovery>> {
    host.office()?.recovery().await
}

#[tauri::command]
#[specta::specta]
pub async fn gap(host: State<'_, Host>) -> Result<Gap> {
    host.office()?.gap().await
}

#[tauri::command]
#[specta::specta]
pub async fn declare_restored(host: State<'_, Host>, since: Position) -> Result<()> {
    host.office()?.unless_changed(&Settings::subject(), since).declare_restored().await
}

#[tauri::command]
#[specta::specta]
pub async fn resume_after_restore(
    host: State<'_, Host>,
    bank_files_went_out: Option<bool>,
    reason: String,
    confirmed: bool,
) -> Result<()> {
    host.office()?.resume_after_restore(bank_files_went_out, &reason, confirmed).await
}
