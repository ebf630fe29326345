//! The options that every command takes, and what they give it: a store, a way to answer and a way to ask.

use crate::output;
use chrono::{DateTime, FixedOffset};
use owed_core::{
    engine::{Clock, Error, Result},
    machine::{Machine, default_data_dir},
    slice::{Office, Options},
};
use serde::Serialize;
use std::{io::IsTerminal, path::PathBuf};
use tokio::sync::OnceCell;
use tokio_util::sync::CancellationToken;

#[derive(clap::Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Call {
    /// The folder of the embedded store and this machine's settings
    #[arg(long, global = true, env = "OWED_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// Use a team's PostgreSQL store [env: OWED_DATABASE_URL]
    #[arg(long, global = true, value_name = "URL")]
    database_url: Option<String>,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
    /// Act at this time, such as 2027-01-01T06:00:00Z. Rehearsal stores only
    #[arg(long, global = true, value_name = "RFC3339", value_parser = DateTime::parse_from_rfc3339)]
    now: Option<DateTime<FixedOffset>>,
    /// Answer yes to a confirmation
    #[arg(long, short, global = true)]
    pub yes: bool,
    #[arg(skip)]
    office: OnceCell<Office>,
}

impl Call {
    pub fn data_dir(&self) -> Result<PathBuf> {
        self.data_dir.clone().map_or_else(default_data_dir, Ok)
    }

    pub fn clock(&self) -> Clock {
        self.now.map(|now| Clock::fixed(now.to_utc())).unwrap_or_default()
    }

    pub fn options(&self) -> Result<Options> {
        let (machine, clock) = (Machine::load(&self.data_dir()?)?, self.clock());
        Ok(Options { database_url: self.database_url.clone(), clock, ..Options::new(machine) })
    }

    pub async fn office(&self) -> Result<&Office> {
        self.office.get_or_try_init(|| async { Office::open(self.options()?).await }).await
    }

    pub async fn close(&self) {
        if let Some(office) = self.office.get() {
            office.close().await;
        }
    }

    /// Prints a value as JSON, or what `words` makes of it.
    pub fn answer<T: Serialize>(&self, value: &T, words: impl FnOnce(&T) -> String) -> Result<()> {
        output::print(&if self.json {
            serde_json::to_string_pretty(value).expect("an answer is plain data")
        } else {
            words(value)
        })
    }

    /// Says that a command is done.
    pub fn done(&self, message: impl Into<String>) -> Result<()> {
        let message = message.into();
        self.answer(&serde_json::json!({ "done": true, "message": message }), |_| output::printable(&message))
    }

    /// Runs something that may need confirming. It is told whether it has been.
    pub async fn confirming<T>(&self, attempt: impl AsyncFn(bool) -> Result<T>) -> Result<T> {
        match attempt(self.yes).await {
            Err(question) if question.code == "ConfirmationRequired" => match agrees(&question.message) {
                true => attempt(true).await,
                false => {
                    Err(Error { message: format!("{} Add --yes to go ahead.", question.message), ..question })
                }
            },
            outcome => outcome,
        }
    }
}

fn agrees(question: &str) -> bool {
    if !std::io::stdin().is_terminal() {
        return false;
    }
    eprint!("{question} Go ahead? [y/N] ");
    let answer = std::io::stdin().lines().next().and_then(std::io::Result::ok).unwrap_or_default();
    matches!(answer.trim().to_lowercase().as_str(), "y" | "yes")
}

/// Set by Ctrl+C or SIGTERM. Work in hand is finished and recorded before the program ends.
pub fn stop_signal() -> Result<CancellationToken> {
    #[cfg(unix)]
    let signals = {
        use tokio::signal::unix::SignalKind;
        use tokio::signal::unix::signal;
        signal(SignalKind::interrupt())
            .and_then(|interrupt| Ok((interrupt, signal(SignalKind::terminate())?)))
    };
    #[cfg(windows)]
    let signals = {
        use tokio::signal::windows::ctrl_c;
        use tokio::signal::windows::ctrl_shutdown;
        ctrl_c().and_then(|interrupt| Ok((interrupt, ctrl_shutdown()?)))
    };
    let (mut interrupt, mut terminate) =
        signals.map_err(|cause| Error::unavailable("SignalsUnavailable", cause))?;
    let stop = CancellationToken::new();
    let stopper = stop.clone();
    tokio::spawn(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
        tracing::info!("stopping once the work in hand is recorded");
        stopper.cancel();
    });
    Ok(stop)
}
