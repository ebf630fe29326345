//! Builds the UI where the program needs it, so that `cargo run` and `cargo install` work by themselves.

use std::{env, path::Path, process::Command};

const UI_SOURCES: [&str; 4] = ["ui/src", "ui/index.html", "ui/vite.config.ts", "ui/package-lock.json"];

fn main() {
    println!("cargo:rerun-if-changed=src-tauri/capabilities");
    // A debug build reads ui/dist when it runs, so a change to the UI must not recompile it.
    let embeds = env::var_os("CARGO_CFG_DEBUG_ASSERTIONS").is_none();
    if embeds {
        UI_SOURCES.iter().for_each(|source| println!("cargo:rerun-if-changed={source}"));
    }
    if !tauri_build::is_dev() && (embeds || !Path::new("ui/dist/index.html").exists()) {
        if !Path::new("ui/node_modules").exists() {
            npm(&["ci", "--no-audit", "--no-fund"]);
        }
        npm(&["run", "build"]);
    }
    let attributes =
        tauri_build::Attributes::new().capabilities_path_pattern("src-tauri/capabilities/*.json");
    tauri_build::try_build(attributes).expect("tauri.conf.json and the capabilities are valid");
}

fn npm(arguments: &[&str]) {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status = Command::new(program).args(arguments).current_dir("ui").status();
    let status = status.expect("the desktop app needs Node.js 20.19 or later, with npm, to build its UI");
    assert!(status.success(), "`npm {}` failed in ui/", arguments.join(" "));
}
