//! Business settings, which are events, and this machine's, which are a file and the keychain.

use crate::desk::Desk;
use owed_core::{
    domain::{error::Result, rail::RailName},
    machine::MachineSettingView,
    office::{SettingChange, SettingView},
};
use tauri::State;

#[tauri::command]
#[specta::specta]
pub async fn settings(desk: State<'_, Desk>) -> Result<Vec<SettingView>> {
    desk.office()?.settings().await
}

#[tauri::command]
#[specta::specta]
pub async fn check_rail(desk: State<'_, Desk>, rail: RailName) -> Result<()> {
    desk.office()?.check_rail(rail).await
}

/// Those of the open store's own folder, so the demo never shows or changes the real ones.
#[tauri::command]
#[specta::specta]
pub async fn machine_settings(desk: State<'_, Desk>) -> Result<Vec<MachineSettingView>> {
    Ok(desk.office()?.options().machine.views())
}

/// An empty text removes one of this machine's settings. The processors start again with the new ones, once their
/// batches are recorded.
#[tauri::command]
#[specta::specta]
pub async fn save_settings(
    desk: State<'_, Desk>,
    business: Vec<SettingChange>,
    own: Vec<(String, String)>,
) -> Result<()> {
    let reopens = !own.is_empty();
    let saved = desk.office()?.save_settings(&business, own).await;
    if reopens { saved.and(desk.reopen(None).await.map(drop)) } else { saved }
}
