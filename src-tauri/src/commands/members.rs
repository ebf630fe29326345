//! The people of a team.

use crate::desk::Desk;
use owed_core::{domain::error::Result, office::Member};
use tauri::State;

#[tauri::command]
#[specta::specta]
pub async fn members(desk: State<'_, Desk>) -> Result<Vec<Member>> {
    desk.office()?.members().await
}
