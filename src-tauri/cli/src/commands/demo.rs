use super::dashboard::Dashboard;
use crate::{call::Call, output::progress};
use owed_core::{engine::Result, slice::Office};

#[derive(clap::Args)]
pub struct Demo {
    /// Throw away what was done in the demo, and build it afresh
    #[arg(long)]
    reset: bool,
    #[command(flatten)]
    dashboard: Dashboard,
}

impl Demo {
    pub async fn run(self, call: &Call) -> Result<()> {
        let data_dir = call.data_dir()?;
        if self.reset {
            Office::reset_demo(&data_dir).await?;
        }
        let office = Office::demo(&data_dir, call.clock(), &progress("Building the demo")).await?;
        let printed = self.dashboard.print(call, &office).await;
        office.close().await;
        if !call.json {
            let folder = office.options().machine.data_dir().display();
            eprintln!("\nTo work in the demo, give any command --data-dir \"{folder}\"");
        }
        printed
    }
}
