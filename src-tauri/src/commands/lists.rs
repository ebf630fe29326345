//! The lists, and the story of any row.

use crate::desk::Desk;
use owed_core::{
    domain::{error::Result, ids::Tag},
    office::Counted,
    slices::{
        dashboard::Dashboard,
        lists::{Filter, Page},
        timeline::Entry,
    },
    store::{Cursor, Sort},
};
use tauri::State;

const PAGE_ROWS: usize = 100;
const DASHBOARD_ROWS: usize = 4;

#[tauri::command]
#[specta::specta]
pub async fn counts(desk: State<'_, Desk>, filters: Vec<Filter>) -> Result<Vec<Counted>> {
    desk.office()?.counts(&filters).await
}

#[tauri::command]
#[specta::specta]
pub async fn dashboard(desk: State<'_, Desk>) -> Result<Dashboard> {
    desk.office()?.dashboard(DASHBOARD_ROWS).await
}

#[tauri::command]
#[specta::specta]
pub async fn page(desk: State<'_, Desk>, filter: Filter, sort: Sort, after: Option<Cursor>) -> Result<Page> {
    desk.office()?.page(&filter, sort, after.as_ref(), PAGE_ROWS).await
}

#[tauri::command]
#[specta::specta]
pub async fn timeline(desk: State<'_, Desk>, subject: Tag) -> Result<Vec<Entry>> {
    desk.office()?.timeline(&subject).await
}
