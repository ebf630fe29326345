//! The log goes to standard error, and the work goes on whatever becomes of its reader.

use tracing_appender::non_blocking::{NonBlockingBuilder, WorkerGuard};
use tracing_subscriber::EnvFilter;

/// Lines that may wait for a reader that has stopped reading. Further ones are dropped.
const LINES_WAITING_MAX: usize = 4096;

/// Dropping the guard writes the lines that still wait.
pub fn start() -> WorkerGuard {
    let filter = EnvFilter::try_from_env("OWED_LOG")
        .unwrap_or_else(|_| EnvFilter::new("error,owed=info,owed_core=info,owed_engine=info"));
    let (writer, guard) =
        NonBlockingBuilder::default().buffered_lines_limit(LINES_WAITING_MAX).finish(std::io::stderr());
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(writer)
        .log_internal_errors(false)
        .with_ansi(false)
        .with_target(false)
        .init();
    guard
}
