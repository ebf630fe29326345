//! The overview, the lists and search.

use super::{PAGE_ROWS, desktop::file_to_write};
use crate::{host::Host, live::progress};
use owed_core::{
    engine::{
        Result, Tally,
        store::{Cursor, Filter, Sort},
    },
    views::{
        dashboard::Dashboard,
        lists::{Counted, Page},
        overview::{CauseGroup, Overview},
        search::Found,
    },
};
use tauri::{AppHandle, State};

const DASHBOARD_ROWS: usize = 3;

#[tauri::command]
#[specta::specta]
pub async fn counts(host: State<'_, Host>, filters: Vec<Filter>) -> Result<Vec<Counted>> {
    host.office()?.counts(&filters).await
}

#[tauri::command]
#[specta::specta]
pub async fn dashboard(host: State<'_, Host>) -> Result<Dashboard> {
    host.office()?.dashboard(DASHBOARD_ROWS).await
}

#[tauri::command]
#[specta::specta]
pub async fn page(host: State<'_, Host>, filter: Filter, sort: Sort, after: Option<Cursor>) -> Result<Page> {
    host.office()?.page(&filter, sort, after.as_ref(), PAGE_ROWS).await
}

#[tauri::command]
#[specta::specta]
pub async fn tally(host: State<'_, Host>, filter: Filter) -> Result<Tally> {
    Ok(host.office()?.page(&filter, Sort::default(), None, 1).await?.matching)
}

#[tauri::command]
#[specta::specta]
pub async fn causes(host: State<'_, Host>, filter: Filter) -> Result<Vec<CauseGroup>> {
    host.office()?.causes(&filter).await
}

#[tauri::command]
#[specta::specta]
pub async fn overview(host: State<'_, Host>) -> Result<Overview> {
    host.office()?.overview().await
}

#[tauri::command]
#[specta::specta]
pub async fn search(host: State<'_, Host>, typed: String) -> Result<Found> {
    host.office()?.search(&typed).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_rows(
    app: AppHandle,
    host: State<'_, Host>,
    filter: Filter,
    sort: Sort,
    path: String,
    replace: bool,
) -> Result<u64> {
    host.office()?.export_rows(&filter, sort, &file_to_write(&path, replace)?, &progress(&app)).await
}
