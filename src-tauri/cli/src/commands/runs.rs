use crate::{
    call::{Call, stop_signal},
    output::{Progress, progress, table, time, words},
};
use owed_core::{
    domain::Billing,
    engine::{Period, Result},
    slice::Office,
    views::lists::RowView,
    views::run_preview::RunPreview,
};

const WHO_GIVES_NOTICE: &str = "Who tells payers of a SEPA debit beforehand? Owed's notices are off. Turn them on, \
                                or say who does: owed settings set notices.advance-by \"The policy system\"";

#[derive(clap::Subcommand)]
pub enum Runs {
    /// Set the monthly schedule. A run is due at 06:00 in the store's time zone
    Schedule {
        /// The first period, such as 2027-01
        #[arg(long, value_name = "PERIOD")]
        from: Period,
        /// The day of the month. A shorter month takes its last day
        #[arg(long, default_value_t = 1)]
        day: u32,
    },
    /// Show what a run would bill
    Preview { period: Period },
    /// Start a due run and bill its policies. A worker then collects the premiums
    Start {
        period: Period,
        /// Bring the coming run forward, for this reason
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
}

impl Runs {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        match self {
            Self::Schedule { from, day } => {
                call.confirming(async |confirmed| office.schedule_runs(from, day, confirmed).await).await?;
                let (zone, runs) =
                    (office.zone().await?, office.dashboard(100).await?.runs_not_started.items);
                let line = |run: &RowView| {
                    format!("The {} run starts on {} ({zone}).", run.id, time(zone, run.due_at))
                };
                let question = office.nobody_gives_advance_notice().await?.then(|| WHO_GIVES_NOTICE.into());
                call.done(runs.iter().map(line).chain(question).collect::<Vec<_>>().join("\n"))
            }
            Self::Preview { period } => {
                let preview = office.preview_run(period, &progress("Previewing")).await?;
                call.answer(&preview, preview_in_words)
            }
            Self::Start { period, reason } => start(call, office, period, reason.as_deref()).await,
        }
    }
}

async fn start(call: &Call, office: &Office, period: Period, reason: Option<&str>) -> Result<()> {
    office.start_run(period, reason).await?;
    let (stop, policies) = (stop_signal()?, office.policy_count().await?);
    let how_far = async || Ok((office.run_progress(period).await?.billing.policies(), policies));
    let run = Progress::new("Billing").following(office.bill_run(period, &stop), how_far).await?;
    let rest =
        if run.finished { "A worker collects them" } else { "A worker bills the rest and collects them" };
    let answer = serde_json::json!({ "period": period, "started": true, "billing": run.billing });
    call.answer(&answer, |_| {
        format!("The {period} run has started.\n{}\n{rest}: owed work", billing_table(&run.billing))
    })
}

fn billing_table(billing: &Billing) -> String {
    let billed = vec!["billed".into(), billing.billed.count.to_string(), billing.billed.amounts()];
    let excluded =
        billing.excluded.iter().map(|(why, count)| vec![words(why), count.to_string(), String::new()]);
    table(&["", ">policies", ">total"], std::iter::once(billed).chain(excluded))
}

fn preview_in_words(preview: &RunPreview) -> String {
    let state = if preview.started { "has started" } else { "has not started, and nothing was changed" };
    let mut lines = vec![format!("The {} run {state}.", preview.period), billing_table(&preview.billing)];
    lines.extend(preview.previous.iter().map(|(period, before)| {
        format!("The {period} run billed {} policies, for {}.", before.billed.count, before.billed.amounts())
    }));
    lines.extend(super::policies::uncollectable_lines(&preview.uncollectable));
    lines.join("\n")
}
