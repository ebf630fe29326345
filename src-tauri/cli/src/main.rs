//! `owed`: the command line and the unattended worker.

mod call;
mod commands;
mod output;

use call::Call;
use clap::Parser;
use commands::Command;
use std::process::ExitCode;
use tracing_subscriber::EnvFilter;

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
    let filter = EnvFilter::try_from_env("OWED_LOG")
        .unwrap_or_else(|_| EnvFilter::new("error,owed=info,owed_core=info,owed_engine=info"));
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(std::io::stderr)
        .with_ansi(false)
        .with_target(false)
        .init();
    let outcome = command.run(&call).await;
    call.close().await;
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            match call.json {
                true => eprintln!("{}", serde_json::json!({ "error": error })),
                false => eprintln!("error: {}", output::printable(&error.to_string())),
            }
            ExitCode::FAILURE
        }
    }
}
