//! A file for each group of commands.

mod account;
mod actions;
mod audit;
mod backup;
mod bank;
mod bordereaux;
mod cases;
mod check;
mod claims;
mod dashboard;
mod demo;
mod erase;
mod feeds;
mod import;
mod init;
mod intakes;
mod journal;
mod letters;
mod month_end;
mod moving;
mod notices;
mod policies;
mod policy_changes;
mod receipts;
mod report;
mod runs;
mod screening;
mod settings;
mod timeline;
mod users;
mod verify;
mod work;

use crate::{call::Call, output};
use clap::CommandFactory;
use owed_core::engine::Result;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Create a store
    Init(init::Init),
    /// Build the demo, a store of fictional policies in a folder of its own, and show its dashboard
    Demo(demo::Demo),
    /// Show or change business settings
    #[command(subcommand)]
    Settings(settings::Settings),
    /// Import, export, issue and change policies
    #[command(subcommand)]
    Policies(policies::Policies),
    /// Import, enter, correct and withdraw claims
    #[command(subcommand)]
    Claims(claims::Claims),
    #[command(flatten)]
    Intake(intakes::Entering),
    /// Load sanctions lists, and show their hits
    #[command(subcommand)]
    Screening(screening::Screening),
    /// Import and show the treaties with reinsurers
    #[command(subcommand)]
    Treaties(bordereaux::Treaties),
    /// Print or save a month's bordereaux
    Bordereau(bordereaux::Bordereau),
    /// Schedule, preview and start collection runs
    #[command(subcommand)]
    Runs(runs::Runs),
    /// Work the lists
    Work(work::Work),
    /// Stop an automation until it is resumed
    Pause(settings::Pause),
    /// Let a paused automation work again
    Resume(settings::Pause),
    /// Show runs not started, premiums not collected and what needs attention
    Dashboard(dashboard::Dashboard),
    /// Print a policy's account: its balance, and each charge, payment and credit
    Account(account::Account),
    /// Tell the story of a policy, run, collection, payout or case
    Timeline(timeline::Timeline),
    /// List, show and act on cases and other rows
    #[command(subcommand)]
    Cases(cases::Cases),
    /// List the unmatched receipts. `owed cases` allocates, splits, sends back and undoes them
    Receipts(receipts::Receipts),
    /// Account for every policy and every cent of a period
    Report(report::Report),
    /// Print or export the double-entry journal of a period
    Journal(journal::Journal),
    /// Show what stands in the way of closing a period, its receivables, bank balance, debt by age and tax
    MonthEnd(month_end::MonthEnd),
    /// Close a period that is over, for good
    Close(month_end::Close),
    /// Show what people did
    Audit(audit::Audit),
    /// Print all events as JSON Lines
    Events(audit::Events),
    /// Check the digest chain, the lists against the events, and the three promises. Changes nothing
    Verify(verify::Verify),
    /// Rebuild the lists and the journal from the events
    Rebuild,
    /// Exit with 1, saying why, if something is overdue or no worker is alive
    Check(check::Check),
    /// Add people to a team store, change their roles and remove them
    Users(users::Users),
    /// Freeze the embedded store and carry it to PostgreSQL
    Move(moving::Move),
    /// Read, import, save and withdraw SEPA files
    #[command(subcommand)]
    Bank(bank::Bank),
    /// See what came from the policy system and went to it, ask for a status file, and try the links
    #[command(subcommand)]
    Feeds(feeds::Feeds),
    /// Back up the embedded store, while it is in use
    Backup(backup::Backup),
    /// Replace the embedded store by a backup
    Restore(backup::Restore),
    /// Recover a store that was restored from a backup
    #[command(subcommand)]
    Recovery(backup::Recovery),
    /// Erase the personal data of policyholders
    Erase(erase::Erase),
    /// Print the letters that wait for the post, mark them as posted, and show what was sent
    #[command(subcommand)]
    Letters(letters::Letters),
    /// Show a notice, replace templates and check the mail server
    #[command(subcommand)]
    Notices(notices::Notices),
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    pub async fn run(self, call: &Call) -> Result<()> {
        match self {
            Self::Init(command) => command.run(call).await,
            Self::Demo(command) => command.run(call).await,
            Self::Settings(command) => command.run(call).await,
            Self::Policies(command) => command.run(call).await,
            Self::Claims(command) => command.run(call).await,
            Self::Intake(command) => command.run(call).await,
            Self::Letters(command) => command.run(call).await,
            Self::Notices(command) => command.run(call).await,
            Self::Screening(command) => command.run(call).await,
            Self::Treaties(command) => command.run(call).await,
            Self::Bordereau(command) => command.run(call).await,
            Self::Runs(command) => command.run(call).await,
            Self::Work(command) => command.run(call).await,
            Self::Pause(command) => command.run(call, true).await,
            Self::Resume(command) => command.run(call, false).await,
            Self::Dashboard(command) => command.run(call).await,
            Self::Account(command) => command.run(call).await,
            Self::Timeline(command) => command.run(call).await,
            Self::Cases(command) => command.run(call).await,
            Self::Receipts(command) => command.run(call).await,
            Self::Report(command) => command.run(call).await,
            Self::Journal(command) => command.run(call).await,
            Self::MonthEnd(command) => command.run(call).await,
            Self::Close(command) => command.run(call).await,
            Self::Audit(command) => command.run(call).await,
            Self::Events(command) => command.run(call).await,
            Self::Verify(command) => command.run(call).await,
            Self::Rebuild => verify::rebuild(call).await,
            Self::Check(command) => command.run(call).await,
            Self::Users(command) => command.run(call).await,
            Self::Move(command) => command.run(call).await,
            Self::Bank(command) => command.run(call).await,
            Self::Feeds(command) => command.run(call).await,
            Self::Backup(command) => command.run(call).await,
            Self::Restore(command) => command.run(call).await,
            Self::Recovery(command) => command.run(call).await,
            Self::Erase(command) => command.run(call).await,
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut crate::Cli::command(), "owed", &mut script);
                output::print(&String::from_utf8_lossy(&script))
            }
        }
    }
}
