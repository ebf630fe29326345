//! The log: a file a day, of which the last two weeks are kept.

use std::{error::Error, path::Path};
use tracing_appender::rolling::{Builder, Rotation};
use tracing_subscriber::EnvFilter;

const FILES_MAX: usize = 14;

pub fn start(folder: &Path) -> Result<(), Box<dyn Error>> {
    std::fs::create_dir_all(folder).map_err(|cause| format!("{}: {cause}", folder.display()))?;
    let files = Builder::new().rotation(Rotation::DAILY).max_log_files(FILES_MAX);
    let files = files.filename_prefix("owed").filename_suffix("log").build(folder)?;
    let filter = EnvFilter::try_from_env("OWED_LOG").unwrap_or_else(|_| "error,owed=info".into());
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .log_internal_errors(false)
        .with_ansi(false)
        .with_writer(files)
        .init();

    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        tracing::error!("{panic}");
        report(panic);
    }));
    tracing::info!("Owed {} started", env!("CARGO_PKG_VERSION"));
    Ok(())
}
