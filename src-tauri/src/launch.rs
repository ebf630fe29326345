//! What the app was started with.

use clap::Parser;
use owed_core::{
    engine::{Error, Result},
    machine::default_data_dir,
};
use sha2::{Digest, Sha256};
use std::path::PathBuf;

/// The back office for an insurer's unattended money work.
#[derive(Parser)]
#[command(name = "owed-desktop", version)]
pub struct Options {
    /// The folder of the embedded store and of this machine's settings
    #[arg(long, env = "OWED_DATA_DIR", value_name = "DIR")]
    data_dir: Option<PathBuf>,
    /// A team's PostgreSQL database
    #[arg(long, env = "OWED_DATABASE_URL", value_name = "URL", hide_env_values = true)]
    database_url: Option<String>,
    /// Open the demo: fictional policies, and no way to reach real money
    #[arg(long)]
    demo: bool,
    /// Start in the tray, where there is one
    #[arg(long)]
    hidden: bool,
    /// Write the TypeScript bindings to this file and exit
    #[arg(long, hide = true, value_name = "FILE")]
    pub export_bindings: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Launch {
    pub data_dir: PathBuf,
    pub database_url: Option<String>,
    pub demo: bool,
    pub hidden: bool,
}

impl Launch {
    pub fn new(Options { data_dir, database_url, demo, hidden, .. }: Options) -> Result<Self> {
        let chosen = data_dir.map_or_else(default_data_dir, Ok)?;
        let data_dir = std::path::absolute(&chosen).map_err(|cause| Error::file(&chosen, cause))?;
        Ok(Self { data_dir, database_url: database_url.filter(|url| !url.is_empty()), demo, hidden })
    }

    pub fn log_folder(&self) -> PathBuf {
        self.data_dir.join("logs")
    }

    /// Tells the stores on one machine apart, so that each gets one window.
    pub fn store_suffix(&self) -> String {
        let store = format!("{:?}", (self.data_dir.components(), &self.database_url, self.demo));
        format!(".store{}", hex::encode(&Sha256::digest(store)[..4]))
    }

    /// The login entry joins these with spaces, so the folder is quoted.
    pub fn at_login(&self) -> Vec<String> {
        vec!["--hidden".into(), "--data-dir".into(), format!("\"{}\"", self.data_dir.display())]
    }
}
