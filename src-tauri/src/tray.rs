//! The tray icon, under which the processors go on working while the window is closed.

use crate::window;
use std::panic::{AssertUnwindSafe, catch_unwind};
use tauri::{AppHandle, menu::MenuBuilder, tray::TrayIconBuilder};

const TRAY: &str = "owed";

/// Shows the icon if the desktop has a place for it, and says whether it has.
pub fn show(app: &AppHandle) -> bool {
    // Tauri panics where the system lacks the indicator library.
    let built = || catch_unwind(AssertUnwindSafe(|| build(app))).is_ok_and(|built| built.is_ok());
    desktop_has_one() && (app.tray_by_id(TRAY).is_some() || built())
}

fn build(app: &AppHandle) -> tauri::Result<()> {
    let menu = MenuBuilder::new(app).text("open", "Open Owed").text("quit", "Quit and stop work").build()?;
    let icon = app.default_window_icon().expect("tauri.conf.json names an icon").clone();
    let tray = TrayIconBuilder::with_id(TRAY).icon(icon).tooltip("Owed").menu(&menu);
    tray.on_menu_event(|app, chosen| if chosen.id() == "quit" { app.exit(0) } else { window::show(app) })
        .build(app)
        .map(drop)
}

/// Making an icon succeeds even where nothing will show it, as on plain GNOME, so ask the session bus.
#[cfg(target_os = "linux")]
fn desktop_has_one() -> bool {
    let asked = || -> zbus::Result<bool> {
        let bus = zbus::blocking::fdo::DBusProxy::new(&zbus::blocking::Connection::session()?)?;
        Ok(bus.name_has_owner("org.kde.StatusNotifierWatcher".try_into()?)?)
    };
    asked().unwrap_or(false)
}

#[cfg(not(target_os = "linux"))]
fn desktop_has_one() -> bool {
    true
}
