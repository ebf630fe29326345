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

    /// The store that the app opens when it is started with nothing.
    pub fn is_the_usual_store(&self) -> bool {
        self.database_url.is_none() && !self.demo && default_data_dir().is_ok_and(|it| it == self.data_dir)
    }

    /// The login entry takes these as they are, into a file or a command line of the system's own kind.
    pub fn at_login(&self) -> Vec<String> {
        let folder = self.data_dir.display().to_string();
        let folder = if cfg!(target_os = "macos") {
            folder.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
        } else if cfg!(windows) {
            // A backslash before the closing quote would escape it.
            format!("\"{folder}{}\"", if folder.ends_with('\\') { "\\" } else { "" })
        } else {
            // A desktop entry is unescaped twice: as a value, and then as a command line.
            let escape = |text: String, special: char| text.replace(special, &format!("\\{special}"));
            let quoted = ['\\', '"', '`', '$', '\\'].into_iter().fold(folder, escape);
            format!("\"{}\"", quoted.replace('%', "%%"))
        };
        vec!["--hidden".into(), "--data-dir".into(), folder]
    }
}
