//! What the window asks of the desktop around it.

use crate::{launch::Launch, window::Closing};
use owed_core::engine::{Error, Invalid, Result};
use serde::{Deserialize, Serialize};
use std::{path::PathBuf, sync::atomic::Ordering};
use tauri::{AppHandle, State, WebviewWindow};
use tauri_plugin_autostart::ManagerExt;
use tauri_plugin_dialog::DialogExt;

#[derive(Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Desktop {
    version: &'static str,
    data_folder: String,
    log_folder: String,
    /// Where a saved file goes unless the person says otherwise. It ends in a separator.
    save_folder: String,
    starts_at_login: bool,
}

#[tauri::command]
#[specta::specta]
pub fn desktop(app: AppHandle, launch: State<Launch>) -> Desktop {
    let save_folder = dirs::download_dir().or_else(dirs::home_dir).unwrap_or_else(|| launch.data_dir.clone());
    Desktop {
        version: env!("CARGO_PKG_VERSION"),
        data_folder: launch.data_dir.display().to_string(),
        log_folder: launch.log_folder().display().to_string(),
        save_folder: save_folder.join("").display().to_string(),
        starts_at_login: app.autolaunch().is_enabled().unwrap_or(false),
    }
}

#[tauri::command]
#[specta::specta]
pub fn set_start_at_login(app: AppHandle, launch: State<Launch>, on: bool) -> Result<()> {
    let unavailable = |cause: String| Error::unavailable("StartAtLoginUnavailable", cause);
    if on && launch.database_url.is_some() {
        let cause = "this window was given its database when it started, and that address may hold a \
                     password. Start Owed without it, connect from the window, and turn this on then";
        return Err(unavailable(cause.into()));
    }
    let login = app.autolaunch();
    if on { login.enable() } else { login.disable() }.map_err(|cause| unavailable(cause.to_string()))
}

#[derive(Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Wanted {
    File { extensions: Vec<String> },
    Folder,
    NewFile { name: String },
}

/// Opens the system's own file dialog, at the folder of what is typed. Gives nothing if the person cancels it.
#[tauri::command(async)]
#[specta::specta]
pub fn choose_path(window: WebviewWindow, wanted: Wanted, typed: String) -> Option<String> {
    let mut dialog = window.dialog().file().set_parent(&window);
    if let Some(folder) = std::path::Path::new(typed.trim()).ancestors().find(|path| path.is_dir()) {
        dialog = dialog.set_directory(folder);
    }
    let chosen = match wanted {
        Wanted::File { extensions } => {
            // GTK matches extensions letter for letter, and exports are often named BOOK.CSV.
            let spellings: Vec<String> =
                extensions.iter().flat_map(|it| [it.clone(), it.to_uppercase()]).collect();
            let spellings: Vec<&str> = spellings.iter().map(String::as_str).collect();
            dialog
                .add_filter(extensions.join(", "), &spellings)
                .add_filter("All files", &["*"])
                .blocking_pick_file()
        }
        Wanted::Folder => dialog.blocking_pick_folder(),
        Wanted::NewFile { name } => dialog.set_file_name(name).blocking_save_file(),
    };
    chosen.map(|path| path.to_string())
}

/// Opens the system's print dialog. The page's print styles decide what goes on paper.
#[tauri::command]
#[specta::specta]
pub fn print_page(window: WebviewWindow) -> Result<()> {
    window.print().map_err(|cause| Error::unavailable("PrintingUnavailable", cause))
}

/// A typed path never replaces a file unasked.
pub fn file_to_write(typed: &str, replace: bool) -> Result<PathBuf> {
    let path = PathBuf::from(typed.trim());
    if path.is_file() && !replace {
        let question = format!("There is a file at {} already. It will be replaced.", path.display());
        return Err(Invalid::ConfirmationRequired(question).into());
    }
    Ok(path)
}

#[tauri::command]
#[specta::specta]
pub fn keep_open(closing: State<Closing>) {
    closing.warned.store(false, Ordering::Relaxed);
}

#[tauri::command]
#[specta::specta]
pub fn quit(app: AppHandle) {
    app.exit(0);
}
