//! The one window, and what closing it means.

use crate::{launch::Launch, tray};
use serde::Serialize;
use std::sync::atomic::{AtomicBool, Ordering};
use tauri::{AppHandle, DragDropEvent, Manager, WebviewUrl, WebviewWindowBuilder, Window, WindowEvent};
use tauri_plugin_notification::NotificationExt;
use tauri_specta::Event;

const MAIN: &str = "main";

/// Closing would stop the work, as there is no tray to go on in.
#[derive(Clone, Serialize, specta::Type, Event)]
pub struct CloseWouldStopWork;

#[derive(Clone, Serialize, specta::Type, Event)]
pub struct FilesDropped(Vec<String>);

#[derive(Default)]
pub struct Closing {
    /// The warning is on screen. Closing once more quits, so that a stuck page cannot trap anyone.
    pub warned: AtomicBool,
    tray_explained: AtomicBool,
}

pub fn open(app: &AppHandle, launch: &Launch) -> tauri::Result<()> {
    app.manage(Closing::default());
    let in_tray = tray::show(app) && launch.hidden;
    WebviewWindowBuilder::new(app, MAIN, WebviewUrl::default())
        .title("Owed")
        .inner_size(1440.0, 900.0)
        .min_inner_size(1100.0, 640.0)
        .prevent_overflow()
        .visible(!in_tray)
        .data_directory(launch.data_dir.join("window"))
        .on_navigation(|url| matches!(url.host_str(), Some("localhost" | "tauri.localhost")))
        .build()
        .map(drop)
}

pub fn show(app: &AppHandle) {
    if let Some(window) = app.get_webview_window(MAIN) {
        logged(window.show().and_then(|()| window.unminimize()).and_then(|()| window.set_focus()));
    }
}

pub fn notify(app: &AppHandle, title: &str, body: &str) {
    logged(app.notification().builder().title(title).body(body).show());
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    let app = window.app_handle();
    match event {
        WindowEvent::CloseRequested { api, .. } => {
            let closing = app.state::<Closing>();
            if tray::show(app) {
                api.prevent_close();
                logged(window.hide());
                if !closing.tray_explained.swap(true, Ordering::Relaxed) {
                    notify(app, "Owed is still working", "To stop it, choose Quit from its tray icon.");
                }
            } else if !closing.warned.swap(true, Ordering::Relaxed) {
                api.prevent_close();
                logged(CloseWouldStopWork.emit(app));
            }
        }
        WindowEvent::DragDrop(DragDropEvent::Drop { paths, .. }) => {
            logged(FilesDropped(paths.iter().map(|path| path.display().to_string()).collect()).emit(app));
        }
        _ => {}
    }
}

/// For what the desktop may deny without harm to the work.
pub fn logged(outcome: Result<(), impl std::fmt::Display>) {
    if let Err(cause) = outcome {
        tracing::warn!("{cause}");
    }
}
