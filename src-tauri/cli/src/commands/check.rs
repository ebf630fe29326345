use crate::{call::Call, output::printable};
use owed_core::{
    domain::rail_named,
    engine::{Error, ErrorKind, RailName, Result},
    office,
};

#[derive(clap::Args)]
pub struct Check {
    /// Do not require a running worker, as where a scheduler runs `owed work --once`
    #[arg(long)]
    without_worker: bool,
    /// Only send a test message to OWED_ALERT_URL
    #[arg(long, conflicts_with = "without_worker")]
    test_alert: bool,
    /// Only try this rail from this machine. No money moves
    #[arg(long, conflicts_with_all = ["without_worker", "test_alert"], value_parser = rail_named)]
    rail: Option<RailName>,
}

impl Check {
    pub async fn run(self, call: &Call) -> Result<()> {
        let office = call.office().await?;
        if self.test_alert {
            office.alerter().await?.send_test().await?;
            return call.done("The test message was accepted.");
        } else if let Some(rail) = self.rail {
            office.check_rail(rail).await?;
            return call.done("The rail is ready. No money was moved.");
        }
        let check = office.check(!self.without_worker).await?;
        call.answer(&check, in_words)?;
        let Some(worst) = check.failures.first() else { return Ok(()) };
        Err(Error { kind: ErrorKind::Refused, code: worst.code.into(), message: worst.text.clone() })
    }
}

fn in_words(check: &office::Check) -> String {
    let verdict = check.ok.then(|| "OK: nothing is overdue.".to_owned());
    let failures = check.failures.iter().map(|concern| format!("FAILED: {}", concern.text));
    let notes = check.notes.iter().map(|concern| format!("Note: {}", concern.text));
    let workers = check.workers.iter().map(|worker| {
        let state = if worker.alive { "alive".into() } else { format!("silent since {}", worker.last_seen) };
        let rails: Vec<String> = worker.rails.iter().map(ToString::to_string).collect();
        let rails = if rails.is_empty() { "no rail".into() } else { rails.join(", ") };
        format!("Worker: {} on {} ({rails}) is {state}.", worker.login, worker.host)
    });
    printable(&verdict.into_iter().chain(failures).chain(notes).chain(workers).collect::<Vec<_>>().join("\n"))
}
