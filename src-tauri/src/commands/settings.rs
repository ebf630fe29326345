//! Business settings, which are events, and this machine's, which are a file and the keychain.

use crate::host::Host;
use owed_core::{
    engine::{RailName, Result},
    machine::MachineSettingView,
    slices::settings::{SettingChange, SettingView},
};
use tauri::State;

#[tauri::command]
#[specta::specta]
pub async fn settings(host: State<'_, Host>) -> Result<Vec<SettingView>> {
    host.office()?.settings().await
}

#[tauri::command]
#[specta::specta]
pub async fn check_rail(host: State<'_, Host>, rail: RailName) -> Result<()> {
    host.office()?.check_rail(rail).await
}

/// Those of the open store's own folder, so the demo never shows or changes the real ones.
#[tauri::command]
#[specta::specta]
pub async fn machine_settings(host: State<'_, Host>) -> Result<Vec<MachineSettingView>> {
    Ok(host.office()?.options().machine.views())
}

/// An empty text removes one of this machine's settings. The processors start again with the new ones, once their
/// batches are recorded.
#[tauri::command]
#[specta::specta]
pub async fn save_settings(
    host: State<'_, Host>,
    business: Vec<SettingChange>,
    own: Vec<(String, String)>,
) -> Result<()> {
    let reopens = !own.is_empty();
    let saved = host.office()?.save_settings(&business, own).await;
    if reopens { saved.and(host.reopen(None).await.map(drop)) } else { saved }
}
