//! Previewing and confirming. Every form that changes the book, its money or its schedule comes through here.

use crate::host::Host;
use owed_core::{
    engine::{Position, Result},
    office::{Confirmation, Done, Preview, Proposal},
};
use tauri::State;

#[tauri::command]
#[specta::specta]
pub async fn head(host: State<'_, Host>) -> Result<Position> {
    host.office()?.head().await
}

#[tauri::command]
#[specta::specta]
pub async fn preview(host: State<'_, Host>, proposal: Proposal, since: Position) -> Result<Preview> {
    host.office()?.preview(&proposal, Some(since)).await
}

#[tauri::command]
#[specta::specta]
pub async fn confirm(host: State<'_, Host>, proposal: Proposal, confirmation: Confirmation) -> Result<Done> {
    host.office()?.confirm(&proposal, &confirmation).await
}
