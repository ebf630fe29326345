//! The desktop app: a window, a tray icon and thin commands around the core.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod assets;
mod commands;
mod host;
mod launch;
mod live;
mod log;
mod news;
mod tray;
mod window;

use clap::Parser;
use host::Host;
use launch::{Launch, Options};
use owed_core::engine::create_private_folder;
use std::{error::Error, process::ExitCode};
use tauri::{Manager, RunEvent};
use tauri_plugin_window_state::StateFlags;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("owed-desktop: {cause}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: Options) -> Result<(), Box<dyn Error>> {
    let api = commands::api();
    if let Some(path) = &options.export_bindings {
        return commands::export(api, path);
    }
    let launch = Launch::new(options)?;
    create_private_folder(&launch.data_dir)
        .map_err(|cause| format!("{}: {cause}", launch.data_dir.display()))?;
    log::start(&launch.log_folder())?;
    let mut context = assets::context();
    // The single-instance lock and the window's size go by this name. So do notifications on macOS and Windows, which
    // show them only under the name that was installed.
    if cfg!(target_os = "linux") || !launch.is_the_usual_store() {
        context.config_mut().identifier += &launch.store_suffix();
    }
    let login_entry = format!("Owed{}", launch.store_suffix());
    let remembered = StateFlags::SIZE | StateFlags::POSITION | StateFlags::MAXIMIZED;

    tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, _, _| window::show(app)))
        .plugin(tauri_plugin_autostart::Builder::new().app_name(login_entry).args(launch.at_login()).build())
        .plugin(tauri_plugin_dialog::init())
        .plugin(tauri_plugin_notification::init())
        .plugin(tauri_plugin_window_state::Builder::new().with_state_flags(remembered).build())
        .invoke_handler(api.invoke_handler())
        .on_window_event(window::on_event)
        .setup(move |app| {
            api.mount_events(app);
            app.manage(launch.clone());
            Host::start(app.handle(), launch.clone());
            #[cfg(unix)]
            tauri::async_runtime::spawn(quit_when_terminated(app.handle().clone()));
            Ok(window::open(app.handle(), &launch)?)
        })
        .build(context)?
        .run(|app, event| match event {
            RunEvent::Exit => tauri::async_runtime::block_on(app.state::<Host>().close()),
            // A click on the Dock icon.
            #[cfg(target_os = "macos")]
            RunEvent::Reopen { .. } => window::show(app),
            _ => {}
        });
    Ok(())
}

/// Logging out ends programs this way, and the batches in hand should be recorded first.
#[cfg(unix)]
async fn quit_when_terminated(app: tauri::AppHandle) {
    use tokio::signal::unix::SignalKind;
    use tokio::signal::unix::signal;
    if let Ok(mut terminated) = signal(SignalKind::terminate()) {
        terminated.recv().await;
        app.exit(0);
    }
}
