//! The overview, the lists and search.

use super::{PAGE_ROWS, desktop::file_to_write};
use crate::{desk::Desk, live::progress};
use owed_core::{
    domain::{error::Result, money::Tally},
    office::{Counted, Overview},
    slices::{
        dashboard::Dashboard,
        lists::{Filter, Page},
        overview::CauseGroup,
        search::Found,
    },
    store::{Cursor, Sort},
};
use tauri::{AppHandle, State};

const DASHBOARD_ROWS: usize = 3;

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
pub async fn tally(desk: State<'_, Desk>, filter: Filter) -> Result<Tally> {
    Ok(desk.office()?.page(&filter, Sort::default(), None, 1).await?.matching)
}

#[tauri::command]
#[specta::specta]
pub async fn causes(desk: State<'_, Desk>, filter: Filter) -> Result<Vec<CauseGroup>> {
    desk.office()?.causes(&filter).await
}

#[tauri::command]
#[specta::specta]
pub async fn overview(desk: State<'_, Desk>) -> Result<Overview> {
    desk.office()?.overview().await
}

#[tauri::command]
#[specta::specta]
pub async fn search(desk: State<'_, Desk>, typed: String) -> Result<Found> {
    desk.office()?.search(&typed).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_rows(
    app: AppHandle,
    desk: State<'_, Desk>,
    filter: Filter,
    sort: Sort,
    path: String,
    replace: bool,
) -> Result<u64> {
    desk.office()?.export_rows(&filter, sort, &file_to_write(&path, replace)?, &progress(&app)).await
}
