//! Opening a store, and what is the same on every screen.

use crate::desk::Desk;
use chrono::TimeDelta;
use owed_core::{
    domain::{actor::Role, error::Result},
    office::Session,
    slices::settings::StoreKind,
};
use tauri::State;

/// Fails with `StoreNotFound` on a first start.
#[tauri::command]
#[specta::specta]
pub async fn session(desk: State<'_, Desk>) -> Result<Session> {
    desk.opened().await?.session().await
}

#[tauri::command]
#[specta::specta]
pub async fn create_store(desk: State<'_, Desk>, kind: StoreKind) -> Result<()> {
    desk.create(kind).await
}

#[tauri::command]
#[specta::specta]
pub async fn show_demo(desk: State<'_, Desk>, demo: bool) -> Result<()> {
    match desk.reopen(Some(demo)).await {
        Err(error) if demo => Err(error),
        // Whatever is amiss with this machine's own store, the session says so.
        _ => Ok(()),
    }
}

#[tauri::command]
#[specta::specta]
pub async fn move_clock(desk: State<'_, Desk>, hours: i32) -> Result<()> {
    // In the demo the clock belongs to the visitor, whichever role they play.
    let office = desk.office()?;
    office.as_role(Role::Admin).await.unwrap_or(office).move_clock(TimeDelta::hours(hours.into())).await
}

#[tauri::command]
#[specta::specta]
pub async fn play_role(desk: State<'_, Desk>, role: Role) -> Result<()> {
    desk.play(role).await
}

#[tauri::command]
#[specta::specta]
pub async fn restart_demo(desk: State<'_, Desk>) -> Result<()> {
    desk.restart_demo().await
}
