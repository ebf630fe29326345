//! Opening a store, and what is the same on every screen.

use crate::host::Host;
use chrono::TimeDelta;
use owed_core::{
    engine::{Result, Role},
    office::Session,
    slices::settings::StoreKind,
};
use tauri::State;

/// Fails with `StoreNotFound` on a first start.
#[tauri::command]
#[specta::specta]
pub async fn session(host: State<'_, Host>) -> Result<Session> {
    host.opened().await?.session().await
}

#[tauri::command]
#[specta::specta]
pub async fn create_store(host: State<'_, Host>, kind: StoreKind) -> Result<()> {
    host.create(kind).await
}

#[tauri::command]
#[specta::specta]
pub async fn show_demo(host: State<'_, Host>, demo: bool) -> Result<()> {
    match host.reopen(Some(demo)).await {
        Err(error) if demo => Err(error),
        // Whatever is amiss with this machine's own store, the session says so.
        _ => Ok(()),
    }
}

#[tauri::command]
#[specta::specta]
pub async fn move_clock(host: State<'_, Host>, hours: i32) -> Result<()> {
    // In the demo the clock belongs to the visitor, whichever role they play.
    let office = host.office()?;
    office.as_role(Role::Admin).await.unwrap_or(office).move_clock(TimeDelta::hours(hours.into())).await
}

#[tauri::command]
#[specta::specta]
pub async fn play_role(host: State<'_, Host>, role: Role) -> Result<()> {
    host.play(role).await
}

#[tauri::command]
#[specta::specta]
pub async fn restart_demo(host: State<'_, Host>) -> Result<()> {
    host.restart_demo().await
}
