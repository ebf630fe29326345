//! Business settings, which are events, and this machine's, which are a file and the keychain.

use crate::desk::Desk;
use owed_core::{
    domain::{error::Result, rail::RailName, settings::Automation},
    files::off_thread,
    machine::MachineSettingView,
    office::{Operation, SettingView},
};
use tauri::State;

#[tauri::command]
#[specta::specta]
pub async fn settings(desk: State<'_, Desk>) -> Result<Vec<SettingView>> {
    desk.office()?.settings().await
}

#[tauri::command]
#[specta::specta]
pub async fn set_setting(desk: State<'_, Desk>, key: String, typed: String) -> Result<()> {
    desk.office()?.set_setting(&key, &typed).await
}

#[tauri::command]
#[specta::specta]
pub async fn pause(
    desk: State<'_, Desk>,
    automation: Automation,
    paused: bool,
    reason: String,
) -> Result<()> {
    desk.office()?.pause(automation, paused, &reason).await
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

/// An empty text removes a setting. The processors start again with the new ones, once their batches are recorded.
#[tauri::command]
#[specta::specta]
pub async fn save_machine_settings(desk: State<'_, Desk>, changes: Vec<(String, String)>) -> Result<()> {
    let office = desk.office()?;
    office.allow(Operation::Configure)?;
    let mut machine = office.options().machine.clone();
    // The keychain may wait for a person to unlock it.
    let save = move || changes.iter().try_for_each(|(key, typed)| machine.save(key, typed));
    let saved = off_thread(save).await;
    saved.and(desk.reopen(None).await.map(drop))
}
