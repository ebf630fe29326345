//! `owed`: the command line and the unattended worker.

mod call;
mod commands;
mod log;
mod output;

use call::Call;
use clap::Parser;
use commands::Command;
use std::{io::Write, process::ExitCode};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The back office for an insurer's unattended money work.
#[derive(Parser)]
#[command(name = "owed", version, after_help = "Exit status: 0 done, 1 refused or failed, 2 wrong usage.")]
struct Cli {
    #[command(flatten)]
    call: Call,
    #[command(subcommand)]
    command: Command,
}

/// Windows gives the main thread 1 MB, which the larger commands outgrow.
const STACK_BYTES: usize = 8 << 20;

fn main() -> std::io::Result<ExitCode> {
    Ok(std::thread::Builder::new().stack_size(STACK_BYTES).spawn(run)?.join().unwrap_or(ExitCode::FAILURE))
}

#[tokio::main]
async fn run() -> ExitCode {
    let Cli { call, command } = Cli::parse();
    let log = log::start();
    let outcome = command.run(&call).await;
    call.close().await;
    drop(log);
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let line = match call.json {
                true => serde_json::json!({ "error": error }).to_string(),
                false => format!("error: {}", output::printable(&error.to_string())),
            };
            _ = writeln!(std::io::stderr(), "{line}");
            ExitCode::FAILURE
        }
    }
}
