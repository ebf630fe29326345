//! Owed's benchmarks. Each prints JSON lines, and uses PostgreSQL when `DATABASE_URL` is set, else SQLite.

mod account;
mod action;
mod audit;
mod book;
mod collection_run;
mod console;
mod feeds;
mod letters;
mod month_end;
mod receipts;
mod rig;
mod screening;
mod sepa;
mod stripe_run;
mod webhooks;
#[cfg(target_os = "linux")]
mod window;
mod workers;
mod year;

use clap::Parser;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(bin_name = "scripts/bench")]
enum Benchmark {
    /// From the start of a run until every policy is collected, on the rehearsal rail
    CollectionRun { policies: usize },
    /// Import, export, preview, run, dashboard and timeline through the command line, with peak memory
    Book { policies: usize },
    /// Indexing every premium by one import, first ahead and then backdated, and that month's report
    Indexing { policies: usize },
    /// Opening accounts that have years of monthly premiums
    Account {
        policies: usize,
        #[arg(long, default_value_t = 10)]
        years: usize,
    },
    /// A fed file of 1,000 changes, a file past the limit, and the status files before and after a run
    Feeds { policies: usize },
    /// Twelve monthly runs, and then the subledger, the feeds, the console and on Linux the window on that history
    Year { policies: usize },
    /// A person's acts while a run is going on
    Action { policies: usize },
    /// Launch, screens and idling in the real window, while every premium of a run is open; then acts during that run and an import
    #[cfg(target_os = "linux")]
    Window { policies: usize },
    /// Signed webhooks from 64 connections
    Webhooks { premiums: usize },
    /// The overview, pages, search and timelines while every premium of a run is open
    Console {
        policies: usize,
        /// Then withdraw them all in one act
        #[arg(long)]
        bulk: bool,
    },
    /// One worker against three, on the rehearsal rail or a gateway
    Workers {
        policies: usize,
        /// Calls at once from each worker
        #[arg(long, default_value_t = 16)]
        concurrency: u32,
        /// Use a gateway that takes this many milliseconds a call
        #[arg(long)]
        gateway: Option<u64>,
    },
    /// The report, verification and a rebuild after one run. 1,250,000 policies give 5,000,000 events
    Audit { policies: usize },
    /// Printing lapse warnings as one PDF, and marking them as posted
    Letters { letters: usize },
    /// Opening a year's annual statements, and the report on them
    Statements { policies: usize },
    /// Booking a run in the journal, the month's figures, and their exports
    MonthEnd { policies: usize },
    /// One statement of transfers, matched among policies whose premiums are all open
    Receipts { policies: usize, receipts: usize },
    /// Every holder against a new sanctions list, and then against an update of 20 entries
    Screening {
        holders: usize,
        #[arg(long, default_value_t = 20_000)]
        listed: usize,
        /// Leave the same names in this folder as names.txt and list.txt, for another program to screen
        #[arg(long)]
        keep: Option<std::path::PathBuf>,
    },
    /// Writing a run as SEPA files, and taking in its statement
    Sepa { debits: usize },
    /// A run against a fake Stripe with its rate limits and 300 ms a call, as a share of the pace that they allow
    StripeRun {
        policies: usize,
        /// Under a sandbox's limits instead of a live account's
        #[arg(long)]
        sandbox: bool,
    },
}

#[tokio::main]
async fn main() -> rig::Outcome {
    match Benchmark::parse() {
        Benchmark::Account { policies, years } => account::history(policies, years).await,
        Benchmark::Indexing { policies } => account::indexing(policies).await,
        Benchmark::Action { policies } => action::run(policies).await,
        Benchmark::Book { policies } => book::run(policies).await,
        #[cfg(target_os = "linux")]
        Benchmark::Window { policies } => window::run(policies).await,
        Benchmark::Feeds { policies } => feeds::run(policies).await,
        Benchmark::Year { policies } => year::run(policies).await,
        Benchmark::Webhooks { premiums } => webhooks::run(premiums).await,
        Benchmark::Audit { policies } => audit::run(policies).await,
        Benchmark::Workers { policies, concurrency, gateway } => {
            workers::run(policies, concurrency, gateway.map(std::time::Duration::from_millis)).await
        }
        Benchmark::CollectionRun { policies } => collection_run::run(policies).await,
        Benchmark::Console { policies, bulk } => console::run(policies, bulk).await,
        Benchmark::Letters { letters } => letters::print(letters).await,
        Benchmark::Statements { policies } => letters::statements(policies).await,
        Benchmark::MonthEnd { policies } => month_end::run(policies).await,
        Benchmark::Receipts { policies, receipts } => receipts::run(policies, receipts).await,
        Benchmark::Screening { holders, listed, keep } => screening::run(holders, listed, keep).await,
        Benchmark::Sepa { debits } => sepa::run(debits).await,
        Benchmark::StripeRun { policies, sandbox } => stripe_run::run(policies, sandbox).await,
    }
}
