//! Previewing and confirming. Every form that changes the book, its money or its schedule comes through here.

use crate::desk::Desk;
use owed_core::{
    domain::{error::Result, ids::Position},
    office::{Confirmation, Done, Preview, Proposal},
};
use tauri::State;

#[tauri::command]
#[specta::specta]
pub async fn head(desk: State<'_, Desk>) -> Result<Position> {
    desk.office()?.head().await
}

#[tauri::command]
#[specta::specta]
pub async fn preview(desk: State<'_, Desk>, proposal: Proposal, since: Position) -> Result<Preview> {
    desk.office()?.preview(&proposal, Some(since)).await
}

#[tauri::command]
#[specta::specta]
pub async fn confirm(desk: State<'_, Desk>, proposal: Proposal, confirmation: Confirmation) -> Result<Done> {
    desk.office()?.confirm(&proposal, &confirmation).await
}
